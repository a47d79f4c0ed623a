# Unit phrases, looked for in a table's column headings and caption.

words:
  sign: ['[$£€¥₹]']
  code: [eur, usd, chf, sek, nok, dkk, gbp, rmb, hkd, pln, zar, aud, nzd, cad, sgd]

scales:
  "1":
    - '(?<![千万亿百])元|<sign>|\b(?:dollars|euros?|pounds|rupees|yen|yuan)\b'
  "1000":
    - '\b(?:thousands?|tausend|tsd|milliers)\b|千'
    - name: Three zeros that are no part of a number
      pattern: '(?<![\d,.])(?:[''’‘`]?000(?:[''’]?s)?(?![\d,])|1[,. ]000(?![\d,.]))'
      matches: ["$'000", (000s omitted), EUR x 1.000]
      misses: ['5,000 shares']
    - '\b[kt] ?<code>\b|\b<code> ?k\b|<sign> ?k\b|\b[kt]<sign>'
  "10000":
    - '(?<![百千])万(?=元|[美港欧日]元|\)|$)'
  "100000":
    - '\bla(?:kh|c)s?\b'
  "1000000":
    - '\bmillion(?:s|en)?\b|\b(?:mn|mio|mill|mln|mm)\b|百万'
    - '(?:<sign>|\b<code>|\brm) ?[''’]?(?:m|mil|mill|mn|mm)\b|\bm(?:<sign>|<code>\b)'
    - '(?<![\d,.])000,000(?![\d,])|(?<![a-z] )\brm$'
  "10000000":
    - '\bcrores?\b|(?:₹ ?|\brs\.? ?|\binr ?|\bin )cr\b'
  "100000000":
    - '(?<!十)亿'
  "1000000000":
    - '\b(?:billions?|milliard(?:s|en)|mrd|mds?(?= ?€))\b|(?:\b|<sign>)bn\b|十亿'

ignore:
  - name: What is excepted, up to where the unit of the amounts is given
    pattern: '\b(?:except|excluding)\b[^;)]*?(?=[;)]|$|, (?:all )?(?:dollars|amounts) (?:are \w+ )?in|(?<=^\(?except[^,]*), in )'
    matches: ['(In millions, except shares in thousands)']
  - name: The unit of shares alone
    pattern: '(?<!and |& |and number of )\b(?:number of )?shares?(?: amounts| data)?,? (?:are )?\(?in (?:thousands|millions)'
    matches: [Shares in thousands]
    misses: [Dollars and shares in thousands]
  - '\b(?:thousands|millions) of (?:common )?shares\b'
  - '除.{0,24}?外|[千万亿]股|元/股'
  - '\b(?:sauf|ausser|ausgenommen)\b[^;)]*'
  - name: An amount, which is not a year before a unit
    pattern: '(?!(?:19|20)\d\d )[\d.,]*[1-9][\d.,]* ?(?:thousand|million|billion|m\b|bn\b|[千万亿]元)'
    matches: [up by $4.2 million]
    misses: [2024 millions]

general:
  - '\b(?:all|tabular) (?:dollar )?(?:amounts|figures)\b'
  - '\b(?:amounts(?: are)?|presented|expressed|stated|reported) in\b'
  - '\b(?:(?:presentation|reporting) currency|rounded (?:off )?to the nearest)\b'
  - '\b(?:alle (?:betrage|angaben)|(?:exprimes|presentes) en)\b'
  - '报表的单位为|金额单位|金额以|均以.{0,10}(?:列示|为单位)'

currencies:
  USD: ['\bu(?:s ?\$|\.s\. ?\$|sd|(?:\.? ?s\.?|nited states) dollars?)|美[元金]']
  CNY: ['\b(?:rmb|cny|renminbi|yuan\b)|人民币']
  HKD: ['\bh(?:k ?\$|kd|ong kong dollars?)|港[币元]']
  TWD: ['\b(?:nt ?\$|twd|ntd|taiwan dollars?)|新台币']
  EUR: ['€|\b[mkt]?eur(?:os?|m|k)?\b|欧元']
  GBP: ['£|\b(?:gbp|sterling\b)|英镑']
  JPY: ['\b(?:yen\b|jpy)|日元']
  INR: ['₹|\b(?:inr|rs|rupees|crores?|lakhs?)\b']
  CHF: ['\b(?:[mkt]?chf|swiss francs?)']
  CAD: ['\bc(?:(?:a|dn)? ?\$|ad\b|anadian dollars?)']
  AUD: ['\ba(?:u?\$|ud\b|ustralian dollars?)']
  NZD: ['\bn(?:z ?\$|zd|ew zealand dollars?)']
  SGD: ['\bs(?:g?\$|gd|ingapore dollars?)']
  SEK: ['\b[mkt]?sek']
  NOK: ['\b[mkt]?nok(?!ia)']
  DKK: ['\b[mkt]?dkk']
  KRW: ['₩|\bk(?:rw|orean won)']
  BRL: ['\b(?:r\$|brl\b|reais\b)']
  MYR: ['\b(?:rm(?=[''’ ]?000| mil)|myr\b|ringgit)']
  ZAR: ['\b(?:zar|rand\b)']
  PLN: ['\b[kt]?pln']

shared_symbols:
  $: USD
  元: CNY

foreign:
  - '\b(?:canad(?:a|ian)|toronto|australian?|new zealand|singapore)\b'

in_prose: {million: 1000000, billion: 1000000000, m: 1000000, bn: 1000000000, Mio: 1000000, Mrd: 1000000000}

suffixes:
  万: 10000
  亿: 100000000
