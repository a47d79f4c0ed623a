"""The names of the statements, for sentences that may be translated."""

from skillgrow.kit import phrase

_NAMES = {
    "income_statement": phrase("income statement"),
    "balance_sheet": phrase("balance sheet"),
    "cash_flow": phrase("cash flow"),
}


def statement_name(key: str) -> str:
    return _NAMES.get(key) or key.replace("_", " ")
