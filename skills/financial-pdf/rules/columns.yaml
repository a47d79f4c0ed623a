# Headings of columns that hold something other than the group's amounts.

note:
  - '\b(?:notes?|schedules?|ref|annexe)\b|附注|注释|行次|^注'
  - '\b(?:anhang\w*|anmerkung\w*|anm|erlauterung\w*|erl|textziffer|tz|ziffer)\b'
percent:
  - '%|\bper ?cent|百分比|比[例重率]|占比|\bprozent'
change:
  - '^(?:[$€£] ?)?(?:change|variance|growth|movement|difference)s?\b'
  - '\b(?:change|variance|vs|versus|veranderung|abweichung|variation|ecart)\b'
  - name: Increase or decrease
    pattern: '\binc\w*\W+dec\w*\W*$|\bincrease\W+decrease\b.*\d'
    matches: [Incr./(Decr.)]
  - '增减|变动[额幅率比]|同比|环比|调整数'
consolidated:
  - '\b(?:consolidated|group|economic entity|konzern|groupe|consolide)\b|合并|集团'
parent:
  - '\b(?:company|parent|standalone|separate|bank)\b|公司|本行|银行'
secondary:
  - '\b(?:underlying|adjust\w+|non.gaap|non.ifrs|pro ?forma|headline|core|constant)\b'
  - '\b(?:previously|originally|budget|forecast|before|pre.exceptional)\b'
  - '\b(?:bereinigt|ajuste|publie)\b|调整前|重述前'
preferred:
  - '\b(?:total|restated|statutory|reported|recast|gaap)\b'
  - '\b(?:gesamt|summe|angepasst|retraite)\b|合计|总计|调整后|重述|重列'
