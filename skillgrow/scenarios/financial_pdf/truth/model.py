"""The shape of `Case.expected`, and what it means for an amount to agree with it."""

import re
import unicodedata
from decimal import Decimal
from typing import Literal

from pydantic import Field

from skillgrow.kit import Case, Record, validate

SYNTHETIC = "synthetic"
"""The tag of a case whose PDF was generated."""
UNVERIFIED = "unverified"
"""The tag of a case whose truth nobody has checked."""

KeyedBy = Literal["item", "label"]


class Entry(Record):
    """One expected figure. It says nothing about where on the page the figure is."""

    item: str
    """As the user wrote it. Compare it through `item_key`."""
    period: str = Field(coerce_numbers_to_str=True)
    """The year, in four digits."""
    expected: Decimal
    tolerance: Decimal = Decimal(0)
    """Half of the last digit that a rounded sheet keeps."""
    signed: bool = True
    """False where the sheet has its own sign convention, so that only the size counts."""
    unit: int = 1
    """What the sheet's amounts are counted in. It is already applied to `expected`."""
    date: str | None = None
    """The period's last day in ISO form, where the truth gave one. It tells quarters of a year apart."""

    def matches(self, amount: Decimal) -> bool:
        gap = amount - self.expected if self.signed else abs(amount) - abs(self.expected)
        return abs(gap) <= self.tolerance


class Truth(Record):
    """The expected figures of one document. It is not exhaustive: other figures are unscored."""

    keyed_by: KeyedBy = "item"
    """`item`: concepts, with the scale applied. `label`: row labels and amounts as they are printed."""
    entries: tuple[Entry, ...] = ()


def truth_of(case: Case) -> Truth:
    """A case's truth. A case with none has no entries."""
    return validate(Truth, case.expected or {}, f'case "{case.id}"', "expected")


def item_key(name: str) -> str:
    """What spellings of one name share: `R&D expense` and `rd_expense`, `Net Income` and `net_income`."""
    folded = re.sub(r"[&'’]", "", unicodedata.normalize("NFKC", name).casefold())
    joined = "_".join(re.findall(r"[^\W_]+", folded))
    return re.sub(r"(?<=[^\x00-\x7f])_|_(?=[^\x00-\x7f])", "", joined)
