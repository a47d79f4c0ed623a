"""An issuer's books put into its market's words: what is printed, and the truth that goes with it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from random import Random

from tools.make_financial_cases.books import Figures, coarsened, keep_books
from tools.make_financial_cases.convention import Convention, Template, convention
from tools.make_financial_cases.issuers import Issuer, Trait

_ITEMS = {
    *("revenue", "cost_of_revenue", "operating_income", "income_before_tax", "income_tax", "net_income"),
    *("cash_and_equivalents", "total_current_assets", "total_assets", "total_current_liabilities"),
    *(
        "total_liabilities",
        "total_equity",
        "operating_cash_flow",
        "investing_cash_flow",
        "financing_cash_flow",
    ),
    # The bundled skill has no rules for these, so the example has something to learn.
    *("rd_expense", "inventories", "accounts_receivable", "capital_expenditure"),
}
_ITEM_OF_KEY = {item: item for item in _ITEMS} | {"operating_after_interest": "operating_income"}
_ROW = re.compile(r"(?P<marks>[>=-]*)(?P<key>[a-z_]+): (?P<label>.+)")


@dataclass(frozen=True)
class Column:
    year: int
    heading: str
    over: str
    """The heading above, which neighbouring columns may share."""
    figures: Figures
    consolidated: bool


@dataclass(frozen=True)
class Row:
    label: str
    key: str = ""
    """Empty for the heading of a section."""
    values: tuple[Decimal, ...] = ()
    total: bool = False
    indented: bool = False
    note: str = ""


@dataclass(frozen=True)
class Statement:
    title: str
    subtitle: str
    scale: int
    unit: str
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Report:
    issuer: Issuer
    convention: Convention
    statements: tuple[Statement, ...]
    first_page: int
    file_number: int


def compose(issuer: Issuer, seed: int) -> Report:
    random, words = Random(f"{seed}:{issuer.id}"), convention(issuer.convention)
    revenue = random.randrange(600_000, 9_000_000) * (100_000 if words.decimals else 1)
    group = keep_books(random, revenue, loss=Trait.LOSS in issuer.traits)
    parent = keep_books(random, revenue // 3, loss=False)
    statements = tuple(_statement(random, issuer, each, group, parent) for each in words.statements)
    return Report(issuer, words, statements, random.randrange(40, 120), random.randrange(10_000, 99_999))


def truth(report: Report) -> dict[str, object]:
    """The truth file. An item printed in two statements counts where it is first printed."""
    expected: dict[tuple[str, int], Decimal] = {}
    for statement in report.statements:
        for row in (row for row in statement.rows if row.key in _ITEM_OF_KEY):
            for column, value in zip(statement.columns, row.values, strict=True):
                if column.consolidated:
                    expected.setdefault((_ITEM_OF_KEY[row.key], column.year), value * statement.scale)
    traits = report.issuer.traits
    return {
        "issuer": report.issuer.name,
        "currency": report.convention.currency,
        "tags": ["synthetic", *sorted(traits), *([] if Trait.RULED in traits else ["borderless"])],
        "metrics": [
            {"item": item, "period": str(year), "expected": str(amount)}
            for (item, year), amount in expected.items()
        ],
    }


def _statement(
    random: Random, issuer: Issuer, template: Template, group: list[Figures], parent: list[Figures]
) -> Statement:
    words = convention(issuer.convention)
    house = words.house if Trait.HOUSE_WORDING in issuer.traits else {}
    scale, unit = words.unit
    if template.balances and Trait.MIXED_UNITS in issuer.traits:
        group = [coarsened(year, words.large_unit[0] // scale) for year in group]
        scale, unit = words.large_unit
    title = random.choice(template.title.split(" | "))
    if template.joint_title and Trait.PARENT_COLUMNS in issuer.traits:
        title = template.joint_title
        columns = _columns(issuer, template, words.entities[0], group)
        columns += _columns(issuer, template, words.entities[1], parent, consolidated=False)
    else:
        columns = _columns(issuer, template, template.over_columns, group)
    notes = count(14 if template.balances else 4)
    rows = tuple(_row(random, line, columns, words, house, notes) for line in template.rows)
    subtitle = template.subtitle.format(year=issuer.year)
    return Statement(house.get(title, title), subtitle, scale, unit, columns, rows)


def _columns(
    issuer: Issuer, template: Template, over: str, books: list[Figures], *, consolidated: bool = True
) -> tuple[Column, ...]:
    columns = tuple(
        Column(issuer.year - age, template.column.format(year=issuer.year - age), over, figures, consolidated)
        for age, figures in enumerate(books[: template.years])
    )
    return columns[::-1] if Trait.OLDEST_FIRST in issuer.traits else columns


def _row(
    random: Random,
    line: str,
    columns: tuple[Column, ...],
    words: Convention,
    house: dict[str, str],
    notes: Iterator[int],
) -> Row:
    parts = _ROW.fullmatch(line)
    if not parts:
        return Row(line)
    marks, key = parts["marks"], parts["key"]
    label = house.get(key) or random.choice(parts["label"].split(" | "))
    if key == "blank":
        return Row(label, key, indented=True)
    values = tuple(_value(key, column.figures, words.decimals) for column in columns)
    note = words.note.format(next(notes)) if "=" not in marks and random.random() < 0.6 else ""
    return Row(label, key, tuple(-v if "-" in marks else v for v in values), "=" in marks, ">" in marks, note)


def _value(key: str, figures: Figures, decimals: int) -> Decimal:
    if key == "per_share":
        return (Decimal(figures["to_owners"]) / figures["capital"]).quantize(Decimal("0.01"))
    return Decimal(figures["revenue" if key == "total_revenue" else key]).scaleb(-decimals)
