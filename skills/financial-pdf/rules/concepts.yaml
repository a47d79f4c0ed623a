# The figures to extract, and the rows that hold them. references/rules.md describes every key.
#
# A pattern must match a whole label, in lower case and without punctuation, numbering and note references.
# An earlier pattern is preferred. <name> stands for any entry of that list under `words`.

words:
  result: [income, profit, earnings, loss, 'results?', return]
  profit: ['<result>(?: <result>)?']
  span: [year, period, quarter, '\d+ weeks?(?: period)?']
  for_the_year: ['for (?:the )?(?:financial |fiscal |half )?<span>']
  tax: ['(?:corporat\w+ )?(?:income (?:and [a-z ]+ )?)?tax(?:es|ation)?']
  charge: ['expenses?', 'benefits?', provision, credit, charge, recovery]
  after_tax: ['after (?:related )?(?:income )?tax(?:es|ation)?(?: <charge>)*']
  when: [<for_the_year>, <after_tax>, on ordinary activities, from ordinary activities]
  minority: ['non ?controlling', minority]
  minderheit: [nicht beherrschend, minderheit, anderer gesellschafter, minoritaires, pas le controle]
  discontinued: ['(?<!continuing and )discontinued', 停业, 终止经营, nicht fortgef, aufgegeben, abandonnees]
  continuing: ['(?<!dis)continuing(?! and)', 继续营业, 持续经营, '(?<!nicht )fortgefuhrt', poursuivies]
  sales: ['revenues?', sales, turnover]
  sold: ['revenues?', sales, goods sold]
  holders: ['(?:stock|share|unit)(?:holders?|owners?)']
  capital: [equity, deficit, deficiency, investment, funds]
  per_share: ['per (?:[a-z]+ ){0,2}share']
  盈亏: [利润, 利益, 溢利, 盈利, 亏损, 损失, 损益, 纯益, 纯损, 净利, 净损, 利, 损]
  本期: [本期, '本年度?', 年内, 年度, 期内, 期间]
  合计: [合计, '总[计额值]']
  flow: [net, total, cash, 'cashflows?', 'flows?', 'inflows?', 'outflows?', out, equivalents, restricted, increase, decrease,
    provided, generated, used, 'utili[sz]ed', absorbed, consumed, required, applied, received, arising, raised, derived,
    spent, expended, paid, 'relat(?:ing|ed)', resulting, attributable, in, by, for, from, to, of, 'on', and, or]
  activities: ['activit(?:ies|y)(?: [a-c]| net| total)?']
  流量: ['[产生所得用使动耗之的净现金流量入出额]']
  净流量: ['(?:活动|业务)<流量>*净<流量>*']
  来自: ['(?:来自|用于|源自)*']
  zufluss: [netto, '(?:netto)?cash ?flows?', '(?:netto)?(?:zahlungs|finanz)?mittel\w*', '\w*zahlungsstrom\w*', geldfluss, zu, ab,
    abfluss, zufluss, und]
  cashflow_aus: ['(?:<zufluss> )+(?:aus|fur) (?:der |die )?']
  mot: [de, la, le, 'nets?', nette, tresorerie, provenant, 'generee?s?', 'liee?s?', 'affectee?s?', 'utilisee?s?', 'absorbee?s?',
    issus, par, 'aux?', a, des, les, dans, activites, operations]
  flux_de: ['(?:total des )?(?:flux|tresorerie|variation) (?:<mot> )*']
  summe: ['(?:summe (?:der |des )?|total (?:des |du |de l)?)?']
  vermogen: [vermogenswerte, vermogen]
  schulden: [schulden, verbindlichkeiten, fremdkapital, ruckstellungen und verbindlichkeiten]

concepts:
  revenue:
    statement: income_statement
    patterns:
      - name: A bank's revenue after interest
        pattern: '(?:total )?(?:net )?revenues? net of interest expenses?'
        matches: ['Total revenues, net of interest expense']
      - '营业收入(?:净额|合计|总额)|营业净收入'
      - name: The total of the kinds of revenue
        pattern: 'total (?:net |operating ){0,2}<sales>(?: net(?: of (?!.*after).*)?| and (?:operating )?revenues?| from operations)?'
        matches: [Total net sales and revenue, 'Total operating revenues, net of returns']
        misses: [Total revenue and other income, Total other revenues]
      - '(?:total )?net sales and (?:other )?(?:operating )?revenues?'
      - 营业收入
      - name: Revenue after deductions
        pattern: '(?:consolidated |group )?net (?:operating )?<sales>(?: revenues?)?|<sales> net(?: of (?!.*(?:cost|after)).*)?'
        matches: [Net operating revenues, 'Revenue, net of royalties']
      - name: Revenue
        pattern: '(?:consolidated |group |operating |sales )?(?:revenues?|turnover)(?: from (?:continuing )?operations)?'
        matches: [Group turnover, Revenue from operations]
        misses: [Deferred revenue]
      - '营业总收入|总收入|收入总额|收入合计|收益总额|总收益|净收入总额'
      - '收入|净?收益|营业额|营业收益|销售收入|销售额|主营业务收入|销货收入(?:净额)?'
      - name: Sales
        pattern: '(?:net )?(?:product )?sales(?: to customers| and (?:other |service )?(?:operating )?revenues?)?'
        matches: [Sales to customers, Sales and other operating revenue]
        misses: [Sales and marketing]
      - '(?:total )?revenues? from (?:contracts with customers|ordinary activities)'
      - name: Revenue named after what is sold
        pattern: '(?:total )?revenues? from (?:the )?(?:sales?|rendering) of (?:goods and services|goods|services)'
        matches: [Revenue from sale of goods]
      - '(?:来自)?客户合[同约]之?的?收[入益]'
      - '(?:summe |gesamte )?(?:netto|konzern)?umsatz(?:erlose)?(?: gesamt)?'
      - '(?:total du )?chiffre daffaires(?: net| consolide| hors taxes| ht)?'
      - 'produit net bancaire|(?:total des )?produits des activites ordinaires'
      - 'ventes(?: nettes)?|nettoerlose'
    sections: ['(?:net |operating ){0,2}<sales>', '(?:营业)?收入|收益']
    unless:
      - name: Sales that a total follows
        row: '^(?:net )?sales$'
        below: '^total (?:net )?(?:revenues?|sales)$'
      - name: One kind of revenue beside another
        row: 'product|goods|services'
        below: '^(?!.*(?:cost|other income)).*(?:revenue|sales$)'
        above: '^(?!.*cost).*(?:revenue|sales)'
      - name: A part of a larger revenue
        part_of: '^(?!.*(?:income|other|cost|gain|joint|profit|margin|after|less|before)).*(?:revenue|sales)'
        beside: '^(?!.*(?:cost|^other income|direct|pass through|expenses of))'
      - name: A part of an unlabelled total of revenues
        part_of: '^total$'
        beside: '^(?!.*(?:cost|other|interest|financ|invest|gain|tax)).*(?:revenue|sales|royalt|fees|services|subscription)'
      - name: Revenue before a bank's interest expense
        part_of: '^(?:total )?net revenues?$'
        beside: interest expense
      - name: An agency's net revenue, which is its gross profit
        row: '^net (?:revenue|sales)'
        above: '^(?:costs? of <sold>|direct costs|.*pass through)'
      - name: In India, a total that includes other income
        row: '^total revenue$'
        above: '^(?:total )?revenue from operations'
      - name: The expense of selling
        row: '^(?:product )?sales$'
        heading: '^(?:operating )?(?:cost|expense)'

  cost_of_revenue:
    statement: income_statement
    patterns:
      - name: The total of the costs of revenue
        pattern: 'total costs? of (?:net |operating )?(?:<sold>|(?:sales|goods|products)(?: and services)?(?: sold)?)'
        matches: [Total cost of revenues, Total cost of goods and services sold]
        misses: [Total costs and expenses]
      - '营业成本(?:合计|总额)'
      - name: Cost of sales, perhaps with what it covers
        pattern: 'costs? of (?:net |operating )?<sold>(?: (?:including|exclu\w+|(?:buying )?and occupancy|and related|before).*)?'
        matches: [Cost of sales, 'Cost of revenue, exclusive of depreciation']
      - 营业成本
      - name: The cost of products
        pattern: 'costs? of (?:products|merchandise|goods)(?: and services)?(?: sold)?(?: (?:including|exclu\w+).*)?'
        matches: [Cost of products sold]
      - 'cost of sales and services|merchandise costs'
      - 'costs? of services(?: provided| rendered)?'
      - '销售成本|销货成本|收[入益]成本|主营业务成本|销售及(?:提供)?服务成本|已售(?:货品|存货)成本'
      - '(?:提供)?服务成本'
      - 'umsatzkosten|kosten der (?:umsatzerlose|umgesetzten leistungen)'
      - 'herstell(?:ungs)?kosten(?: der .*| des umsatzes)?'
      - 'couts? (?:de revient )?des (?:ventes|(?:biens|produits)(?: et services)? vendus)'
    sections: ['costs? of (?:net )?<sold>', 营业成本]
    unless:
      - name: The cost of products, where that of services follows
        row: '^costs? of (?:products|goods)'
        below: '^costs? of (?:services?|.* revenues?)'
      - name: The cost of services beside another cost of revenue
        row: '^costs? of services|服务成本$'
        above: '^costs? of|(?:销售|销货|货品)成本'
        below: '^costs? of|(?:销售|销货|货品)成本'
      - name: A part of a larger cost of sales
        part_of: '^(?:total )?costs? of (?:net )?<sold>'
      - name: A part of an unlabelled total of such costs
        part_of: '^total$'
        beside: '^costs? of'
      - name: A part of an unlabelled total under the heading of these costs
        heading: '^costs? of (?:net )?<sold>$'
        part_of: '^total$'

  gross_profit:
    statement: income_statement
    patterns:
      - '营业毛[利损]+净额'
      - '(?:total )?gross (?:profit|margin|loss|income|result)(?: profit| loss)?'
      - '(?:营业)?毛[利损]润?(?:毛?损)?'
      - 'brutto(?:ergebnis|gewinn)(?: vom umsatz)?|marge brute'

  operating_income:
    statement: income_statement
    patterns:
      - 'total operating(?: profit| loss){1,2}'
      - '(?:group |net )?operating(?: profit| loss){1,2}(?: after exceptional items)?'
      - name: An operating result
        pattern: '(?:total |group |net |consolidated )?operating <profit>(?: ebit| <for_the_year>| from continuing operations)?'
        matches: [Operating (loss) income]
        misses: [Other operating income, Operating profit (before exceptional items)]
      - '(?:total |net )?<profit> from (?:operations|operating activities)'
      - '(?:来自)?(?:营业|经营|营运)(?:业务|活动)?(?:所得|之|的)?<盈亏>{1,2}'
      - 'betriebsergebnis|(?:operatives|betriebliches) ergebnis(?: ebit)?'
      - 'ergebnis (?:der|aus) betrieblichen? ?r? (?:geschafts)?tatigkeit'
      - 'resultat (?:operationnel|dexploitation)'
    unless:
      - name: A bank's income before its expenses
        row: '^(?:total|net) operating income$'
        before: '^(?:total )?(?:operating|other operating|staff|personnel|employ\w+|administrative) (?:expenses|costs)'
      - name: Income that the expenses follow
        row: 'operating income$'
        below: '^(?:total )?operating (?:expenses|costs)|^(?:staff|personnel|employee) '

  income_before_tax:
    statement: income_statement
    patterns:
      - name: The result before tax
        pattern: '(?:total |consolidated |net )?<profit> (?:<when> |from (?:continuing )?operations )?before (?:[a-z]+ ){0,5}<tax>(?: .*)?'
        matches: [Profit on ordinary activities before taxation, Income before provision for income taxes and equity income]
        misses: [Other comprehensive income before tax]
      - '<profit> (?:from continuing operations )?before .* and (?:provision for )?<tax>'
      - 'pre ?tax <profit>(?: from continuing operations)?'
      - '(?:利润|亏损|利润亏损)总额'
      - name: 税前的盈亏
        pattern: '(?:.{0,10}(?:经营业务|营业单位)之?的?)?<本期>?(?:扣?除)?(?:所得)?税项?前之?的?净?<盈亏>{1,2}'
        matches: [繼續營業單位稅前淨利, 除所得稅前（虧損）／溢利]
      - name: Ergebnis vor Steuern
        pattern: '(?:konzern|perioden|jahres)?(?:ergebnis |gewinn |verlust )+(?:aus fortgefuhrte\w+ \w+ )?vor (?:ertrags?)?steuern(?: .*)?'
        matches: [Gewinn aus fortgeführten Aktivitäten vor Ertragsteuern]
      - 'resultat(?: net| consolide)? avant impots?(?: sur le.*| et .*| des .*)?'
    exclude:
      - name: Before interest too, which is not the interest of other owners
        pattern: 'before (?:.* )?(?<!controlling |minority |share of |equity )interest(?! in )'
        matches: [Earnings before interest and taxes]
        misses: [Income before taxes and noncontrolling interests]
      - 'before (?:.* )?(?:financ|depreciation|amorti[sz]ation|exceptional|impairment)'
      - 'before (?:.* )?(?:non underlying|(?:significant|adjusting|special) items)'
      - 'steuern und zinsen|impots? et (?:interets|frais)'
      - 'per share|discontinued operations before|from discontinued|终止经营|nicht fortgef'
    unless:
      - name: That of the discontinued operations
        heading: <discontinued>
        after: 'before .*tax|税前'
    pick: last

  income_tax:
    statement: income_statement
    patterns:
      - 'total (?:provision for )?<tax>(?: <charge>)*'
      - 所得税费用合计
      - name: The tax charge or credit
        pattern: '(?:(?:<charge>|for|from|of|and|applicable|federal|state|foreign) )*<tax>(?: <charge>| income| net)*'
        matches: [Provision for (benefit from) income taxes, Corporation tax]
        misses: [Deferred income taxes, Taxes other than income taxes]
      - name: The tax on the result
        pattern: '(?:(?:<charge>|for|from) )*<tax>(?: <charge>)* (?:on|for|from|attributable to|relating to)(?: (?:<result>|the|on|for|year|period|ordinary|continuing|activities|operations))+'
        matches: [Tax on loss on ordinary activities]
        misses: [Income tax relating to items that may be reclassified]
      - '(?:所得税|利得税|税项)(?:费用|开支|支出|利益|收益|抵免)*'
      - 'ertrags?steuer(?:n|aufwand|aufwendungen)(?: ertrage?)?'
      - 'steuern(?: vom einkommen und (?:vom )?ertrag)?'
      - '(?:charges? (?:nette )?d)?impots?(?: sur les? (?:resultats?|benefices?|societes))?'
    sections: ['<tax>(?: <charge>)*|provision for income taxes', '所得税(?:费用|开支)?']
    unless:
      - name: A tax among the operating expenses
        before: &pre_tax '^(?:net )?<result> (?!.*(?:comprehensive|discontinued)).*before .*tax'
      - name: Taxes that the operating result follows
        row: '^tax|^steuern$'
        below: '^<result> .*before .*tax|^operating (?:income|profit)|^total operating exp|vor \w*steuern'
      - name: The federal tax beside that of the states
        row: '^(?:federal|state|foreign) (?!and)'
        above: 'federal|state'
        below: 'federal|state'
      - name: The current tax, where the deferred tax is added to it
        part_of: 'total|tax(?:es|ation)?(?: <charge>)*$'
        beside: '^deferred'
      - name: The tax on other comprehensive income
        heading: '^other comprehensive|reclassif|其他(?:全面|综合)'

  net_income:
    statement: income_statement
    patterns:
      - name: The result with the share of the other owners in it
        pattern: '(?:consolidated )?(?:net )?<profit> (?:<for_the_year> )?(?:including|before) .*<minority>.*'
        matches: [Net income before allocation to noncontrolling interests]
      - '(?:consolidated|total) (?:net <profit>|profit|(?:profit|loss) <for_the_year>)'
      - profit of consolidated and affiliated companies
      - name: The result for the year
        pattern: '(?:net )?(?:gain )?(?:<profit>|gain) (?:<after_tax> )?<for_the_year>(?: <after_tax>)?'
        matches: [(Loss)/profit for the period, Profit after income tax expense for the year]
      - 'net <profit>(?: after discontinued operations)?'
      - '净利润|净亏损|净利润亏损'
      - '<本期>之?(?:税后)?净?<盈亏>{1,2}'
      - '(?:net )?<profit> (?:<when> )?<after_tax>|profit|profit loss'
      - '除?税后净?<盈亏>'
      - name: The result, where there is no other comprehensive income
        pattern: '(?:net )?(?:<profit> |net )(?:<when> )*(?:and|being|representing) (?:total |net )?comprehensive <result>.*'
        matches: [Net loss and comprehensive loss, 'Profit for the year, being total comprehensive income']
      - '<本期><盈亏>{1,2}及.*全面.*'
      - name: The owners' result, where there are no other owners
        pattern: '(?:net )?<profit> (?:<when> )*attributable to .*'
        matches: [Loss for the year attributable to members of Acme Ltd]
      - '本公司.{2,5}应占<本期>?<盈亏>{1,2}'
      - name: A fund's result
        pattern: '(?:net )?(?:increase |decrease ){1,2}in net assets (?:(?:resulting )?from operations|attributable to holders of(?!.* before ).*)'
        matches: [Net increase in net assets resulting from operations]
      - '(?:konzern ?)?(?:jahres|perioden)?(?:uberschuss ?|fehlbetrag ?){1,2}'
      - 'konzern ?(?:jahres|perioden)?(?:ergebnis|gewinn|verlust)'
      - '(?:jahres|perioden)ergebnis|reingewinn'
      - '(?:konzern)?(?:ergebnis|gewinn|verlust)(?: verlust)? nach (?:ertrags?)?steuern'
      - name: Le résultat avec la part des minoritaires
        pattern: '(?:resultat|benefice) net (?:consolide|total|de lensemble(?: consolide)?|avant .*minoritaires)(?: de l\w+(?: periode)?)?'
        matches: [Résultat net de l’ensemble consolidé]
      - '(?:resultat|benefice|perte) (?:net(?:te)?|(?:net )?de l(?:exercice|a periode))'
      - name: The result of continuing operations, where none is discontinued
        pattern: '(?:net <profit>|<profit> <when>)(?: <when>)* from continuing operations'
        matches: [Loss for the year from continuing operations]
        misses: [Income from continuing operations]
    exclude:
      - '<per_share>|before (?:.* )?tax'
      - name: The share of the other owners
        pattern: 'attributable to (?:the )?(?:redeemable (?:and )?)?(?:<minority>|participating|preferred)(?<!including.*)'
        matches: [Net income attributable to noncontrolling interests]
    unless:
      - name: A bank's or a fund's top line
        row: &net_income '^net (?:income|return)(?: loss)?$'
        before: *pre_tax
      - name: Income that the expenses follow
        row: *net_income
        before: '^total (?:operating )?expenses$'
      - name: The result after tax, before discontinued operations or other taxes
        row: 'after (?:income )?tax|nach \w*steuern'
        below: '^(?!of which|davon).*(?:<discontinued>|sonstige steuern)'
      - name: A result to which discontinued operations are added
        part_of: '<result>|^total$|<盈亏>|ergebnis|resultat'
        beside: <discontinued>
      - name: The result of continuing operations, where some are discontinued
        row: <continuing>
        anywhere: <discontinued>
      - name: What is left after the share of the other owners
        row: '^(?!.*(?:including|before))'
        above: '^(?!.*(?:including|before|avant)).*(?:<minority> interest|<minderheit>)'
      - name: The owners' share, where there are other owners
        row: '^(?!.*including).*attributable|应占'
        anywhere: '<minority>|非控[股制]|少数股东'
      - &of_a_share
        name: A figure per share
        heading: '^(?!.*except).*<per_share>'
        after: '^(?:net )?<result>'

  discontinued_operations:
    statement: income_statement
    patterns:
      - name: The result of discontinued operations
        pattern: '(?:(?:net|total|gain|<result>|<when>) )+(?:from|on) discontinued operations?(?: (?:net of|after) .*tax.*| net)?'
        matches: ['Loss from discontinued operations, net of tax']
      - 'discontinued operations (?:net of|after) .*tax.*'
      - '终止经营净利润|停业单位(?:损益|利益|损失)'
      - 'ergebnis .*(?:nicht fortgefuhrte|aufgegebene).*'
      - 'resultat .*activites (?:abandonnees|cedees|arretees).*'
    exclude: ['per share|attributable']

  net_income_to_owners:
    statement: income_statement
    under:
      - heading: '(?:(?:net )?<result>.* )?attributable to'
        row: '(?:the )?(?:owners|equity ?holders|<holders>|members) of .*'
      - heading: '以下人士应占|.*<盈亏>归属于?'
        row: '[母本]公司(?:业主|拥有人|股东|权益持有人)'
    patterns:
      - '(?:net )?<profit> (?:<when> )*attributable to .*'
      - '归属于(?:母公司|上市公司|本公司|本行)(?:普通股)?(?:股东|所有者)的净(?:利润|亏损)+'
      - 'net <profit>|(?:profit |loss ){1,2}<for_the_year>'
    exclude: ['<minority>|participating|preferred|<per_share>|(?:dis)?continu|comprehensive']
    unless:
      - name: The whole result, which is then shared out
        row: '^(?!.*(?:attributable|owners|holders|members|公司|本行))'
        below: '<minority>|attributable|(?:stock|share|equity)?(?:owners|holders)|members'
      - *of_a_share

  eps_basic:
    statement: income_statement
    per_share: true
    under:
      - heading: &per_share '.*\b<per_share>.*|每股.*|.*(?:je aktie|par action).*'
        row: 'basic(?! .*share).*|基本.*|unverwassert.*|de base'
      - heading: 'basic(?: .*)?|.*per .*share.* basic'
        row: &total '(?:total|net|earnings|income|loss) .*per .*share|(?:total|net <result>)(?: .*)?'
    patterns:
      - '(?:total )?basic .*(?:<per_share>|eps).*|(?:net|<result>) .*<per_share>.* basic.*'
      - '基本(?:及[摊稀]\w)?每股.*|每股.*基本.*'
      - 'unverwassertes ergebnis je aktie.*|ergebnis je aktie.* unverwassert.*'
      - 'resultat (?!.*dilue).*par action(?!.*dilue).*'
    exclude: &not_eps ['<discontinued>', 'weighted|average|number of|shares (?:used|outstanding)|dividend']
    unless: &continuing_only
      - name: Of continuing operations alone
        row: <continuing>
        anywhere: <discontinued>
      - name: Under the heading of continuing operations
        heading: <continuing>
        row: '^(?!total|net <result>(?!.*continuing))'
        anywhere: <discontinued>
      - name: Under the heading of discontinued operations
        heading: <discontinued>
        row: '^(?!total|net <result>)'

  eps_diluted:
    statement: income_statement
    per_share: true
    under:
      - heading: *per_share
        row: '(?:basic and )?(?:fully )?diluted(?! .*share).*|(?:基本及)?(?:稀释|摊薄).*|verwassert.*|dilue'
      - heading: '(?:basic and )?diluted(?: .*)?|.*per .*share.* diluted'
        row: *total
    patterns:
      - name: Diluted earnings per share
        pattern: '(?:total |basic and )?diluted .*(?:<per_share>|eps).*|(?:net|<result>) .*<per_share>.* dilut.*'
        matches: [Basic and diluted loss per share]
      - '(?:基本及)?(?:稀释|摊薄)每股.*|每股.*(?:稀释|摊薄).*'
      - 'verwassertes ergebnis je aktie.*|ergebnis je aktie.* verwassert.*'
      - 'resultat .*(?:dilue.*par action|par action.* dilue).*'
    exclude: *not_eps
    unless: *continuing_only

  cash_and_equivalents:
    statement: balance_sheet
    patterns:
      - 'total cash and (?:cash )?equivalents'
      - name: Cash and cash equivalents
        pattern: 'cash and (?:cash )?equivalents?(?: (?:including|includes|excluding|at) .*| net| unrestricted| balances)?'
        matches: [Cash & cash equivalents]
        misses: [Restricted cash and cash equivalents]
      - '货币资金|现金[及和与](?:现金等[价值同](?:物|项目)?|约当现金|等同现金(?:项目)?)'
      - 'cash|liquid funds|cash (?:at banks? )?and (?:cash )?(?:in|on) hand'
      - 'cash (?:(?:in|on) hand and )?(?:at|in) banks?|bank (?:balances|deposits) and cash'
      - name: Cash with deposits
        pattern: 'cash and (?:bank(?: balances| deposits)?|(?:short term )?deposits|cash items|temporary cash investments)'
        matches: [Cash and short-term deposits]
        misses: [Cash and due from banks]
      - '银行(?:结余|存款|结存)[及和](?:手头|库存)?现金|现金[及和]银行(?:结余|存款|结存)'
      - 'zahlungsmittel(?: und (?:zahlungsmittel ?)?aquivalente)?'
      - '(?:flussige|liquide) mittel|kassenbestand.* guthaben bei kreditinstituten.*'
      - 'tresorerie et equivalents(?: de tresorerie)?|disponibilites'
    unless:
      - name: Cash, where its equivalents have a row of their own
        row: '^cash$'
        below: '^cash equivalents'

  total_current_assets:
    statement: balance_sheet
    patterns:
      - '(?:sub )?total (?:of )?current assets|current assets total'
      - '流动资产<合计>|总流动资产'
      - 'current assets|流动资产'
      - '<summe>(?:kurzfristige[ns]? <vermogen>|umlaufvermogen)(?: gesamt)?'
      - '<summe>actifs? (?:courants?|circulant)'
    sections:
      - 'current assets|assets current|流动资产'
      - 'kurzfristige[ns]? <vermogen>|umlaufvermogen|actifs? (?:courants?|circulant)'
    pick: last

  total_non_current_assets:
    statement: balance_sheet
    patterns:
      - 'total non ?current assets|非流动资产<合计>|总非流动资产'
      - '<summe>(?:langfristige[ns]? <vermogen>|actifs? non courants?)(?: gesamt)?'
    sections:
      - 'non ?current assets|assets non ?current|非流动资产'
      - 'langfristige[ns]? <vermogen>|actifs? non courants?'

  total_assets:
    statement: balance_sheet
    patterns:
      - 'total (?:consolidated )?assets|assets total|资产<合计>|总资产'
      - assets
      - '<summe>(?:aktiva|aktiven|vermogenswerte)(?: gesamt)?|bilanzsumme|gesamtvermogen'
      - 'total (?:de l|des |general )?actifs?'
    sections: [assets, 资产]

  total_current_liabilities:
    statement: balance_sheet
    patterns:
      - '(?:sub )?total (?:of )?current liabilities(?: and provisions)?'
      - 'current liabilities total|流动负债<合计>|总流动负债'
      - 'current liabilities|creditors amounts falling due within one year|流动负债'
      - '<summe>(?:kurzfristige[ns]? <schulden>|(?:passifs?|dettes) courante?s?)(?: gesamt)?'
    sections:
      - 'current liabilities|liabilities current|流动负债'
      - 'kurzfristige[ns]? <schulden>|(?:passifs?|dettes) courante?s?'
    pick: last

  total_non_current_liabilities:
    statement: balance_sheet
    patterns:
      - 'total non ?current liabilities|非流动负债<合计>|总非流动负债'
      - 'summe (?:der )?langfristigen? verbindlichkeiten'
      - '<summe>langfristige[ns]? (?!verbindlichkeiten)<schulden>(?: gesamt)?'
      - '<summe>(?:passifs?|dettes) non courante?s?'
    sections:
      - 'non ?current liabilities|liabilities non ?current|非流动负债'
      - 'langfristige[ns]? <schulden>|(?:passifs?|dettes) non courante?s?'

  total_liabilities:
    statement: balance_sheet
    patterns:
      - 'total (?:consolidated )?liabilities|liabilities total|负债<合计>|总负债'
      - liabilities
      - '(?:summe (?:der )?|total )(?:schulden|fremdkapital|verbindlichkeiten)'
      - '(?:schulden|fremdkapital)(?: gesamt)?|total (?:du |des )?passifs?'
    sections: [liabilities, 负债]
    unless:
      - name: In France, the whole side, with the equity
        row: passif
        last: true

  temporary_equity:
    statement: balance_sheet
    patterns:
      - 'total (?:temporary|mezzanine) equity'
      - name: Interests that may be redeemed
        pattern: '(?:temporary|mezzanine) equity|redeemable (?:(?:non ?controlling )?interests?(?: in .*)?|convertible preferred .*)'
        matches: [Redeemable noncontrolling interests]

  total_equity:
    statement: balance_sheet
    patterns:
      - name: Total equity
        pattern: 'total (?:group |permanent )?(?:equity|deficit)(?: equity| deficit| deficiency| and reserves)?|equity total'
        matches: [Total equity / (deficiency)]
        misses: [Total equity and liabilities]
      - '.*equity (?:and <minority> interests?|including .*<minority>.*)'
      - '(?:所有者|股东)?(?:权益|亏绌)(?:或?股东权益|亏绌)?<合计>|总(?:权益|亏绌)'
      - 'total (?:common |equity )?<holders>(?: <capital>){1,2}'
      - 'total (?:partners|members|owners) (?:equity|capital|deficit)'
      - 'total (?:capital deficiency|deficiency(?: in equity)?)'
      - name: The equity of a company's owners
        pattern: 'total (?:[a-z]+ ){1,5}<holders>(?: equity| deficit){1,2}|(?:total )?equity attributable to .*|total capital and reserves'
        matches: ["Total Acme, Inc. stockholders' equity"]
      - '(?:equity )?<holders> (?:equity|funds|deficit)|equity'
      - '(?:total )?net (?:assets|liabilities)(?: assets| liabilities)?|资产净值|净资产'
      - name: A fund's net assets
        pattern: 'net assets attributable to (?:holders|<holders>|partners)(?!.* per ).*'
        matches: [Net assets attributable to holders of redeemable units]
      - '(?:<summe>|gesamtes )(?:konzern)?eigenkapitals?(?: gesamt)?'
      - '<summe>capitaux propres(?: consolides| totaux| de lensemble.*)?'
    sections:
      - '(?:<holders> )?(?:equity|deficiency)(?: deficit)?|capital and reserves'
      - '(?:所有者|股东)?权益|资本及储备|eigenkapital|capitaux propres'
    exclude:
      - name: Liabilities, but for net liabilities
        pattern: '(?<!net |net assets )liabilities'
        matches: [Total liabilities and equity]
      - name: The interests of other owners alone
        pattern: '(?:<minority>|(?<!holders of )redeemable|mezzanine)(?<!(?:including|equity and).*)'
        matches: [Equity attributable to non-controlling interests]
        misses: [Total equity and minority interests]
    unless:
      - name: The owners' share, where that of the others follows
        row: '(?:stock|share|unit)?(?:holder|owner)|attributable|capital|partners|members|^capitaux propres$'
        below: '^(?!.*(?:redeemable|liabilities)).*(?:<minority>|<minderheit>)'
      - name: Equity to which that of the other owners is added
        part_of: '^(?!.*liabilit)'
        beside: '^(?!.*redeemable).*(?:<minority>|<minderheit>|非控[股制]|少数股东)'
    pick: last

  total_liabilities_and_equity:
    statement: balance_sheet
    patterns:
      - 'total liabilities(?: [a-z]+){0,10} (?:equity|deficit|investment)(?: deficit)?'
      - 'total (?:[a-z]+ )?(?:equity|capitalization) and liabilities'
      - '负债[和及与](?:所有者|股东)?权益<合计>|(?:股东)?权益[和及与]负债<合计>|总权益及负债'
      - '<summe>(?:passiva|passiven|eigenkapital und schulden)(?: gesamt)?|gesamtkapital'
      - 'total (?:des )?capitaux propres et (?:des |du )?passifs?'
      - 'total (?:du |des )?passifs? et (?:des )?capitaux propres'
      - 'total (?:du |des )?passifs?'
    sections: ['liabilities and (?:[a-z]+ )?equity|equity and liabilities']

  operating_cash_flow:
    statement: cash_flow
    patterns:
      - name: The net cash flow of operating activities
        pattern: '(?:total )?net (?:<flow> )+operating <activities>(?: <after_tax>)?'
        matches: [Net cash (used in)/provided by operating activities]
        misses: [Net cash used in operating activities of discontinued operations]
      - '(?:经营|营业|营运)<净流量>|<来自>经营<净流量>'
      - '(?:<flow> )+operating <activities>'
      - '(?:net |total )?(?:operating cash ?flows?|cash (?:<flow> )+operations)'
      - name: Cashflow aus betrieblicher Tätigkeit
        pattern: '<cashflow_aus>(?:(?:laufende|betriebliche|operative)[nr] )?(?:geschafts|betriebs)?tatigkeit|operativer cash ?flow'
        matches: [Mittelzufluss/-abfluss aus der betrieblichen Tätigkeit]
      - '<flux_de>(?:lactivite(?: operationnelle)?|operationnel(?:le)?s?|[dl]exploitation)'
      - name: That of continuing operations, where none is discontinued
        pattern: '(?:<flow> )+operating activities (?:of |from )?continuing operations'
        matches: [Net cash provided by operating activities from continuing operations]
    sections:
      - '(?:<flow> )*(?:operating(?: activities)?|operations)'
      - '(?:经营|营业)活动(?:产生的|之|的)?(?:现金流量)?'
    unless:
      - &of_continuing
        name: That of continuing operations, where some are discontinued
        row: <continuing>
        anywhere: <discontinued>
      - &of_discontinued
        name: That of discontinued operations, in a section at the end
        heading: <discontinued>
        after: '^(?:net )?cash .*financing'
      - &before_discontinued
        name: A cash flow to which that of discontinued operations is added
        part_of: '^total$|activities$'
        beside: <discontinued>
      - name: That of continuing operations, above that of the discontinued ones
        row: '^(?!total)'
        below: '^net cash .*discontinued operating'
      - name: Cash from operations, before tax and interest are paid
        row: 'operations$'
        below: '(?:tax(?:es)?|interest) (?:paid|received|refund)|(?:paid|payment).* tax'
      - name: A cash flow from which tax and interest are still taken
        part_of: '^total$|operati'
        beside: 'tax|interest|financ(?:e|ial) |dividends received|working capital'
    pick: last

  investing_cash_flow:
    statement: cash_flow
    patterns:
      - name: The net cash flow of investing activities
        pattern: '(?:<flow> )+(?:investing(?: net| total)?|invest(?:ing|ment) <activities>)'
        matches: [Cash used for investing, Net cash flows used in investment activities]
        misses: [Other investing activities]
      - '<来自>投资<净流量>'
      - '(?:net |total )?investing cash ?flows?'
      - '<cashflow_aus>investitionstatigkeit(?:en)?'
      - '<flux_de>[dl]?investissements?'
      - '(?:<flow> )+investing activities (?:of |from )?continuing operations'
    sections: ['(?:<flow> )*investing(?: activities)?', '投资活动(?:产生的|之|的)?(?:现金流量)?']
    unless:
      - *of_continuing
      - *of_discontinued
      - *before_discontinued
      - name: That of continuing operations, above that of the discontinued ones
        row: '^(?!total)'
        below: '^net cash .*discontinued investing'
    pick: last

  financing_cash_flow:
    statement: cash_flow
    patterns:
      - name: The net cash flow of financing activities
        pattern: '(?:<flow> )+financ(?:ing|e|ial) <activities>'
        matches: [Net cash raised from financing activities]
        misses: [Non-cash financing activities]
      - '(?:net|cash|total) (?:<flow> )*financing(?: net| total)?'
      - '<来自>(?:[筹融]资|理财)<净流量>'
      - '(?:net |total )?financing cash ?flows?'
      - '<cashflow_aus>finanzierungstatigkeit(?:en)?'
      - '<flux_de>financements?'
      - '(?:<flow> )+financing activities (?:of |from )?continuing operations'
    sections: ['(?:<flow> )*financing(?: activities)?', '[筹融]资活动(?:产生的|之|的)?(?:现金流量)?']
    unless:
      - *of_continuing
      - *of_discontinued
      - *before_discontinued
      - name: That of continuing operations, above that of the discontinued ones
        row: '^(?!total)'
        below: '^net cash .*discontinued financing'
    pick: last

  fx_effect_on_cash:
    statement: cash_flow
    patterns:
      - name: The effect of exchange rates
        pattern: '(?:net )?(?:(?:effects?|impact) of .*(?:exchange|currency)|(?:foreign )?(?:exchange|currency|translation) .* (?:on|in) cash).*'
        matches: [Effect of exchange rate changes on cash]
      - '(?:外币)?汇率(?:变动|波动)[对之的].*影响数?(?:净额)?'
      - '(?:einfluss|auswirkung|effekt)\w* .*wechselkurs.*|wechselkursbedingte .*'
      - '(?:incidence|effets?) .*(?:change|devises).*'
    pick: last

  net_change_in_cash:
    statement: cash_flow
    patterns:
      - name: The change in cash
        pattern: '(?:total )?(?:net )?(?:increase |decrease |change |movement ){1,2}in cash(?: (?:and|cash|equivalents?|restricted|held|including|during|for|the|year|period))*'
        matches: [Net (decrease)/increase in cash and cash equivalents held]
      - '<本期>?现金[及和](?:现金等[价值]物|约当现金)之?(?:净|增加|减少|变动|额|数)+'
      - name: Veränderung der Zahlungsmittel
        pattern: '(?:netto ?|zahlungswirksame )?veranderung(?:en)? de[rs] (?:zahlungs|finanz|flussigen |liquiden )mittel\w*(?: und \w+)?'
        matches: [Veränderung der Zahlungsmittel und Zahlungsmitteläquivalente]
      - 'variation (?:nette )?de (?:la )?tresorerie(?: nette| et .*)?'
