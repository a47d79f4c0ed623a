currency: GBP
decimals: 0
negative: ({})
unit: [1000, "£'000"]
large_unit: [1000000, £m]
unit_in_columns: true
header: "{name}  Annual Report and Accounts {year}"
noise: ["Strategic report    Governance    Financial statements", "Registered number 0{number}  |  Approved 14 March {next_year}"]
footnote: The accompanying notes form part of these financial statements.
watermark: PROOF 3
notes: Note
entities: [Group, Company]
house:
  Consolidated income statement: Consolidated revenue account
  revenue: Sales to members and customers
  operating_income: Trading surplus
  income_before_tax: Surplus before taxation
  net_income: Surplus for the year
  to_owners: Members of the society
  owners_equity: Attributable to members
  total_equity: Total members' funds
statements:
  - title: Consolidated income statement
    subtitle: For the year ended 31 December {year}
    column: "{year}"
    rows:
      - "revenue: Revenue"
      - "-cost_of_revenue: Cost of sales"
      - "=gross_profit: Gross profit"
      - "-selling: Distribution costs"
      - "-admin: Administrative expenses"
      - "-rd_expense: Research and development costs | Research and development expenses"
      - "=operating_income: Operating profit/(loss)"
      - "other_income: Finance income"
      - "-interest: Finance costs"
      - "=income_before_tax: Profit/(loss) before tax"
      - "-income_tax: Income tax (expense)/credit | Taxation"
      - "=net_income: Profit/(loss) for the year"
      - "Attributable to:"
      - ">to_owners: Owners of the parent"
      - ">to_minority: Non-controlling interests"
  - title: Consolidated statement of financial position | Consolidated balance sheet
    joint_title: Group and Company balance sheets
    balances: true
    subtitle: As at 31 December {year}
    column: "{year}"
    rows:
      - Non-current assets
      - "plant: Property, plant and equipment"
      - "intangibles: Intangible assets"
      - "investments: Investments"
      - "=total_non_current_assets: Total non-current assets"
      - Current assets
      - "inventories: Inventories"
      - "accounts_receivable: Trade receivables | Trade and other receivables"
      - "prepaid: Prepayments"
      - "cash_and_equivalents: Cash and cash equivalents"
      - "=total_current_assets: Total current assets"
      - "=total_assets: Total assets"
      - Current liabilities
      - "payables: Trade and other payables"
      - "accrued: Accruals and deferred income"
      - "short_debt: Borrowings"
      - "=total_current_liabilities: Total current liabilities"
      - Non-current liabilities
      - "long_debt: Borrowings"
      - "provisions: Provisions"
      - "=total_non_current_liabilities: Total non-current liabilities"
      - "=total_liabilities: Total liabilities"
      - Capital and reserves
      - "capital: Share capital"
      - "retained: Retained earnings"
      - "=owners_equity: Equity attributable to owners of the parent"
      - "minority: Non-controlling interests"
      - "=total_equity: Total equity"
  - title: Consolidated statement of cash flows | Consolidated cash flow statement
    joint_title: Group and Company cash flow statements
    subtitle: For the year ended 31 December {year}
    column: "{year}"
    rows:
      - Operating activities
      - "net_income: Profit/(loss) for the year"
      - "depreciation: Depreciation"
      - "-inventories_change: (Increase)/decrease in inventories"
      - "-accounts_receivable_change: (Increase)/decrease in receivables"
      - "payables_change: Increase/(decrease) in payables"
      - "other_working_capital: Other movements in working capital"
      - "=operating_cash_flow: Net cash from/(used in) operating activities"
      - Investing activities
      - "-capital_expenditure: Purchase of property, plant and equipment"
      - "-invested: Purchase of investments"
      - "divested: Proceeds from disposal of investments"
      - "=investing_cash_flow: Net cash used in investing activities"
      - Financing activities
      - "raised: Proceeds from borrowings"
      - "-repaid: Repayment of borrowings"
      - "-dividends: Dividends paid"
      - "=financing_cash_flow: Net cash from/(used in) financing activities"
      - "cash_change: Net increase/(decrease) in cash and cash equivalents"
      - "opening_cash: Cash and cash equivalents at 1 January"
      - "=closing_cash: Cash and cash equivalents at 31 December"
