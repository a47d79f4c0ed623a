# Which title names which statement. A title is compared as a whole, after its punctuation,
# its brackets and the qualifiers below are dropped.

words:
  result: [income, loss, earnings, operations, 'profit (?:and|or) loss']
  month: [january, february, march, april, may, june, july, august, september, october, november, december]
  side: [assets, liabilities, 'liabilities and (?:\w+ )?equity', equity and liabilities, aktiva, passiva, actif, passif]
  rechtsform: [ag, se, gmbh, kgaa]
  legal_form: [inc, incorporated, ltd, limited, plc, corporation, corp, company, co, co-operative, llc, 'l\.?p', berhad, group, trust]
  not_a_name: [consolidated, condensed, parent, 'total ', 'group (?:and|&|company)', 'the (?:company|group)$', 'notes? ']
  name_word: ['[A-Z0-9e][\w&.’''()-]*', '&', and, of, de]
  and_subsidiaries: ['and (?:its |consolidated )?(?:subsidiar|controlled)']
  name_ending: ['(?i:<legal_form>)\.?', AG, SE, SA, 'S\.A\.', 'N\.V\.', ASA, AB, GmbH, KGaA, '\w+(?= (?i:<and_subsidiaries>))']

statements:
  income_statement:
    required: true
    patterns:
      - '(?:<result>|operating) (?:statements?|accounts?)(?: and .*comprehensive .*)?'
      - name: A statement of income, perhaps with what else it shows
        pattern: 'statements? of (?:net )?<result>(?: (?:and |or )?<result>)?(?: (?:and .*)?(?:comprehensive|retained|deficit|changes in).*)?'
        matches: [Consolidated Statements of Operations and Comprehensive Loss]
        misses: [Statements of Operations Data]
      - 'profit (?:and|or) loss and other comprehensive income statement'
      - 'statements? of (?:financial performance|.*financial results)'
      - 'results of operations(?: statements?)?'
      - '利润表|利润及利润分配表|损益表|收益表|损益[账计]算?表?|经营(?:状况)?报?表'
      - '损益[及和与](?:其他)?(?:全面|综合)?(?:收益|收入|损益)表'
      - 'gewinn (?:und|u) verlust ?rechnung(?: und .*ergebnis)?|erfolgsrechnung|ergebnisrechnung'
      - 'comptes? d[eu] resultats?(?: et .*)?|etats? d(?:u|es?) resultats?(?: net)?(?: et .*)?'
  comprehensive_income:
    stands_in_for: income_statement
    patterns:
      - name: A statement of comprehensive income
        pattern: 'statements? of (?:total |other )?comprehensive (?:<result>|profit)(?: (?:and |or )?(?:<result>|expenses?|deficit|retained earnings))?'
        matches: [Consolidated Statements of Comprehensive (Loss) Income]
      - 'comprehensive <result> statements?|statements? of total recognised gains and losses'
      - '(?:其他)?(?:全面|综合)?(?:全面|综合)(?:收益|收入|损益|亏损)表'
      - 'gesamt(?:ergebnis|einkommens)rechnung|(?:etats?|comptes?) d[eu] resultat (?:global|etendu)'
  balance_sheet:
    required: true
    patterns:
      - '(?:balance sheets?|bilanz|bilans?)(?: <side>)?|financial position'
      - 'statements? of (?:financial (?:position|condition)s?|condition)(?: <side>)?'
      - 'statements? of (?:assets and liabilities|net assets)'
      - '资产负债表|财务状况报?表'
      - '(?:etats? de (?:la )?)?situation financiere(?: <side>)?'
  cash_flow:
    required: true
    patterns:
      - 'cash ?flows? statements?|statements? of (?:changes in )?cash ?flows?'
      - '现金流[量动]?表'
      - '(?:kapital|geld|mittel)fluss ?rechnung|cash ?flow ?rechnung'
      - '(?:tableaux?|etats?) des? (?:variations? de la|flux de) tresorerie'
      - '(?:tableaux?|etats?) (?:des flux financiers|de financement)'
  changes_in_equity:
    patterns:
      - name: A statement of equity, under any of its names
        pattern: 'statements? of (?:[a-z]+ ){0,8}(?:equity|deficit|(?:stock|share)(?:holders?|owners?) investment)(?: [a-z]+){0,8}'
        matches: [Consolidated Statements of Changes in Stockholders' Equity]
      - 'changes in (?:[a-z]+ )?equity statements?|statements? of changes in net assets.*'
      - '(?:所有者|股东)?权益(?:增减)?变动表'
      - 'eigenkapital ?(?:veranderungsrechnung|spiegel|entwicklung)'
      - '(?:entwicklung|veranderung\w*) des eigenkapitals'
      - '(?:\w+ des? )?variations? des capitaux propres'

cues: [statement, sheet, loss account, income account, the accounts, consolidated results, consolidated financial position, 表, 报告附注,
  rechnung, bilanz, anhang, des eigenkapitals, bilan, de resultat, du resultat, des resultats, situation financiere, flux de tresorerie, de la tresorerie,
  des capitaux propres, annexe]

qualifiers:
  - name: The company's name before the title
    pattern: '^.*\b(?:inc|ltd|limited|plc|corporation|corp|llc|and subsidiaries|and subsidiary companies)\b(?= .)'
    matches: [Acme Inc. Balance Sheets]
  - '\b(?:consolidated|condensed|combined|interim|unaudited|audited|preliminary)\b(?: and\b)?'
  - '\b(?:standalone|separate|unconsolidated|non consolidated)\b(?: and\b)?'
  - '\b(?:parent|companys?|groups?|bank|only)\b(?: and\b)?'
  - '\b(?:ifrs|(?:u ?s )?(?<!non )gaap|statutory|summary|summari[sz]ed|selected|quarterly)\b'
  - '\b(?:continued|cont ?d?)\b'
  - '\b(?:for the|for (?:fiscal )?years?|as at|as of|as on|at|years? ended)\b.*$'
  - '\b(?:<month> \d\d?|\d\d? <month>)\b.*$'
  - '\b(?:(?:dollars|amounts) )?in (?:thousands|millions)\b.*$'
  - '\b(?:zum|vom|fur (?:das|die|den)|au|aux(?= \d)|pour l\w+|de lexercice|en milli\w+)\b.*$'
  - '\bde[rs] .*(?:konzerns?|gruppe|group|<rechtsform>)(?: und der segmente)?$'
  - '\bkonzern|\b(?:konsolidierte|verkurzte|fortsetzung)\b'
  - '\b(?:consolidee?s?|resumee?s?|condensee?s?|simplifiee?s?|suite|du groupe)\b'
  - '\bof the (?=parent|group|company)'
  - name: A section's number, and a year
    pattern: '^(?:[a-z] ?)?(?:\d+ )+|\b(?:19|20)\d\d\b'
    matches: [B.1 Consolidated Statements of Income]
  - '^.*(?:有限公司|股份公司)(?:[及暨](?:其)?(?:子|附属)公司)?'
  - '^\d{4}年(?:度|\d+(?: \d+)?月(?:\d+日)?)?|\d{4}年.*$|续$|未经审[计核]|简明|中期|摘要'
  - name: 合并；香港的“综合”，但“综合收益表”的“综合”除外
    pattern: '(?:合并|综合(?=.{3,}表)(?!收益表|损益表|收入表))(?:[及和与](?:母?公司|银行))?'
    matches: [綜合財務狀況表]
    misses: [综合收益表]
  - '[母本]?公司|本?集团|银行|个[体别]|本报告期|年初[到至]报告期末'

consolidated:
  - '(?<!non-|non )\bconsolidated|\bgroup\b(?! (?:ltd|limited|plc|inc))|合并|^综合(?!损益表)'
  - '\w*konzern|\bkonsolidiert|\bconsolidee?s?\b|\bgroupe\b|\bgruppe\b'
parent:
  - '\b(?:parent|standalone|separate|unconsolidated|non.consolidated)\b'
  - '\bcompany(?:.s| only)? (?:balance|statement|income|cash|profit)|[-–—(] ?company\)?$'
  - '\bder .*\b<rechtsform>\b|\bhgb\b|\bsocia(?:l|ux)\b'
  - '母公司|个[体别]|银行(?:资产|利润|现金)'
  - '(?<!有限|股份|子|属)公司(?:资产|利润|现金|财务|所有者|股东)'
summary:
  - '\b(?:summary|summari[sz]ed|selected|simplifiee?s?|kurzfassung)\b|摘要'
  - name: Headings that mostly stand in the commentary
    pattern: '(?<!statements? of .*)(?:results of operations|financial position)(?! statement)'
    matches: [Consolidated results of operations]
    misses: [Statement of financial position]

supplement:
  - '\b(?:non.gaap|non.ifrs|pro ?forma|consolidating|guarantors?|variable interest entit)'
  - '\b(?:by segment|segment (?:information|results|data))|\ba (?:percent(?:age)?|%) of'
  - '(?:^|\n)(?:adjusted|underlying|reconciliation (?:of|to) (?:gaap|reported|adjusted|underlying))\b'
  - '调整情况|分部'
parent_caption:
  - '\bparent (?:company|entity)(?: only)?(?:\)|\n|$)|\bparent(?: company)? only\b'
  - '\binformation of (?:the )?(?:registrant|parent)'
notes_reference:
  - 'accompanying notes|integral part|form part of th|see notes to|conjunction with the'
  - 'partie integrante|bestandteil des|后附|随附'
quarterly_cover:
  - '\bform\s+10-q\b|\bquarterly\s+period\s+ended'

notes:
  - 'konzern ?anhang|anhang zum \w+abschluss'
  - 'notes annexes|(?:notes )?annexes? aux (?:comptes|etats financiers)'
  - name: The notes to the financial statements
    pattern: 'notes? (?:to|on|forming part of) (?:and forming part of )?(?:the )?(?:annual )?(?:financial statements|accounts)'
    matches: [Notes to the Consolidated Financial Statements]
  - '(?:财务|会计)报[表告]附注'

furniture:
  - name: A page number
    pattern: '^[\s~–—|-]*\d{1,3}(?: ?/ ?\d+)?[\s~–—|-]*$|^(?:page |f ?- ?)\d+(?: of \d+)?$|^第\s*\d+\s*页'
    matches: ['- 41 -', F-3, Page 4 of 90]
  - '^table of contents$|\b(?:annual|interim) report\b|\bform (?:10-[kq]|20-f)\b'
  - '\bgeschaftsbericht\b|\benregistrement universel\b|(?:年度|季度|中期)报告|年报'

company:
  - '(?:^|[:：])(?P<name>[\p{Han}()（）]{2,24}?(?:有限公司|股份公司|合作社))(?=$|[及暨\d二])'
  - name: Capitalised words that end in a legal form, or that stand before "and subsidiaries"
    pattern: '^(?P<name>(?:(?!(?i:<not_a_name>))<name_word>,? ){1,7}?<name_ending>(?:,? (?i:inc|ltd|limited|plc|llc)\.?)?)(?=$| (?i:<and_subsidiaries>|annual|\|))'
    matches: ['Harbour Lamps Co., Ltd.', Harbour Lamps and Subsidiaries]
    misses: [Parent Company]

interim:
  - '\b(?:interim|quarter(?:ly)?|half.year(?:ly)?|10-q)\b|季度|半年|中期'
  - 'zwischenbericht|halbjahr|quartal|semestriel'
