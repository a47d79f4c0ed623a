# How column headings name their period. Of patterns that match at one place, the first stands.

years:
  - pattern: '(?<![\d.,/-])(?:fy ?)?20\d\d ?[/–-] ?(?:20)?(?P<year>1[3-9]|[2-9]\d)(?![\d/.–-]|月)'  # 2022/23 ends in 2023
    add: 2000
  - pattern: '(?<![\d,]|\d\.(?=\d{4}\d))(?P<year>(?:19|20)\d\d)(?!\d{2}|[,.]\d{3})'
  - pattern: '(?P<year>[二一][〇零o九][〇零o一二三四五六七八九]{2})年'
  - pattern: '(?<![\d.])(?P<year>1[0-4]\d|[89]\d)(?:年|(?=[./]\d\d?[./]\d))'  # Minguo
    add: 1911
  - pattern: '(?<![〇零一二三四五六七八九])(?P<year>一[〇零o一二三][〇零o一二三四五六七八九]|一百(?:零?[一二三四五六七八九十]{1,3})?|[八九]十[一二三四五六七八九]?)年'
    add: 1911
  - pattern: '(?:\bfy ?[''’]?|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-''’]|\b\d\d? (?:mar|jun|sep|dec)[a-z]* |(?<![\d./-])\d\d?[./]\d\d?[./])(?P<year>[0-4]\d)(?![\d,])'
    add: 2000

dates:
  - '\b(?P<month>(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b(?:,? \d{4}\b)?'
  - '\b(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?[ -]?(?P<month>(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|fev|avr|mai|jui|aou|okt|dez)[a-z]*)\b(?:,? \d{4}\b)?'
  - '(?:[\d〇零一二三四五六七八九]{2,4}年|至)?(?P<month>\d\d?|十?[一二三四五六七八九十])月(?P<day>\d\d?|[一二三四五六七八九十]{1,3})日'
  - '(?<!\d)\d{3,4}[ ./-](?P<month>\d\d?)[./-](?P<day>\d\d?)(?!\d)'
  - '\b(?P<day>\d\d?)[./-](?P<month>\d\d?)[./-]\d{2,4}\b'
  - '(?<![\d.])(?P<day>3[01])\.(?P<month>\d\d?)\.(?!\d)'

months: [jan, feb fev, mar, apr avr, may mai, jun juin, jul juil, aug aou, sep, oct okt, nov, dec dez]
numerals: {〇: 0, 零: 0, 一: 1, 二: 2, 三: 3, 四: 4, 五: 5, 六: 6, 七: 7, 八: 8, 九: 9, 十: 10, 百: 100}

current:
  - '\b(?:berichtsjahr|geschaftsjahr|exercice n)$'
  - '\b(?:current|this) (?:reporting |financial )?(?:year|period)\b'
  - '年初[至到]报告期末?|本报告期末?|本[期年](?:期?末|度)?|期末|(?<![\d一二三四五六七八九〇零])年末'
prior:
  - '\bvorjahr\b|\bexercice (?:precedent|n ?- ?1)\b'
  - '\b(?:prior|previous|last|preceding) (?:reporting |financial )?(?:year|period)\b'
  - '[上去]年(?:年初[至到]报告期末?|同期|[年期度]?末|度)?|上[一]?期(?:期?末)?|期初|(?<![\d一二三四五六七八九〇零])年初(?![至到])'

lengths:
  "3":
    - '\b(?:three|3)[ -]months?\b|\bquart(?:er|al)|\btrimestre|\b(?:drei monate|(?:3|trois) mois)|\bq[1-4]\b|\b[1-4]q|\b(?:1[2-4]|twelve|thirteen|fourteen) weeks'
    - '三个月|第[一二三四1-4]季|(?<!\d)(?:1月?[-—–~至]3|4月?[-—–~至]6|7月?[-—–~至]9|10月?[-—–~至]12)月|(?<![至到])本报告期(?!末)'
    - '(?:(?<![\d十])[47四七]|10|十)月[1一]日|(?<![\d十])[1一]月[1一]日至[3三]月'
    - '\b(?:jan\w*\W+mar|apr\w*\W+jun|jul\w*\W+sep|o[ck]t\w*\W+de[cz])|\b0?1\.(?:0?[47]|10)\.[\d ]*(?:[–-]|bis)|\b0?1\.0?1\.[\d ]*(?:[–-]|bis) ?31\.0?3\.'
  "6":
    - '\bhalbjahr|\bsemestre|\b(?:sechs monate|(?:6|six) mois)|\b(?:first|1st) half|\b(?:[12]h|hy|6m) ?\d|\btwo (?:fiscal )?quarters|\bjan\w*\W+jun|\b0?1\.0?1\.[\d ]*(?:[–-]|bis) ?30\.0?6\.'
    - '\b(?:six|6)[ -]months?\b|\bhalf[ -]year|\bh[12]\b|\b(?:2[4-7]|twenty.six) weeks'
    - '六个月|半年|(?<!\d)1月?[-—–~至]6月|(?<![\d十])[1一]月[1一]日至[6六]月'
  "9":
    - '\b(?:nine|9)[ -]months?\b|\b9m\b|\b(?:3[6-9]|40|thirty.nine) weeks'
    - '\bq1 ?[–-] ?q?3\b|\bthree (?:fiscal )?quarters|\b(?:neun monate|(?:9|neuf) mois)|\bjan\w*\W+sep|\b0?1\.0?1\.[\d ]*(?:[–-]|bis) ?30\.0?9\.'
    - '九个月|前三季|(?<!\d)1月?[-—–~至]9月|(?<![\d十])[1一]月[1一]日至[9九]月|年初[至到]报告期末'
  "12":
    - '(?<!half[ -])\byears? end|\b(?:twelve|12)[ -]months\b|\bfull[ -]year|\b(?:5[23]|fifty.t\w+)[ -]weeks?|\bexercices? clos|\b12 mois|\bjan\w*\W+de[cz]|(?<!半)年度|(?<!\d)1[-—–~]12月'

report:
  - '\b(?:annual|interim|quarterly) report\b|\byear ended\b|\bgeschaftsbericht|\brapport (?:financier )?annuel|(?:年度|季度|中期)(?:财务)?报[告表]|年报|^\d{4}年'
