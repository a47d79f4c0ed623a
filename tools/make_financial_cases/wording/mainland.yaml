currency: CNY
decimals: 2
negative: -{}
unit: [1, 单位：元 币种：人民币]
large_unit: [10000, 单位：万元 币种：人民币]
header: "{name}{year}年年度报告"
noise: ["第十节 财务报告", "档案编号：{number}    打印日期：{next_year}年3月14日"]
footnote: 后附财务报表附注为本财务报表的组成部分。
watermark: 内部资料 请勿外传
corner: 项目
notes: 附注
note: 七、{}
entities: [合并, 公司]
house:
  total_revenue: 一、收入合计
  revenue: 其中：经营收入
  total_operating_costs: 二、支出合计
  cost_of_revenue: 其中：经营支出
  operating_after_interest: 三、经营收益
  income_before_tax: 四、盈余总额
  net_income: 五、本年盈余
  to_owners: 归属于本社成员的盈余
  owners_equity: 归属于本社成员的权益合计
statements:
  - title: 合并资产负债表
    joint_title: 合并及公司资产负债表
    balances: true
    subtitle: "{year}年12月31日"
    column: "{year}年12月31日"
    rows:
      - 流动资产：
      - ">cash_and_equivalents: 货币资金"
      - ">blank: 交易性金融资产"
      - ">accounts_receivable: 应收账款"
      - ">prepaid: 预付款项"
      - ">inventories: 存货"
      - "=total_current_assets: 流动资产合计"
      - 非流动资产：
      - ">investments: 长期股权投资"
      - ">plant: 固定资产"
      - ">blank: 在建工程"
      - ">intangibles: 无形资产"
      - "=total_non_current_assets: 非流动资产合计"
      - "=total_assets: 资产总计"
      - 流动负债：
      - ">short_debt: 短期借款"
      - ">payables: 应付账款"
      - ">accrued: 应付职工薪酬"
      - "=total_current_liabilities: 流动负债合计"
      - 非流动负债：
      - ">long_debt: 长期借款"
      - ">blank: 应付债券"
      - ">provisions: 预计负债"
      - "=total_non_current_liabilities: 非流动负债合计"
      - "=total_liabilities: 负债合计"
      - 所有者权益（或股东权益）：
      - ">capital: 实收资本（或股本）"
      - ">retained: 未分配利润"
      - "=owners_equity: 归属于母公司所有者权益（或股东权益）合计"
      - ">minority: 少数股东权益"
      - "=total_equity: 所有者权益（或股东权益）合计 | 所有者权益合计"
      - "=liabilities_and_equity: 负债和所有者权益（或股东权益）总计"
  - title: 合并利润表
    joint_title: 合并及公司利润表
    subtitle: "{year}年1—12月"
    column: "{year}年度"
    rows:
      - "=total_revenue: 一、营业总收入"
      - ">revenue: 其中：营业收入"
      - "=total_operating_costs: 二、营业总成本"
      - ">cost_of_revenue: 其中：营业成本"
      - ">selling: 销售费用"
      - ">admin: 管理费用"
      - ">rd_expense: 研发费用"
      - ">interest: 财务费用"
      - ">blank: 加：其他收益"
      - "=operating_after_interest: 三、营业利润（亏损以“－”号填列）"
      - ">other_income: 加：营业外收入"
      - "=income_before_tax: 四、利润总额（亏损总额以“－”号填列）"
      - ">income_tax: 减：所得税费用"
      - "=net_income: 五、净利润（净亏损以“－”号填列）"
      - ">to_owners: 1.归属于母公司股东的净利润（净亏损以“－”号填列）"
      - ">to_minority: 2.少数股东损益"
      - 六、每股收益：
      - ">per_share: （一）基本每股收益（元/股）"
  - title: 合并现金流量表
    joint_title: 合并及公司现金流量表
    subtitle: "{year}年1—12月"
    column: "{year}年度"
    rows:
      - 一、经营活动产生的现金流量：
      - ">receipts: 销售商品、提供劳务收到的现金"
      - ">other_receipts: 收到其他与经营活动有关的现金"
      - "=operating_in: 经营活动现金流入小计"
      - ">to_suppliers: 购买商品、接受劳务支付的现金"
      - ">to_staff: 支付给职工及为职工支付的现金"
      - ">levies: 支付的各项税费"
      - "=operating_out: 经营活动现金流出小计"
      - "=operating_cash_flow: 经营活动产生的现金流量净额"
      - 二、投资活动产生的现金流量：
      - ">divested: 收回投资收到的现金"
      - "=divested: 投资活动现金流入小计"
      - ">capital_expenditure: 购建固定资产、无形资产和其他长期资产支付的现金"
      - ">invested: 投资支付的现金"
      - "=investing_out: 投资活动现金流出小计"
      - "=investing_cash_flow: 投资活动产生的现金流量净额"
      - 三、筹资活动产生的现金流量：
      - ">raised: 取得借款收到的现金"
      - "=raised: 筹资活动现金流入小计"
      - ">repaid: 偿还债务支付的现金"
      - ">dividends: 分配股利、利润或偿付利息支付的现金"
      - "=financing_out: 筹资活动现金流出小计"
      - "=financing_cash_flow: 筹资活动产生的现金流量净额"
      - "=cash_change: 四、现金及现金等价物净增加额"
      - ">opening_cash: 加：期初现金及现金等价物余额"
      - "=closing_cash: 五、期末现金及现金等价物余额"
