# How labels and titles are cleaned and joined. Patterns see lower-case, half-width text,
# with the characters at the foot of this file replaced.

words:
  数字: ['[一二三四五六七八九十]']
  row_code: ['[a-e]?\d{4,5}', '\d[\dx]x{2}', aaaa, bbbb, cccc, dddd, eeee]
  numbering:
    - '<row_code>(?![\d年])\s*'
    - '<数字>+[、.,\s]'
    - '\((?:<数字>+|\d{1,2}|[a-h]|[ivx]{1,4})\)'
    - '\d{1,2}(?:\.\d{1,2})*(?:[、.)]|\s(?=[a-z]{4}))'
    - '(?:[a-h]|[ivx]{1,4})[.)]\s'
    - '[ivx]{2,4}\s'
  note_number: ['[a-z]?\d{1,2}(?:\.\d{1,2})*\.?[a-z]?', '[ivx]{1,4}\.\d+']

noise:
  - name: Numbering and lead-ins before a label
    pattern: '^\s*<numbering>?(?:\s*(?:其中|加|减|less|add|plus)\s*:)?(?<=.)'
    matches: [4000 營業收入, 其中：营业收入, 'Less: cost of sales']
  - name: Notes and footnote marks in brackets
    pattern: '\((?:\s*(?:see )?(?:notes?|附注|注)\s*[^()]*(?:\([a-z]\))?|\d{1,2}|[a-h])\)'
    matches: [Inventories (Note 4), Total assets (a)]
  - '[*†‡△▲☆#]|notes? \d[\d.,]*(?: and \d+)?$'
  - name: A footnote's number after the last word
    pattern: '\d(?:(?<=[a-z]{3}\d)(?:,\d)?|(?<=[a-z]{3} \d)\d?)$'
    matches: [Revenue1, Revenue 12]
  - name: 行名之后的附注编号
    pattern: '<数字>(?<=\p{Han}.)<数字>?[、.(]\s*(?:\d+|<数字>+)\)?$'
    matches: [货币资金七、1]

telling_asides:
  - '^(?:before|pre|adjusted|underlying|non.gaap|pro ?forma)\b(?!.*restate)'
  - '^(?:from )?discontinued|^including (?:share of )?joint'

references:
  - '<row_code>|[ivx]{1,4}\.?'
  - name: One or more notes
    pattern: '(?:(?:notes? ?)?<note_number>(?: ?\((?:[a-z]{1,3}|\d+)\))*(?:\s*(?:[,;&/–-]|and)\s*)?)+'
    matches: ['4(a), 12', Note 3.1]
  - name: 附注编号
    pattern: '(?=.*(?:<数字>|\d))(?:附注|注释|注)?[一二三四五六七八九十廿卅\d、,.()\s及和之-]+'
    matches: [六(二)及七]

new_row:
  - '^(?:<数字>+、|\(<数字>+\)|\d{1,2}[.、]|(?:其中|加|减):)'
  - '^(?:经营|投资|筹资)活动(?:现金流[入出]小计|产生)'
  - '^(?:非?流动(?:资产|负债)合计|资产总计|负债合计)'
  - '^(?:davon|darunter|dont|of which|thereof)\b'
  - '^(?:total|less:|add:|\(?[a-h]\) |\(?[ivx]+\) )'

unfinished:
  - '\b(?:and|or|of|to|for|from|in|on|by|at|the)$|[,&/]$'
  - '\b(?:before|after|with|including|attributable)$'
  - '(?:\b(?:und|aus|der|vor|nach|et|de|des|du|aux|par)|[a-z]-)$'
  - '(?:[的之及与、]|归属于?|归属于母公司(?:所有者|股东)?|活动产生的现金流?|负债[和及])$'

bare_totals:
  - '(?:sub ?)?total|合计|小计|总计|总额|(?:zwischen)?summe|gesamt|sous total'

riders:
  - 'non ?controlling|minorit|nicht beherrschend|anderer gesellschafter|pas le controle|非控|少数'
  - 'held for (?:sale|distribution)|disposal group|discontinued|verausserung|待售|待出售|持作出售'
  - '(?:tax(?:es|ation)?|interest) (?:paid|received|refund)|^taxation$|^finance costs|working capital'
  - '已[付收缴]|永[久续]'

trimmings:
  - '^total |(?:expenses?|costs?)(?: net)?$|net$|[a-z]{3,}\Ks\b'
  - '(?:净额|净值|合计|总额|总计|费用|开支|支出)$'

linking_words: [and, at, by, for, from, in, of, 'on', or, the, to, with, aus, der, und, de, des, du, et, 的, 之, 及, 和, 与]

same_characters:
  - 資资 產产 負负 債债 權权 總总 計计 額额 現现 動动 營营 業业 損损 淨净 稅税 費费 幣币 萬万 億亿 報报
  - 財财 務务 狀状 況况 綜综 併并 並并 變变 東东 歸归 屬属 於于 經经 籌筹 潤润 虧亏 內内 當当 約约
  - 價价 銷销 貨货 開开 發发 應应 帳账 賬账 項项 與与 為为 來来 續续 終终 單单 臺台 註注 國国 個个 間间
  - 結结 餘余 減减 匯汇 響响 銀银 數数 節节 簡简 審审 閱阅 團团 體体 備备 關关 聯联 實实 無无 長长 遞递
  - 預预 據据 購购 設设 廠厂 運运 擁拥 盤盘 儲储 佔占 圓元 圆元 仟千 佰百 會会 冊册 後后 處处 貸贷
  - 險险 準准 撥拨 獲获 種种 類类 編编 調调 較较 機机 構构 給给 時时 點点 歐欧 鎊镑 ○〇 釋释 錄录 頁页
  - 貿贸 買买 賣卖 譽誉 舊旧 攤摊 積积 職职 獎奖 勵励 認认 証证 證证 賃赁 攬揽 傭佣 紅红 優优
  - 庫库 質质 讓让 換换 轉转 償偿 還还 賠赔 託托 專专 許许 標标 廣广 場场 維维 護护 車车 輛辆 電电 腦脑
  - 軟软 礦矿 採采 農农 製制 導导 勞劳 補补 貼贴 贈赠 罰罚 訴诉 訟讼 擔担 兌兑 滙汇 風风 對对
  - 純纯 繳缴 納纳 彙汇 贖赎 層层 夾夹
  - 沖冲 絀绌 虛虚 擬拟 僱雇 員员 門门 區区 戶户 從从 將将 這这 過过 進进 達达 遠远
  - àa âa äa áa çc ée èe êe ëe îi ïi íi ôo öo óo ùu ûu üu úu 権权 凈净 噹当 倩债
