# How column headings name their period. Of patterns that match at one place, the first stands.

words:
  month: [jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec, fev, avr, mai, jui, aou, okt, dez]
  数字: ['[一二三四五六七八九]']
  bis: ['[\d ]*(?:[–-]|bis) ?']
  至: ['月?[-—–~至]']
  月: [月, '(?=/(?:20)?\d\d\b)']  # or as in 1-6/2024
  元旦至: ['(?<![\d十])[1一]月[1一]日至']

years:
  - name: A year that spans two is the one in which it ends
    pattern: '(?<![\d.,/-])(?:fy ?)?20\d\d ?[/–-] ?(?:20)?(?P<year>1[3-9]|[2-9]\d)(?![\d/.–-]|月)'
    matches: [2022/23, FY 2022-2023]
    add: 2000
  - name: Four digits that are no part of an amount
    pattern: '(?<![\d,]|\d\.(?=\d{4}\d))(?P<year>(?:19|20)\d\d)(?!\d{2}|[,.]\d{3})'
    matches: [31.12.2024]
  - pattern: '(?P<year>[二一][〇零o九][〇零o一二三四五六七八九]{2})年'
  - name: 民国纪年
    pattern: '(?<![\d.])(?P<year>1[0-4]\d|[89]\d)(?:年|(?=[./]\d\d?[./]\d))'
    matches: [113年3月31日, 113.3.31]
    add: 1911
  - name: 用汉字写的民国纪年
    pattern: '(?<![〇零]|<数字>)(?P<year>一[〇零o一二三](?:[〇零o]|<数字>)|一百(?:零?[一二三四五六七八九十]{1,3})?|[八九]十<数字>?)年'
    matches: [民國一一三年]
    add: 1911
  - name: 民国纪年，开头的“一”被 OCR 漏掉
    pattern: '(?<![\d〇零十百第]|<数字>)一?(?P<year><数字>)年(?=(?:<数字>|十){1,2}月|度)'
    matches: [一三年十二月三十一日, 四年一月一日]
    last_digit: true
    add: 1911
  - name: Two digits after FY, a month or a date
    pattern: '(?:\bfy ?[''’]?|\b<month>[a-z]*[-''’]|\b\d\d? <month>[a-z]* |(?<![\d./-])\d\d?[./]\d\d?[./])(?P<year>[0-4]\d)(?![\d,]| ?<month>)'
    matches: [FY24, Jun-24, 30 June 24, 30/06/24]
    misses: [31 December 31 December]
    add: 2000

dates:
  - name: The month first
    pattern: '\b(?P<month><month>[a-z]*)\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b(?:,? \d{4}\b)?'
    matches: ['Dec. 31, 2024']
  - name: The day first
    pattern: '\b(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?[ -]?(?P<month><month>[a-z]*)\b(?:,? \d{4}\b)?'
    matches: [31st March 2024, 31. Dezember 2024]
  - name: 年月日。OCR 可能漏掉“日”前的“1”或“一”
    pattern: '(?:(?:[\d〇零]|<数字>){2,4}年|至)?(?P<month>\d\d?|十?(?:<数字>|十))月(?P<day>\d\d?|(?:<数字>|十){0,3})日'
    matches: [2024年12月31日, 三月三十一日]
  - '(?<!\d)\d{3,4}[ ./-](?P<month>\d\d?)[./-](?P<day>\d\d?)(?![\d/])'
  - '\b(?P<day>\d\d?)(?P<mark>[./-])(?P<month>\d\d?)(?P=mark)\d{2,4}\b'
  - '(?<![\d.])(?P<day>3[01])\.(?P<month>\d\d?)\.(?!\d)'

months: [jan, feb fev, mar, apr avr, may mai, jun juin, jul juil, aug aou, sep, oct okt, nov, dec dez]
numerals: {〇: 0, 零: 0, 一: 1, 二: 2, 三: 3, 四: 4, 五: 5, 六: 6, 七: 7, 八: 8, 九: 9, 十: 10, 百: 100}

current:
  - '\b(?:berichtsjahr|geschaftsjahr|exercice n)$'
  - '\b(?:current|this) (?:reporting |financial )?(?:year|period)\b'
  - '年初[至到]报告期末?|本报告期末?|本[期年](?:期?末|度)?|期末'
  - '(?<![\d〇零]|<数字>)年末'
prior:
  - '\bvorjahr\b|\bexercice (?:precedent|n ?- ?1)\b'
  - '\b(?:prior|previous|last|preceding) (?:reporting |financial )?(?:year|period)\b'
  - '[上去]年(?:年初[至到]报告期末?|同期|[年期度]?末|度)?|上一?期(?:期?末)?|期初'
  - '(?<![\d〇零]|<数字>)年初(?![至到])'

lengths:
  "3":
    - '\b(?:three|3)[ -]months?\b|\bquart(?:er|al)|\bq[1-4]\b|\b[1-4]q'
    - '\b(?:1[2-4]|1[67]|twelve|thirteen|fourteen|sixteen)[ -]weeks?'
    - '\btrimestre|\b(?:drei monate|(?:3|trois) mois)'
    - '\b(?:jan\w*\W+mar|apr\w*\W+jun|jul\w*\W+sep|o[ck]t\w*\W+de[cz])'
    - '\b0?1\.(?:0?[47]|10)\.<bis>|\b0?1\.0?1\.<bis>31\.0?3\.'
    - '三个月|第[一二三四1-4]季|(?<![至到])本报告期(?!末)'
    - '(?<!\d)(?:1<至>3|4<至>6|7<至>9|10<至>12)<月>'
    - '(?:(?<![\d十])[47四七]|10|十)月[1一]日|<元旦至>[3三]月'
  "6":
    - '\b(?:six|6)[ -]months?\b|\bhalf[ -]year|\b(?:2[4-8]|twenty.(?:four|six))[ -]weeks?'
    - '\b(?:first|1st) half|\bh[12]\b|\b(?:[12]h|hy|6m) ?\d|\btwo (?:fiscal )?quarters'
    - '\bhalbjahr|\bsemestre|\b(?:sechs monate|(?:6|six) mois)'
    - '\bjan\w*\W+jun|\b0?1\.0?1\.<bis>30\.0?6\.'
    - '六个月|半年|(?<!\d)1<至>6<月>|<元旦至>[6六]月'
  "9":
    - '\b(?:nine|9)[ -]months?\b|\b9m\b|\b(?:3[6-9]|40|thirty.(?:six|nine)|forty)[ -]weeks?'
    - '\bq1 ?[–-] ?q?3\b|\bthree (?:fiscal )?quarters|\b(?:neun monate|(?:9|neuf) mois)'
    - '\bjan\w*\W+sep|\b0?1\.0?1\.<bis>30\.0?9\.'
    - '九个月|前三季|(?<!\d)1<至>9<月>|<元旦至>[9九]月|年初[至到]报告期末'
  "12":
    - '(?<!half[ -])\byears? end|\bfull[ -]year|\b(?:twelve|12)[ -]months?\b'
    - '\b(?:5[23]|fifty.t\w+)[ -]weeks?|\bfour (?:fiscal )?quarters|^fy ?\d+$'
    - '\bexercices? clos|\b12 mois|\bjan\w*\W+de[cz]|(?<!半)年度|(?<!\d)1<至>12<月>'

report:
  - '\b(?:annual|interim|quarterly) report\b|\byear ended\b'
  - '\bgeschaftsbericht|\brapport (?:financier )?annuel'
  - '(?:年度|季度|中期)(?:财务)?报[告表]|年报|^\d{4}年'
