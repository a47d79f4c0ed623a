# What must hold between the figures of one year. A patch can never write to gates/; you can.
# An identity applies only where all of its figures were read. Sums allow for rounding in the last digit.
#
#   total, parts   total = the sum of the parts
#   either_sign    parts that some issuers print as negative and others as positive
#   optional       parts that count only where they close the gap
#   between        other rows printed among the figures may close the gap, if their label matches this
sums:
  - name: balance_sheet
    total: total_assets
    parts: [total_liabilities, total_equity]
    either_sign: [total_liabilities]
    optional: [temporary_equity]
    between: redeemable|redemption|temporary|mezzanine|convertible|preferred|held for sale|可赎回|可贖回|夹层

  - name: two_sides
    total: total_assets
    parts: [total_liabilities_and_equity]
    either_sign: [total_liabilities_and_equity]

  - name: assets
    total: total_assets
    parts: [total_current_assets, total_non_current_assets]
    between: &set_apart held[- ]for[- ](sale|distribution)|disposal group|discontinued|regulatory|持有待售|待出售

  - name: liabilities
    total: total_liabilities
    parts: [total_current_liabilities, total_non_current_liabilities]
    between: *set_apart

  # Another revenue or cost of sales may not close this gap: the figures would then be only parts.
  - name: gross_profit
    total: gross_profit
    parts: [revenue, cost_of_revenue]
    either_sign: [cost_of_revenue]
    between: ^(?!.*(revenue|sales|cost of (goods|products|services))).

  # Non-controlling interests may not close this gap: net income includes them.
  - name: net_income
    total: net_income
    parts: [income_before_tax, income_tax]
    either_sign: [income_tax]
    optional: [discontinued_operations]
    between: ^(?!.*(non-?\s?controlling|minority|少数股东|少數股|非控制|非控股)).

  - name: cash_flow
    total: net_change_in_cash
    parts: [operating_cash_flow, investing_cash_flow, financing_cash_flow]
    optional: [fx_effect_on_cash]
    between: exchange|currency|translation|discontinued|held for sale|inflation|consolidation|汇率|匯率

# The part is no larger than the whole, and the two have one sign.
bounds:
  - {part: cash_and_equivalents, whole: total_current_assets}
  - {part: cash_and_equivalents, whole: total_assets}
  - {part: total_current_assets, whole: total_assets}
  - {part: total_current_liabilities, whole: total_liabilities}

# Totals that every such statement prints. Where one was not read, it is unknown, not absent.
always_printed:
  income_statement: [net_income]
  balance_sheet: [total_equity]
  cash_flow: [operating_cash_flow]
