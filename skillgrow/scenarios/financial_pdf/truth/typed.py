"""One amount that a person types, to teach a figure or to correct one."""

from decimal import Decimal
from pathlib import Path

from skillgrow.kit import InputError
from skillgrow.scenarios.financial_pdf.truth.amounts import Mark, decimal_mark, parse_amount


def typed_amount(text: str, mark: Mark | None, unit: int = 1) -> Decimal:
    """Read as a truth table's cell is. `unit` applies unless the text names its own."""
    try:
        number, own = parse_amount(text, mark or decimal_mark([("", text)], Path(text), usual={",", "."}))
    except ValueError as error:
        raise InputError(str(error), hint="Type a number, such as 1,234.5, (628) or 7.03bn.") from error
    amount = number * (own or unit)
    return Decimal(int(amount)) if amount == int(amount) else amount
