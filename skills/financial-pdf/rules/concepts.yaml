# The figures to extract, and the rows that hold them. Labels are compared in lower case, without
# punctuation, numbering and note references, both with and without what stands in brackets.
# references/rules.md describes every key.

concepts:
  revenue:
    statement: income_statement
    patterns:
      - '(?:total )?(?:net )?revenues? net of interest expenses?|营业收入(?:净额|合计|总额)|营业净收入'
      - 'total (?:net |operating ){0,2}(?:revenues?|sales|turnover)(?: net| and revenues?| and operating revenues?)?'
      - 'total revenues? from operations|(?:total )?net sales and (?:other )?(?:operating )?revenues?|营业收入'
      - '(?:consolidated |group )?net (?:operating )?(?:revenues?|sales|turnover)(?: revenues?)?|(?:revenues?|sales) net'
      - '(?:consolidated |group |operating |sales )?(?:revenues?|turnover)(?: from (?:continuing )?operations)?'
      - '营业总收入|(?:总收入|收入总额|收入合计|收益总额|总收益|净收入总额)'
      - '收入|净?收益|营业额|营业收益|销售收入|销售额|主营业务收入|销货收入(?:净额)?'
      - '(?:net )?(?:product )?sales(?: to customers| and (?:other |service )?(?:operating )?revenues?)?'
      - '(?:total )?revenues? from (?:contracts with customers|ordinary activities|(?:the )?(?:sales?|rendering) of (?:goods and services|goods|services))|(?:来自)?客户合[同约]之?的?收[入益]'
      - '(?:summe |gesamte )?(?:netto|konzern)?umsatz(?:erlose)?(?: gesamt)?|(?:total du )?chiffre daffaires(?: net| consolide| hors taxes| ht)?|produit net bancaire'
      - '(?:total des )?produits des activites ordinaires|ventes(?: nettes)?|nettoerlose'
    sections: ['(?:net |operating ){0,2}(?:revenues?|sales|turnover)', '(?:营业)?收入|收益']
    unless:
      - {row: '^(?:net )?sales$', below: '^total (?:net )?(?:revenues?|sales)$'}
      - {row: 'product|goods|services', below: '^(?!.*(?:cost|other income)).*(?:revenue|sales$)', above: '^(?!.*cost).*(?:revenue|sales)'}

  cost_of_revenue:
    statement: income_statement
    patterns:
      - 'total costs? of (?:net |operating )?(?:revenues?|sales|goods sold|(?:sales|goods|products)(?: and services)?(?: sold)?)|营业成本(?:合计|总额)'
      - 'costs? of (?:net |operating )?(?:revenues?|sales|goods sold)(?: (?:including|excluding|exclusive|(?:buying )?and occupancy|and related|before).*)?|营业成本'
      - 'costs? of (?:products|merchandise|goods and services|products and services|goods)(?: sold)?(?: (?:including|excluding|exclusive).*)?|cost of sales and services|merchandise costs|costs? of services(?: provided| rendered)?'
      - '销售成本|销货成本|收[入益]成本|主营业务成本|销售及(?:提供)?服务成本|已售(?:货品|存货)成本'
      - 'umsatzkosten|herstell(?:ungs)?kosten(?: der .*| des umsatzes)?|kosten der umgesetzten leistungen|couts? des (?:ventes|(?:biens|produits)(?: et services)? vendus)'
    sections: ['costs? of (?:net )?(?:revenues?|sales|goods sold)', '营业成本']
    unless:
      - {row: '^costs? of (?:products|goods)', below: '^costs? of (?:services?|.* revenues?)'}
      - {row: '^costs? of services', above: '^costs? of', below: '^costs? of'}

  gross_profit:
    statement: income_statement
    patterns:
      - '营业毛[利损]+净额'
      - '(?:total )?gross (?:profit|margin|loss|income)(?: (?:profit|loss))?|(?:营业)?毛[利损]润?(?:毛?损)?'
      - 'brutto(?:ergebnis|gewinn)(?: vom umsatz)?|marge brute'

  operating_income:
    statement: income_statement
    patterns:
      - '(?:total |group |net )?operating(?: (?:profit|loss)){1,2}'
      - '(?:total |group |net |consolidated )?operating(?: (?:income|profit|earnings|loss|result)){1,2}(?: ebit| for the (?:year|period)| from continuing operations)?'
      - '(?:total |net )?(?:(?:income|profit|earnings|loss|results?) ){1,2}from (?:operations|operating activities)'
      - '(?:营业|经营|营运)(?:业务|活动)?(?:所得)?净?(?:利润|利益|溢利|盈利|亏损|损失|损益|利|损){1,2}'
      - 'betriebsergebnis|(?:operatives|betriebliches) ergebnis|ergebnis (?:der|aus) betrieblichen? ?r? tatigkeit|resultat (?:operationnel|dexploitation)'
    unless:
      - {row: '^(?:total|net) operating income$', before: '^(?:total )?(?:operating|other operating|staff|personnel|employ\w+|administrative) (?:expenses|costs)'}
      - {row: 'operating income$', below: '^(?:total )?operating (?:expenses|costs)|^(?:staff|personnel|employee) '}

  income_before_tax:
    statement: income_statement
    patterns:
      - '(?:total |consolidated |net )?(?:(?:income|profit|earnings|loss|results?) ){1,2}(?:for the (?:year|period) |on ordinary activities |from (?:continuing )?operations |from ordinary activities )?before (?:(?:the|provision|benefit|expense|credit|for|from|of|and|federal) )*(?:(?:corporate )?income (?:and [a-z ]+ )?)?tax(?:es|ation)?(?: .*)?'
      - '(?:(?:income|profit|earnings|loss) ){1,2}(?:from continuing operations )?before .* and (?:provision for )?(?:income )?tax(?:es|ation)?'
      - 'pre ?tax(?: (?:income|profit|earnings|loss)){1,2}(?: from continuing operations)?'
      - '(?:利润|亏损)总额|利润亏损总额|(?:.{0,10}(?:经营业务|营业单位)之?的?)?(?:本期|年内)?(?:扣?除)?(?:所得)?税项?前之?的?净?(?:利润|利益|溢利|盈利|亏损|损失|损益|利|损|净损){1,2}'
      - '(?:konzern|perioden|jahres)?(?:ergebnis|gewinn|verlust)(?: verlust)?(?: aus fortgefuhrten \w+)? vor (?:ertrags?)?steuern(?: vom einkommen.*| aus fortgefuhrten .*| ebt)?|resultat(?: net| consolide)? avant impots?(?: sur le.*| et .*| des .*)?'
    exclude:
      - 'before (?:.* )?(?:(?<!controlling |minority |share of |equity )interest|financ\w+|depreciation|amorti[sz]ation|exceptional)|tax(?:es)? (?:and )?(?:depreciation|amorti|interest|financ|exceptional)|steuern und zinsen|impots? et (?:interets|frais)|per share|discontinued operations before|from discontinued'
    pick: last

  income_tax:
    statement: income_statement
    patterns:
      - 'total (?:provision for )?(?:income )?tax(?:es|ation)?(?: (?:expenses?|benefit|provision|credit|charge))*|所得税费用合计'
      - '(?:(?:provision|benefit|expense|credit|recovery|for|from|of|and|applicable|federal|state|corporate) )*(?:income (?:and [a-z]+ )?)?tax(?:es|ation)?(?: (?:expenses?|benefits?|provision|credit|charge|recovery|income|net))*(?: (?:on|for|from|attributable to|relating to)(?: (?:the|on|for|income|earnings|profit|loss|year|period|ordinary|continuing|activities|operations))+)?'
      - '(?:所得税|利得税|税项)(?:费用|开支|支出|利益|收益|抵免)*'
      - 'ertrags?steuer(?:n|aufwand|aufwendungen)|steuern vom einkommen und (?:vom )?ertrag|(?:charges? (?:nette )?d)?impots?(?: sur (?:les? (?:resultats?|benefices?|societes)))?'
    sections: ['(?:income )?tax(?:es|ation)?(?: (?:expenses?|provision|benefit|recovery))*|provision for income taxes', '所得税(?:费用|开支)?']
    unless:
      - {before: &pre_tax '^(?:net )?(?:income|earnings|profit|loss) (?!.*(?:comprehensive|discontinued)).*before .*tax'}
      - {row: '^tax', below: '^(?:income|earnings|profit|loss) .*before .*tax|^operating (?:income|profit)|^total operating exp'}
      - {row: '^(?:federal|state) (?!and)', above: 'federal|state', below: 'federal|state'}

  net_income:
    statement: income_statement
    patterns:
      - '(?:consolidated )?(?:net )?(?:(?:income|earnings|profit|loss) ){1,2}(?:for the (?:year|period) )?(?:including|before) .*(?:non ?controlling|minority).*'
      - '(?:consolidated|total) (?:net(?: (?:income|earnings|profit|loss)){1,2}|profit|(?:profit|loss) for the (?:year|period))|profit of consolidated and affiliated companies'
      - '(?:net )?(?:(?:profit|loss|gain|income|earnings|result) ){1,2}(?:after (?:income )?tax(?:es|ation)?(?: expense| benefit)* )?for the (?:financial |fiscal |half )?(?:year|period|quarter|\d+ weeks)(?: after (?:income )?tax(?:ation)?)?'
      - 'net(?: (?:income|earnings|profit|loss|result)){1,2}|净利润|净亏损|净利润亏损'
      - '(?:本期|本年度?|年内|年度|期内|期间)之?(?:税后)?净?(?:利润|溢利|盈利|亏损|损失|损益|利|损|净损){1,2}'
      - '(?:net )?(?:(?:profit|loss|income|earnings) ){1,2}after (?:income )?tax(?:es|ation)?(?: expense| benefit)*|profit|profit loss|除?税后净?(?:利润|溢利|盈利|亏损|利)'
      - '(?:net )?(?:(?:profit|loss|income|earnings) ){1,2}(?:for the (?:year|period) )?and (?:total |net )?comprehensive(?: (?:income|loss|expense|profit)){1,2}(?: for the (?:year|period))?|(?:年内|年度|期内)(?:溢利|亏损|利润)及.*全面.*'
      - '(?:net )?(?:(?:income|earnings|profit|loss) ){1,2}(?:after (?:income )?tax(?: expense| benefit)* )?(?:for the (?:financial )?(?:year|period) )?attributable to .*'
      - '(?:net )?(?:(?:increase|decrease) ){1,2}in net assets (?:(?:resulting )?from operations|attributable to holders of(?!.* before ).*)'
      - '(?:konzern ?)?(?:jahres|perioden)?(?:(?:uberschuss|fehlbetrag) ?){1,2}|konzern ?(?:jahres|perioden)?(?:ergebnis|gewinn|verlust)|(?:jahres|perioden)ergebnis|reingewinn'
      - '(?:konzern)?(?:ergebnis|gewinn|verlust) nach (?:ertrags?)?steuern'
      - '(?:resultat|benefice) net (?:consolide|total|de lensemble(?: consolide)?|avant .*minoritaires)(?: de l\w+(?: periode)?)?'
      - '(?:resultat|benefice|perte) (?:net(?:te)?|(?:net )?de l(?:exercice|a periode))'
    exclude:
      - 'per (?:common |ordinary |basic |diluted )?share|before (?:.* )?tax|attributable to (?:the )?(?:redeemable )?(?:non ?controlling|minority|participating|preferred)(?<!including.*)'
    unless:
      - {row: '^net income(?: loss)?$', before: *pre_tax}  # a bank's or a fund's top line
      - {row: '^net income(?: loss)?$', before: '^total (?:operating )?expenses$'}
      - {row: 'after (?:income )?tax|nach \w*steuern', below: '^(?!of which|davon).*(?:discontinued|nicht fortgef|aufgegeben|sonstige steuern)'}
      - {row: '^(?!.*(?:including|before))', above: '^(?!.*(?:including|before|avant)).*(?:(?:non ?controlling|minority) interest|nicht beherrschend|minderheit|anderer gesellschafter|minoritaires|pas le controle)'}
      - {row: '^(?!.*including).*attributable', below: 'non ?controlling|minority'}

  discontinued_operations:
    statement: income_statement
    patterns:
      - '(?:(?:net|total|income|profit|earnings|loss|gain|result|after tax|for the year|for the period) )+(?:from|on) discontinued operations?(?: (?:net of|after) .*tax.*| net)?'
      - 'discontinued operations (?:net of|after) .*tax.*|终止经营净利润|停业单位(?:损益|利益|损失)'
      - 'ergebnis .*(?:nicht fortgefuhrte|aufgegebene).*|resultat .*activites (?:abandonnees|cedees|arretees).*'
    exclude: ['per share|attributable']

  net_income_to_owners:
    statement: income_statement
    under:
      - heading: '(?:(?:net )?(?:income|earnings|profit|loss).* )?attributable to|以下人士应占|.*(?:利|损|损益|利润)归属于?'
        row: '(?:the )?(?:owners|equity ?holders|(?:stock|share)holders|members) of .*|[母本]公司(?:业主|拥有人|股东|权益持有人)'
    patterns:
      - '(?:net )?(?:(?:income|earnings|profit|loss) ){1,2}(?:after (?:income )?tax(?: expense| benefit)* )?(?:for the (?:financial )?(?:year|period) )?attributable to .*'
      - '归属于(?:母公司|上市公司|本公司|本行)(?:普通股)?(?:股东|所有者)的净(?:利润|亏损)+'
      - 'net(?: (?:income|earnings|profit|loss)){1,2}|(?:(?:profit|loss) ){1,2}for the (?:financial )?(?:year|period)'
    exclude: ['non ?controlling|minority|participating|preferred|per (?:[a-z]+ )?share|(?:dis)?continu|comprehensive']
    unless:
      - {row: '^(?!.*(?:attributable|owners|holders|members|公司|本行))', below: 'non ?controlling|minority|attributable|(?:stock|share|equity)?(?:owners|holders)|members'}

  eps_basic:
    statement: income_statement
    per_share: true
    under:
      - {heading: &per_share '.*\bper (?:[a-z]+ ){0,2}share.*|每股.*|.*(?:je aktie|par action).*', row: 'basic(?! .*share).*|基本.*|unverwassert.*|de base'}
      - {heading: 'basic(?: .*)?|.*per .*share.* basic', row: &total '(?:total|net|earnings|income|loss) .*per .*share|(?:total|net (?:income|earnings|loss))(?: .*)?'}
    patterns:
      - '(?:total )?basic .*(?:per (?:[a-z]+ ){0,2}share|eps).*|(?:net|earnings|income|loss|profit) .*per (?:[a-z]+ ){0,2}share.* basic.*|基本(?:及[摊稀]\w)?每股.*|每股.*基本.*'
      - 'unverwassertes ergebnis je aktie.*|ergebnis je aktie.* unverwassert.*|resultat (?!.*dilue).*par action(?!.*dilue).*'
    exclude: &not_eps ['(?<!continuing and )discontinued|停业|终止经营|weighted|average|number of|shares (?:used|outstanding)|dividend']
    unless: &continuing_only
      - {row: &continuing 'continuing(?! and)|继续营业|持续经营|fortgefuhrt|poursuivies', anywhere: &discontinued '(?<!continuing and )discontinued|停业|终止经营|nicht fortgefuhrt|abandonnees'}
      - {heading: *continuing, row: '^(?!total|net (?:income|earnings|loss)(?!.*continuing))', anywhere: *discontinued}
      - {heading: *discontinued, row: '^(?!total|net (?:income|earnings|loss))'}

  eps_diluted:
    statement: income_statement
    per_share: true
    under:
      - {heading: *per_share, row: '(?:basic and )?(?:fully )?diluted(?! .*share).*|(?:基本及)?(?:稀释|摊薄).*|verwassert.*|dilue'}
      - {heading: '(?:basic and )?diluted(?: .*)?|.*per .*share.* diluted', row: *total}
    patterns:
      - '(?:total |basic and )?diluted .*(?:per (?:[a-z]+ ){0,2}share|eps).*|(?:net|earnings|income|loss|profit) .*per (?:[a-z]+ ){0,2}share.* dilut.*|(?:基本及)?(?:稀释|摊薄)每股.*|每股.*(?:稀释|摊薄).*'
      - 'verwassertes ergebnis je aktie.*|ergebnis je aktie.* verwassert.*|resultat .*(?:dilue.*par action|par action.* dilue).*'
    exclude: *not_eps
    unless: *continuing_only

  cash_and_equivalents:
    statement: balance_sheet
    patterns:
      - 'total cash and (?:cash )?equivalents'
      - 'cash and (?:cash )?equivalents?(?: (?:including|includes|at) .*| net| unrestricted)?|货币资金|现金[及和与](?:现金等[价值同](?:物|项目)?|约当现金|等同现金(?:项目)?)'
      - 'cash|cash (?:at banks? )?and (?:cash )?(?:in|on) hand|cash (?:(?:in|on) hand and )?(?:at|in) banks?|cash and (?:bank(?: balances| deposits)?|short term deposits|deposits|cash items|temporary cash investments)|bank (?:balances|deposits) and cash|liquid funds'
      - '(?:银行(?:结余|存款|结存)[及和](?:手头|库存)?现金|现金[及和]银行(?:结余|存款|结存))'
      - 'zahlungsmittel(?: und (?:zahlungsmittel ?)?aquivalente)?|(?:flussige|liquide) mittel|kassenbestand.* guthaben bei kreditinstituten.*|tresorerie et equivalents(?: de tresorerie)?|disponibilites'

  total_current_assets:
    statement: balance_sheet
    patterns:
      - 'total (?:of )?current assets|current assets total|流动资产(?:合计|总[计额值])|总流动资产'
      - 'current assets|流动资产'
      - '(?:summe (?:der )?|total (?:des |de l)?)?(?:kurzfristigen? vermogenswerte|umlaufvermogen|kurzfristiges vermogen|actifs? (?:courants?|circulant))(?: gesamt)?'
    sections: ['current assets|assets current', '流动资产', 'kurzfristigen? vermogenswerte|umlaufvermogen|kurzfristiges vermogen|actifs? (?:courants?|circulant)']
    pick: last

  total_non_current_assets:
    statement: balance_sheet
    patterns:
      - 'total non ?current assets|非流动资产(?:合计|总[计额值])|总非流动资产'
      - '(?:summe (?:der )?|total (?:des |de l)?)?(?:langfristigen? vermogenswerte|langfristiges vermogen|actifs? non courants?)(?: gesamt)?'
    sections: ['non ?current assets|assets non ?current', '非流动资产', 'langfristigen? vermogenswerte|langfristiges vermogen|actifs? non courants?']

  total_assets:
    statement: balance_sheet
    patterns:
      - 'total (?:consolidated )?assets|assets total|资产(?:总[计额值]|合计)|总资产'
      - 'assets'
      - '(?:summe (?:der )?|total )?(?:aktiva|aktiven|vermogenswerte)(?: gesamt)?|bilanzsumme|gesamtvermogen|total (?:de l|des |general )?actifs?'
    sections: ['assets', '资产']

  total_current_liabilities:
    statement: balance_sheet
    patterns:
      - 'total (?:of )?current liabilities(?: and provisions)?|current liabilities total|流动负债(?:合计|总[计额值])|总流动负债'
      - 'current liabilities|creditors amounts falling due within one year|流动负债'
      - '(?:summe (?:der )?|total (?:des |de l)?)?(?:kurzfristige[ns]? (?:schulden|verbindlichkeiten|fremdkapital|ruckstellungen und verbindlichkeiten)|(?:passifs?|dettes) courante?s?)(?: gesamt)?'
    sections: ['current liabilities|liabilities current', '流动负债', 'kurzfristige[ns]? (?:schulden|verbindlichkeiten|fremdkapital|ruckstellungen und verbindlichkeiten)|(?:passifs?|dettes) courante?s?']
    pick: last

  total_non_current_liabilities:
    statement: balance_sheet
    patterns:
      - 'total non ?current liabilities|非流动负债(?:合计|总[计额值])|总非流动负债'
      - '(?:summe (?:der )?|total (?:des |de l)?)?(?:langfristige[ns]? (?:schulden|fremdkapital|ruckstellungen und verbindlichkeiten)|(?:passifs?|dettes) non courante?s?)(?: gesamt)?'
    sections: ['non ?current liabilities|liabilities non ?current', '非流动负债', 'langfristige[ns]? (?:schulden|fremdkapital|ruckstellungen und verbindlichkeiten)|(?:passifs?|dettes) non courante?s?']

  total_liabilities:
    statement: balance_sheet
    patterns:
      - 'total (?:consolidated )?liabilities|liabilities total|负债(?:总[计额值]|合计)|总负债'
      - 'liabilities'
      - '(?:summe (?:der )?|total )(?:schulden|fremdkapital)|(?:schulden|fremdkapital)(?: gesamt)?|total (?:du |des )?passifs?'
    sections: ['liabilities', '负债']
    unless:
      - {row: passif, last: true}  # In France, the whole side, with the equity

  temporary_equity:
    statement: balance_sheet
    patterns:
      - 'total (?:temporary|mezzanine) equity'
      - '(?:temporary|mezzanine) equity|redeemable (?:non ?controlling )?interests?(?: in .*)?|redeemable convertible preferred (?:stock|shares).*'

  total_equity:
    statement: balance_sheet
    patterns:
      - 'total (?:group )?(?:equity|deficit)(?: (?:equity|deficit|deficiency))?|equity total|total equity and reserves|(?:total )?.*equity and (?:non ?controlling|minority) interests?|(?:total )?.*equity including .*(?:non ?controlling|minority).*'
      - '(?:所有者|股东)?(?:权益|亏绌)(?:或?股东权益|亏绌)?(?:合计|总[计额值])|总(?:权益|亏绌)'
      - 'total (?:common )?(?:stock|share)(?:holders?|owners?)(?: (?:equity|deficit|deficiency|investment|funds)){1,2}|total (?:partners|members|owners|unitholders) (?:equity|capital)'
      - 'total (?:[a-z]+ ){1,5}(?:stock|share)(?:holders?|owners?)(?: (?:equity|deficit)){1,2}|(?:total )?equity attributable to .*|total capital and reserves'
      - '(?:equity )?(?:stock|share)holders (?:equity|funds)|equity'
      - '(?:total )?net (?:assets|liabilities)(?: assets| liabilities)?|资产净值|净资产'
      - 'net assets attributable to (?:holders|unitholders|shareholders|partners)(?!.* per ).*'
      - '(?:summe (?:des )?|total |gesamtes )?(?:konzern)?eigenkapitals?(?: gesamt)?|(?:total (?:des )?)?capitaux propres(?: consolides| totaux| de lensemble.*)?'
    sections: ['(?:(?:stock|share)(?:holders?|owners?) )?equity(?: deficit)?|capital and reserves', '(?:所有者|股东)?权益|资本及储备', 'eigenkapital|capitaux propres']
    exclude: ['(?<!net |net assets )liabilities|(?:non ?controlling|minority|(?<!holders of )redeemable|mezzanine)(?<!(?:including|equity and).*)']
    unless:
      - {row: '(?:stock|share)?(?:holder|owner)|attributable|capital|^capitaux propres$', below: '^(?!.*(?:redeemable|liabilities)).*(?:non ?controlling|minority|minoritaires|pas le controle)'}
    pick: last

  total_liabilities_and_equity:
    statement: balance_sheet
    patterns:
      - 'total liabilities(?: [a-z]+){0,10} (?:equity|deficit|investment)(?: deficit)?|total (?:[a-z]+ )?(?:equity|capitalization) and liabilities'
      - '负债[和及与](?:所有者|股东)?权益(?:总[计额]|合计)|(?:股东)?权益[和及与]负债(?:总[计额]|合计)|总权益及负债'
      - '(?:summe (?:der )?|total )?(?:passiva|passiven|eigenkapital und schulden)(?: gesamt)?|gesamtkapital|total (?:des |du )?(?:capitaux propres et (?:des |du )?passifs?|passifs? et (?:des )?capitaux propres)'
      - 'total (?:du |des )?passifs?'
    sections: ['liabilities and (?:[a-z]+ )?equity|equity and liabilities']

  operating_cash_flow:
    statement: cash_flow
    patterns:
      - '(?:total )?net (?:(?:cash|cashflows?|flows?|inflows?|outflows?|provided|generated|used|utili[sz]ed|absorbed|consumed|required|applied|received|arising|relat(?:ing|ed)|increase|decrease|in|by|for|from|to|of|and|or|equivalents) )+operating activit(?:ies|y)(?: [a-c])?'
      - '(?:经营|营业|营运)(?:活动|业务)[产生所得用使动耗之的净现金流量入出额]*净[产生所得用之的现金流量入出额]*|(?:来自|用于)+经营(?:活动|业务)[之的]?(?:现金(?:流量)?净额|净现金(?:流量)?)'
      - '(?:total )?(?:(?:cash|cashflows?|flows?|inflows?|outflows?|provided|generated|used|utili[sz]ed|absorbed|applied|in|by|for|from|to|net) )+operating activit(?:ies|y)(?: net| total)?|total operating activities'
      - '(?:net |total )?(?:operating cash ?flows?|cash (?:(?:flows?|provided|generated|used|in|by|for|from) )+operations)'
      - '(?:netto ?)?(?:(?:cash ?flows?|(?:zahlungs|finanz)?mittel\w*|geldfluss|zu|abfluss|zufluss|und) )+(?:aus|fur) (?:der |die )?(?:(?:laufende|betriebliche|operative)[nr] )?(?:geschafts|betriebs)?tatigkeit|operativer cash ?flow'
      - '(?:total des )?(?:flux|tresorerie|variation) (?:(?:de|la|nets?|nette|tresorerie|provenant|generee?s?|liee?s?|affectee?s?|utilisee?s?|issus|par|aux?|a|des|les|dans|activites|operations) )*(?:lactivite(?: operationnelle)?|operationnel(?:le)?s?|[dl]exploitation)'
    sections: ['(?:cash ?flows? (?:[a-z]+ ){0,4})?operating activities', '(?:经营|营业)活动(?:产生的|之|的)?(?:现金流量)?']
    unless:
      - {row: '^(?!total)', below: '^net cash .*discontinued operating'}
      - {row: 'operations$', below: '(?:tax(?:es)?|interest) (?:paid|received|refund)|(?:paid|payment).* tax'}
    pick: last

  investing_cash_flow:
    statement: cash_flow
    patterns:
      - '(?:total )?(?:(?:net|cash|cashflows?|flows?|inflows?|outflows?|provided|generated|used|utili[sz]ed|absorbed|consumed|required|applied|received|arising|relat(?:ing|ed)|increase|decrease|in|by|for|from|to|of|and|or|equivalents) )+invest(?:ing|ment)(?: activit(?:ies|y))?(?: [a-c]| net| total)?'
      - '投资(?:活动|业务)[产生所得用使动耗之的净现金流量入出额]*净[产生所得用之的现金流量入出额]*|(?:来自|用于)+投资(?:活动|业务)[之的]?(?:现金(?:流量)?净额|净现金(?:流量)?)'
      - 'total investing activities|(?:net |total )?investing cash ?flows?'
      - '(?:netto ?)?(?:(?:cash ?flows?|(?:zahlungs|finanz)?mittel\w*|geldfluss|zu|abfluss|zufluss|und) )+(?:aus|fur) (?:der |die )?investitionstatigkeit(?:en)?'
      - '(?:total des )?(?:flux|tresorerie|variation) (?:(?:de|la|nets?|nette|tresorerie|provenant|generee?s?|liee?s?|affectee?s?|utilisee?s?|issus|par|aux?|a|des|les|dans|activites|operations) )*[dl]?investissements?'
    exclude: ['investment$']
    sections: ['(?:cash ?flows? (?:[a-z]+ ){0,4})?investing activities', '投资活动(?:产生的|之|的)?(?:现金流量)?']
    pick: last
    unless:
      - {row: '^(?!total)', below: '^net cash .*discontinued investing'}

  financing_cash_flow:
    statement: cash_flow
    patterns:
      - '(?:total )?(?:(?:net|cash|cashflows?|flows?|inflows?|outflows?|provided|generated|used|utili[sz]ed|absorbed|consumed|required|applied|received|arising|relat(?:ing|ed)|increase|decrease|in|by|for|from|to|of|and|or|equivalents) )+financ(?:ing|e(?= act))(?: activit(?:ies|y))?(?: [a-c]| net| total)?'
      - '(?:[筹融]资|理财)(?:活动|业务)[产生所得用使动耗之的净现金流量入出额]*净[产生所得用之的现金流量入出额]*|(?:来自|用于)+[筹融]资(?:活动|业务)[之的]?(?:现金(?:流量)?净额|净现金(?:流量)?)'
      - 'total financing activities|(?:net |total )?financing cash ?flows?'
      - '(?:netto ?)?(?:(?:cash ?flows?|(?:zahlungs|finanz)?mittel\w*|geldfluss|zu|abfluss|zufluss|und) )+(?:aus|fur) (?:der |die )?finanzierungstatigkeit(?:en)?'
      - '(?:total des )?(?:flux|tresorerie|variation) (?:(?:de|la|nets?|nette|tresorerie|provenant|generee?s?|liee?s?|affectee?s?|utilisee?s?|issus|par|aux?|a|des|les|dans|activites|operations) )*(?:le )?financements?'
    sections: ['(?:cash ?flows? (?:[a-z]+ ){0,4})?financing activities', '[筹融]资活动(?:产生的|之|的)?(?:现金流量)?']
    pick: last
    unless:
      - {row: '^(?!total)', below: '^net cash .*discontinued financing'}

  fx_effect_on_cash:
    statement: cash_flow
    patterns:
      - '(?:net )?(?:effects?|impact) of .*(?:exchange|currency).*|(?:net )?(?:foreign )?(?:exchange|currency|translation) .* (?:on|in) cash.*'
      - '(?:外币)?汇率(?:变动|波动)[对之的].*影响数?(?:净额)?'
      - '(?:einfluss|auswirkung|effekt)\w* .*wechselkurs.*|wechselkursbedingte .*|(?:incidence|effets?) .*(?:change|devises).*'
    pick: last

  net_change_in_cash:
    statement: cash_flow
    patterns:
      - '(?:total )?(?:net )?(?:(?:increase|decrease|change|movement) ){1,2}in cash(?: (?:and|cash|equivalents?|restricted|held|including|during|for|the|year|period))*'
      - '(?:本期|本年度?)?现金[及和](?:现金等[价值]物|约当现金)之?(?:净|增加|减少|变动|额|数)+'
      - '(?:netto ?|zahlungswirksame )?veranderung(?:en)? de[rs] (?:zahlungsmittel|finanzmittel|flussigen mittel|liquiden mittel)\w*(?: und \w+)?|variation (?:nette )?de (?:la )?tresorerie(?: nette| et .*)?'
