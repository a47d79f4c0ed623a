# Which title names which statement. A title is compared as a whole, after its punctuation,
# its brackets and the qualifiers below are dropped.

statements:
  income_statement:
    required: true
    patterns:
      - '(?:income|earnings|operating|profit (?:and|or) loss) (?:statements?|accounts?)(?: and .*comprehensive .*)?'
      - 'statements? of (?:net )?(?:income|loss|earnings|operations|profit (?:and|or) loss)(?: (?:and |or )?(?:income|loss|earnings))?(?: (?:and .*)?(?:comprehensive|retained|deficit).*)?'
      - 'statements? of financial performance|statements? of .*financial results|results of operations(?: statements?)?'
      - '利润表|利润及利润分配表|损益表|收益表|损益[账计]算?表?|损益[及和与](?:其他)?(?:全面|综合)?(?:收益|收入|损益)表|经营(?:状况)?报?表'
      - 'gewinn (?:und|u) verlust ?rechnung(?: und .*ergebnis)?|erfolgsrechnung|ergebnisrechnung'
      - 'comptes? d[eu] resultats?(?: et .*)?|etats? d(?:u|es?) resultats?(?: net)?(?: et .*)?'
  comprehensive_income:
    stands_in_for: income_statement
    patterns:
      - 'statements? of (?:total |other )?comprehensive (?:income|loss|earnings|profit)(?: (?:and |or )?(?:income|loss|expenses?))?'
      - 'comprehensive (?:income|loss) statements?|statements? of total recognised gains and losses'
      - '(?:其他)?(?:全面|综合)?(?:全面|综合)(?:收益|收入|损益|亏损)表'
      - 'gesamt(?:ergebnis|einkommens)rechnung|(?:etats?|comptes?) d[eu] resultat (?:global|etendu)'
  balance_sheet:
    required: true
    patterns:
      - 'balance sheets?|financial position|statements? of (?:financial (?:position|condition)s?|condition|assets and liabilities)'
      - '资产负债表|财务状况报?表'
      - 'bilanz(?: aktiva| passiva)?|bilans?(?: actif| passif)?|(?:etats? de (?:la )?)?situation financiere(?: actif| passif)?'
  cash_flow:
    required: true
    patterns:
      - 'cash ?flows? statements?|statements? of (?:changes in )?cash ?flows?'
      - '现金流[量动]?表'
      - '(?:kapital|geld|mittel)fluss ?rechnung|cash ?flow ?rechnung'
      - '(?:tableaux?|etats?) (?:des? (?:variations? de la|flux de) tresorerie|des flux financiers|de financement)'
  changes_in_equity:
    patterns:
      - 'statements? of (?:[a-z]+ ){0,8}(?:equity|deficit|(?:stock|share)(?:holders?|owners?) investment)(?: [a-z]+){0,8}'
      - 'changes in (?:[a-z]+ )?equity statements?'
      - '(?:所有者|股东)?权益(?:增减)?变动表'
      - 'eigenkapital ?(?:veranderungsrechnung|spiegel|entwicklung)|(?:entwicklung|veranderung\w*) des eigenkapitals|(?:\w+ des? )?variations? des capitaux propres'

cues: [statement, sheet, loss account, income account, the accounts, consolidated results, consolidated financial position, 表, 报告附注,
  rechnung, bilanz, anhang, des eigenkapitals, bilan, de resultat, du resultat, des resultats, situation financiere, flux de tresorerie, de la tresorerie,
  des capitaux propres, annexe]

qualifiers:
  - '^.*\b(?:inc|ltd|limited|plc|corporation|corp|llc|and subsidiaries|and subsidiary companies)\b(?= .)'
  - '\b(?:consolidated|condensed|combined|interim|unaudited|audited|standalone|separate|unconsolidated|non consolidated)\b(?: and\b)?'
  - '\b(?:parent|company|companys|group|groups|bank|only|ifrs|u ?s gaap|summary|summarised|summarized|selected|continued|contd|cont d|quarterly)\b(?: and\b)?'
  - '\b(?:for the|for (?:fiscal )?years?|as at|as of|as on|at|years? ended|(?:january|march|june|september|december) \d|\d\d? (?:january|march|june|september|december)|(?:(?:dollars|amounts) )?in (?:thousands|millions))\b.*$'
  - '\b(?:zum|vom|fur (?:das|die|den)|au|aux(?= \d)|pour l\w+|de lexercice|en milli\w+)\b.*$|\bde[rs] .*(?:konzerns?|gruppe|group|ag|se|gmbh|kgaa)$'
  - '\bkonzern|\b(?:konsolidierte|verkurzte|fortsetzung|consolidee?s?|resumee?s?|condensee?s?|simplifiee?s?|suite|du groupe)\b'
  - '\b(?:of the )(?=(?:parent|group|company))|^\d+ |\b(?:19|20)\d\d\b'
  - '^.*(?:有限公司|股份公司)(?:[及暨](?:其)?(?:子|附属)公司)?'
  - '^\d{4}年(?:度|\d+(?: \d+)?月(?:\d+日)?)?|\d{4}年.*$|续$|未经审[计核]|简明|中期|摘要'
  - '(?:合并|综合(?=.{3,}表)(?!收益表|损益表|收入表))(?:[及和与](?:母?公司|银行))?|[母本]?公司|本?集团|银行|个[体别]|本报告期|年初[到至]报告期末'

consolidated:
  - '(?<!non-|non )\bconsolidated|\bgroup\b(?! (?:ltd|limited|plc|inc))|合并|^综合(?!损益表)'
  - 'konzern|\w+konzern|\bkonsolidiert|\bconsolidee?s?\b|\bgroupe\b|\bgruppe\b'
parent:
  - '\b(?:parent|standalone|separate|unconsolidated|non.consolidated)\b|\bcompany(?:.s| only)? (?:balance|statement|income|cash|profit)'
  - '\bder .*\b(?:ag|se|gmbh|kgaa)\b|\bhgb\b|\bsocia(?:l|ux)\b'
  - '母公司|个[体别]|(?<!有限|股份|子|属)公司(?:资产|利润|现金|财务|所有者|股东)|银行(?:资产|利润|现金)'
summary:
  - '\b(?:summary|summari[sz]ed|selected|simplifiee?s?|kurzfassung)\b|摘要'
  - '(?<!statements? of .*)(?:results of operations|financial position)(?! statement)'  # mostly in the commentary

supplement:
  - '\b(?:non.gaap|non.ifrs|pro ?forma|consolidating|guarantors?|variable interest entit|by segment|segment (?:information|results|data))|\b(?:as )?a (?:percent(?:age)?|%) of'
  - '(?:^|\n)(?:adjusted|underlying|reconciliation (?:of|to) (?:gaap|reported|adjusted|underlying))\b|调整情况|分部'
parent_caption:
  - '\bparent (?:company|entity)(?: only)?(?:\)|\n|$)|\bparent(?: company)? only\b|\binformation of (?:the )?(?:registrant|parent)'
notes_reference:
  - 'accompanying notes|integral part|form part of th|see notes to|conjunction with the|partie integrante|bestandteil des|后附|随附'
quarterly_cover:
  - '\bform\s+10-q\b|\bquarterly\s+period\s+ended'

notes:
  - 'konzern ?anhang|anhang zum \w+abschluss|(?:notes annexes|(?:notes )?annexes? aux (?:comptes|etats financiers))'
  - 'notes? (?:to|on|forming part of) (?:and forming part of )?(?:the )?(?:annual )?(?:financial statements|accounts)'
  - '(?:财务|会计)报[表告]附注'

furniture:
  - '^[\s~–—|-]*\d{1,3}(?: ?/ ?\d+)?[\s~–—|-]*$|^(?:page |f ?- ?)\d+(?: of \d+)?$|^第\s*\d+\s*页|^table of contents$'
  - '\bannual report\b|\binterim report\b|\bgeschaftsbericht\b|\benregistrement universel\b|\bform (?:10-[kq]|20-f)\b|(?:年度|季度|中期)报告|年报'

company:
  - '(?:^|[:：])(?P<name>[\p{Han}()（）]{2,24}?(?:有限公司|股份公司|合作社))(?=$|[及暨\d二])'
  - |-  # capitalised words that end in a legal form, or that stand before "and subsidiaries"
    (?x:^(?P<name>
        (?:(?!(?i:consolidated|condensed|parent|total\ |group\ (?:and|&|company)|the\ (?:company|group)$|notes?\ ))(?:[A-Z0-9e][\w&.’'()-]*|&|and|of|de),?\ ){1,7}?
        (?: (?i:inc|incorporated|ltd|limited|plc|corporation|corp|company|co|co-operative|llc|l\.?p|berhad|group|trust)\.?
          | AG|SE|SA|S\.A\.|N\.V\.|ASA|AB|GmbH|KGaA | \w+(?=\ (?i:and\ (?:its\ |consolidated\ )?subsidiar)) )
        (?:,?\ (?i:inc|ltd|limited|plc|llc)\.?)?
      )(?=$|\ (?i:and\ (?:its\ |consolidated\ )?(?:subsidiar|controlled)|annual|\|)))

interim:
  - '\b(?:interim|quarter(?:ly)?|half.year(?:ly)?|10-q)\b|季度|半年|中期|zwischenbericht|halbjahr|quartal|semestriel'
