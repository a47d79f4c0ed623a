# A row is "key: label". A "-" before the key prints it negated, "=" marks a total, ">" indents it,
# and " | " separates wordings, of which each issuer takes one.
currency: USD
symbol: $
decimals: 0
negative: ({})
unit: [1000, "(In thousands, except per share data)"]
large_unit: [1000000, "(In millions)"]
header: "{name} | {year} Form 10-K"
noise: ["Table of Contents", "Commission file 000-{number}  |  Printed 03/14/{next_year}"]
footnote: See accompanying notes to consolidated financial statements.
watermark: DRAFT COPY
statements:
  - title: CONSOLIDATED STATEMENTS OF OPERATIONS | CONSOLIDATED STATEMENTS OF INCOME
    years: 3
    over_columns: Year Ended December 31,
    column: "{year}"
    rows:
      - "Revenues:"
      - ">goods: Products"
      - ">services: Services"
      - "=revenue: Total revenues | Total net revenues"
      - "cost_of_revenue: Cost of revenues | Cost of sales"
      - "=gross_profit: Gross profit"
      - "Operating expenses:"
      - ">rd_expense: Research and development | Research and development expenses"
      - ">selling: Sales and marketing"
      - ">admin: General and administrative"
      - "=operating_expenses: Total operating expenses"
      - "=operating_income: Operating income (loss) | Income (loss) from operations"
      - "-interest: Interest expense"
      - "other_income: Other income, net"
      - "=income_before_tax: Income (loss) before income taxes"
      - "income_tax: Provision for (benefit from) income taxes | Income tax expense (benefit)"
      - "=net_income: Net income (loss)"
      - "to_minority: Less: net income (loss) attributable to noncontrolling interests"
      - "=to_owners: Net income (loss) attributable to common stockholders"
      - "per_share: Basic earnings (loss) per share"
  - title: CONSOLIDATED BALANCE SHEETS
    balances: true
    over_columns: December 31,
    column: "{year}"
    rows:
      - ASSETS
      - "Current assets:"
      - ">cash_and_equivalents: Cash and cash equivalents"
      - ">accounts_receivable: Accounts receivable, net"
      - ">inventories: Inventories | Inventories, net"
      - ">prepaid: Prepaid expenses and other current assets"
      - "=total_current_assets: Total current assets"
      - "plant: Property, plant and equipment, net"
      - "intangibles: Goodwill"
      - "investments: Long-term investments"
      - "=total_assets: Total assets"
      - LIABILITIES AND EQUITY
      - "Current liabilities:"
      - ">payables: Accounts payable"
      - ">accrued: Accrued expenses and other current liabilities"
      - ">short_debt: Short-term borrowings"
      - "=total_current_liabilities: Total current liabilities"
      - "long_debt: Long-term debt"
      - "provisions: Other long-term liabilities"
      - "=total_liabilities: Total liabilities"
      - Commitments and contingencies (Note 12)
      - "Equity:"
      - ">capital: Common stock and additional paid-in capital, $0.001 par value; 250,000,000 shares authorized at the end of each year"
      - ">retained: Retained earnings"
      - "=owners_equity: Total stockholders' equity"
      - "minority: Noncontrolling interests"
      - "=total_equity: Total equity"
      - "=liabilities_and_equity: Total liabilities and equity"
  - title: CONSOLIDATED STATEMENTS OF CASH FLOWS
    years: 3
    over_columns: Year Ended December 31,
    column: "{year}"
    rows:
      - "Cash flows from operating activities:"
      - ">net_income: Net income (loss)"
      - ">depreciation: Depreciation and amortization"
      - "Changes in operating assets and liabilities:"
      - ">-accounts_receivable_change: Accounts receivable"
      - ">-inventories_change: Inventories"
      - ">payables_change: Accounts payable"
      - ">other_working_capital: Other assets and liabilities"
      - "=operating_cash_flow: Net cash provided by (used in) operating activities"
      - "Cash flows from investing activities:"
      - ">-capital_expenditure: Purchases of property, plant and equipment | Capital expenditures"
      - ">-invested: Purchases of investments"
      - ">divested: Proceeds from sales of investments"
      - "=investing_cash_flow: Net cash used in investing activities"
      - "Cash flows from financing activities:"
      - ">borrowed: Proceeds from long-term debt"
      - ">-repaid: Repayments of long-term debt"
      - ">short_borrowed: Short-term borrowings, net"
      - ">-dividends: Dividends paid"
      - "=financing_cash_flow: Net cash provided by (used in) financing activities"
      - "cash_change: Net increase (decrease) in cash and cash equivalents"
      - "opening_cash: Cash and cash equivalents, beginning of year"
      - "=closing_cash: Cash and cash equivalents, end of year"
