"""Seeded double-entry books: each year rolls the last one's balances forward, so every total adds up."""

from random import Random

Figures = dict[str, int]
"""One year's figures, in units of the last printed digit. Costs and payments are positive."""

_SUMS = {
    "total_current_assets": ("cash_and_equivalents", "accounts_receivable", "inventories", "prepaid"),
    "total_non_current_assets": ("plant", "intangibles", "investments"),
    "total_assets": ("total_current_assets", "total_non_current_assets"),
    "total_current_liabilities": ("short_debt", "payables", "accrued"),
    "total_non_current_liabilities": ("long_debt", "provisions"),
    "total_liabilities": ("total_current_liabilities", "total_non_current_liabilities"),
}
_OPENING_SHARE_OF_REVENUE = {
    "cash_and_equivalents": 0.55,
    "accounts_receivable": 0.16,
    "inventories": 0.12,
    "prepaid": 0.03,
    "plant": 0.45,
    "intangibles": 0.11,
    "investments": 0.06,
    "short_debt": 0.05,
    "payables": 0.11,
    "accrued": 0.05,
    "long_debt": 0.24,
    "provisions": 0.03,
    "capital": 0.2,
    "minority": 0.02,
}
_WORKING_CAPITAL = ("accounts_receivable", "inventories", "prepaid", "payables", "accrued", "provisions")


def keep_books(random: Random, revenue: int, *, loss: bool) -> list[Figures]:
    """Three years, the newest first. With `loss`, the newest ends in one."""
    last = {key: _about(random, revenue * share) for key, share in _OPENING_SHARE_OF_REVENUE.items()}
    years: list[Figures] = []
    for age in (2, 1, 0):
        revenue = round(revenue * random.uniform(0.96, 1.18))
        year = last | _income(random, revenue, loss=loss and age == 0)
        year |= _movements(random, year, last)
        year |= _cash_flows(random, year, last)
        last = _with_totals(year)
        years.insert(0, last)
    return years


def coarsened(figures: Figures, divisor: int) -> Figures:
    """The balances in a larger unit, with the totals taken after rounding."""
    return _with_totals({key: round(value / divisor) for key, value in figures.items()})


def _about(random: Random, value: float, spread: float = 0.25) -> int:
    return round(value * random.uniform(1 - spread, 1 + spread))


def _income(random: Random, revenue: int, *, loss: bool) -> Figures:
    goods = _about(random, revenue * 0.8, 0.05)
    cost = _about(random, revenue * (0.92 if loss else 0.6), 0.05)
    selling, admin, research = (_about(random, revenue * share) for share in (0.09, 0.06, 0.05))
    interest, other = _about(random, revenue * 0.012), _about(random, revenue * 0.005)
    operating = revenue - cost - selling - admin - research
    before_tax = operating - interest + other
    tax = _about(random, before_tax * 0.21, 0.15)
    to_minority = _about(random, (before_tax - tax) * 0.04)
    return {
        "goods": goods,
        "services": revenue - goods,
        "revenue": revenue,
        "cost_of_revenue": cost,
        "gross_profit": revenue - cost,
        "selling": selling,
        "admin": admin,
        "rd_expense": research,
        "operating_expenses": selling + admin + research,
        "interest": interest,
        "other_income": other,
        "operating_income": operating,
        # Mainland statements charge interest above the operating line.
        "total_operating_costs": revenue - operating + interest,
        "operating_after_interest": operating - interest,
        "income_before_tax": before_tax,
        "income_tax": tax,
        "net_income": before_tax - tax,
        "to_minority": to_minority,
        "to_owners": before_tax - tax - to_minority,
    }


def _movements(random: Random, year: Figures, last: Figures) -> Figures:
    moved = {key: round(last[key] * random.uniform(0.9, 1.25)) for key in _WORKING_CAPITAL}
    moved |= {f"{key}_change": moved[key] - last[key] for key in _WORKING_CAPITAL}
    moved |= {
        "depreciation": _about(random, last["plant"] * 0.11),
        "capital_expenditure": _about(random, last["plant"] * 0.16),
        "invested": _about(random, last["investments"] * 0.3),
        "divested": _about(random, last["investments"] * 0.17),
        "borrowed": _about(random, last["long_debt"] * 0.2),
        "repaid": _about(random, last["long_debt"] * 0.22),
        "short_borrowed": _about(random, last["short_debt"] * 0.1),
        "dividends": _about(random, year["revenue"] * 0.035),
    }
    return moved | {
        "plant": last["plant"] + moved["capital_expenditure"] - moved["depreciation"],
        "investments": last["investments"] + moved["invested"] - moved["divested"],
        "long_debt": last["long_debt"] + moved["borrowed"] - moved["repaid"],
        "short_debt": last["short_debt"] + moved["short_borrowed"],
        "minority": last["minority"] + year["to_minority"],
    }


def _cash_flows(random: Random, year: Figures, last: Figures) -> Figures:
    tied_up = sum(year[f"{key}_change"] for key in ("accounts_receivable", "inventories", "prepaid"))
    owed = sum(year[f"{key}_change"] for key in ("payables", "accrued", "provisions"))
    operating = year["net_income"] + year["depreciation"] - tied_up + owed
    spent, raised = year["capital_expenditure"] + year["invested"], year["borrowed"] + year["short_borrowed"]
    returned = year["repaid"] + year["dividends"]
    change = operating + year["divested"] - spent + raised - returned
    receipts, refunds = year["revenue"] - year["accounts_receivable_change"], year["other_income"] * 2
    payments = receipts + refunds - operating
    to_staff, levies = _about(random, payments * 0.2), _about(random, payments * 0.06)
    return {
        "other_working_capital": year["accrued_change"] + year["provisions_change"] - year["prepaid_change"],
        "receipts": receipts,
        "other_receipts": refunds,
        "operating_in": receipts + refunds,
        "to_suppliers": payments - to_staff - levies,
        "to_staff": to_staff,
        "levies": levies,
        "operating_out": payments,
        "operating_cash_flow": operating,
        "investing_out": spent,
        "investing_cash_flow": year["divested"] - spent,
        "raised": raised,
        "financing_out": returned,
        "financing_cash_flow": raised - returned,
        "cash_change": change,
        "opening_cash": last["cash_and_equivalents"],
        "closing_cash": last["cash_and_equivalents"] + change,
        "cash_and_equivalents": last["cash_and_equivalents"] + change,
    }


def _with_totals(figures: Figures) -> Figures:
    year = dict(figures)
    for total, parts in _SUMS.items():
        year[total] = sum(year[part] for part in parts)
    year["total_equity"] = year["net_assets"] = year["total_assets"] - year["total_liabilities"]
    year["owners_equity"] = year["total_equity"] - year["minority"]
    year["retained"] = year["owners_equity"] - year["capital"]
    year["liabilities_and_equity"] = year["total_liabilities"] + year["total_equity"]
    return year
