# " // " separates the English, which only a bilingual report prints, from the Chinese.
currency: HKD
decimals: 0
negative: ({})
unit: [1000, "HK$'000 // 千港元"]
unit_in_columns: true
header: "{name}  {year}年報"
noise: ["財務報表", "文件編號 {number}  |  {next_year}年3月14日"]
footnote: 隨附之附註構成本綜合財務報表之一部分。
notes: Notes // 附註
statements:
  - title: Consolidated Statement of Profit or Loss // 綜合損益表
    subtitle: For the year ended 31 December {year} // 截至{year}年12月31日止年度
    column: "{year} // {year}年"
    rows:
      - "revenue: Revenue // 收益"
      - "-cost_of_revenue: Cost of sales // 銷售成本"
      - "=gross_profit: Gross profit // 毛利"
      - "-selling: Selling and distribution expenses // 銷售及分銷開支"
      - "-admin: Administrative expenses // 行政開支"
      - "-rd_expense: Research and development expenses // 研發開支"
      - "=operating_income: Operating profit/(loss) // 經營溢利／（虧損）"
      - "other_income: Finance income // 財務收入"
      - "-interest: Finance costs // 財務成本"
      - "=income_before_tax: Profit/(loss) before tax // 除稅前溢利／（虧損）"
      - "-income_tax: Income tax (expense)/credit // 所得稅（開支）／抵免"
      - "=net_income: Profit/(loss) for the year // 年內溢利／（虧損）"
      - "Attributable to: // 以下人士應佔："
      - ">to_owners: Owners of the Company // 本公司擁有人"
      - ">to_minority: Non-controlling interests // 非控股權益"
  - title: Consolidated Statement of Financial Position // 綜合財務狀況表
    balances: true
    subtitle: As at 31 December {year} // 於{year}年12月31日
    column: "{year} // {year}年"
    rows:
      - Non-current assets // 非流動資產
      - "plant: Property, plant and equipment // 物業、廠房及設備"
      - "intangibles: Intangible assets // 無形資產"
      - "investments: Interests in associates // 於聯營公司之權益"
      - "=total_non_current_assets: Total non-current assets // 非流動資產總額"
      - Current assets // 流動資產
      - "inventories: Inventories // 存貨"
      - "accounts_receivable: Trade receivables // 貿易應收款項"
      - "prepaid: Prepayments // 預付款項"
      - "cash_and_equivalents: Cash and cash equivalents // 現金及現金等價物"
      - "=total_current_assets: Total current assets // 流動資產總額"
      - "=total_assets: Total assets // 資產總額"
      - Current liabilities // 流動負債
      - "payables: Trade payables // 貿易應付款項"
      - "accrued: Accruals // 應計費用"
      - "short_debt: Bank borrowings // 銀行借款"
      - "=total_current_liabilities: Total current liabilities // 流動負債總額"
      - Non-current liabilities // 非流動負債
      - "long_debt: Bank borrowings // 銀行借款"
      - "provisions: Provisions // 撥備"
      - "=total_non_current_liabilities: Total non-current liabilities // 非流動負債總額"
      - "=total_liabilities: Total liabilities // 負債總額"
      - Equity // 權益
      - "capital: Share capital // 股本"
      - "retained: Reserves // 儲備"
      - "minority: Non-controlling interests // 非控股權益"
      - "=total_equity: Total equity // 權益總額"
  - title: Consolidated Statement of Cash Flows // 綜合現金流量表
    subtitle: For the year ended 31 December {year} // 截至{year}年12月31日止年度
    column: "{year} // {year}年"
    rows:
      - Operating activities // 經營活動
      - "operating_in: Receipts from customers // 來自客戶之收款"
      - "-to_suppliers: Payments to suppliers // 支付供應商款項"
      - "-to_staff: Payments to employees // 支付僱員款項"
      - "-levies: Taxes paid // 已付稅項"
      - "=operating_cash_flow: Net cash from/(used in) operating activities // 經營活動所得／（所用）現金淨額"
      - Investing activities // 投資活動
      - "-capital_expenditure: Purchase of property, plant and equipment // 購買物業、廠房及設備"
      - "-invested: Investment in associates // 投資聯營公司"
      - "divested: Disposal of associates // 出售聯營公司"
      - "=investing_cash_flow: Net cash used in investing activities // 投資活動所用現金淨額"
      - Financing activities // 融資活動
      - "raised: New bank borrowings // 新增銀行借款"
      - "-repaid: Repayment of bank borrowings // 償還銀行借款"
      - "-dividends: Dividends paid // 已付股息"
      - "=financing_cash_flow: Net cash from/(used in) financing activities // 融資活動所得／（所用）現金淨額"
      - "cash_change: Net change in cash and cash equivalents // 現金及現金等價物變動淨額"
      - "opening_cash: Cash and cash equivalents at 1 January // 於1月1日之現金及現金等價物"
      - "=closing_cash: Cash and cash equivalents at 31 December // 於12月31日之現金及現金等價物"
