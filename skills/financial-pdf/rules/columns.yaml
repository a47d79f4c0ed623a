# Headings of columns that hold something other than the group's amounts.

note:
  - '\b(?:notes?|schedules?|ref|anhang\w*|anmerkung\w*|anm|erlauterung\w*|erl|textziffer|tz|ziffer|annexe)\b|附注|注释|行次|^注'
percent:
  - '%|\bper ?cent|百分比|比[例重率]|占比|\bprozent'
change:
  - '^(?:[$€£] ?)?(?:change|variance|growth|movement|difference)s?\b|\b(?:change|variance|vs|versus)\b|\b(?:veranderung|abweichung|variation|ecart)\b|\binc\w*\W+dec\w*\W*$|\bincrease\W+decrease\b.*\d|增减|变动[额幅率比]|同比|环比|调整数'
consolidated:
  - '\b(?:consolidated|group|economic entity|konzern|groupe|consolide)\b|合并|集团'
parent:
  - '\b(?:company|parent|standalone|separate|bank)\b|公司|本行|银行'
secondary:
  - '\b(?:underlying|adjust\w+|non.gaap|non.ifrs|pro ?forma|previously|originally|budget|forecast|headline|core|constant|before|pre.exceptional|bereinigt|ajuste|publie)\b|调整前|重述前'
preferred:
  - '\b(?:total|restated|statutory|reported|recast|gaap|gesamt|summe|angepasst|retraite)\b|合计|总计|调整后|重述|重列'
