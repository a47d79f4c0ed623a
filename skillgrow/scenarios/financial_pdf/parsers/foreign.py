"""A profile's `metrics`, set out as statements again so that our rules can name and test them."""

import re
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from itertools import groupby, takewhile

from skillgrow.scenarios.financial_pdf.extraction import Cell, Extraction, Fact, Unit
from skillgrow.scenarios.financial_pdf.parsers.markup import Grid, GridCell, Part, parse_markdown
from skillgrow.scenarios.financial_pdf.parsers.reading import read_parts
from skillgrow.scenarios.financial_pdf.profile.read import NamedFigure, PrintedFigure, PrintedTable, Profile
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.statements.numbers import parse_number
from skillgrow.scenarios.financial_pdf.statements.periods import years_in
from skillgrow.scenarios.financial_pdf.statements.titles import Titles
from skillgrow.scenarios.financial_pdf.statements.units import scale_in

_CAPTION_LINES = 8
_LONGEST_EXPONENT = 30


def extract_profile(profile: Profile, rules: Rules) -> Extraction:
    """What the profile says. Its own `facts`, where it has any, replace those that our rules name."""
    parsed = parse_markdown(profile.markdown)
    pages = _statements(profile, [part for parts in parsed.values() for part in parts], rules) or parsed
    extraction = read_parts(profile.name, profile.meta.input_sha256 or "", pages, rules)[1]
    facts = {(fact.concept, fact.year): fact for fact in extraction.facts}
    for named in profile.summary.facts:
        facts[named.concept, named.year] = _fact(named, facts.get((named.concept, named.year)), extraction)
    company = profile.summary.company or extraction.company
    return extraction.model_copy(update={"facts": tuple(facts.values()), "company": company})


def normalized(metric: PrintedFigure) -> Decimal | None:
    """The number that the tool made of a figure."""
    try:
        number = Decimal(metric.normalized_value)
    except InvalidOperation:
        return None
    return number if number.is_finite() and abs(number.adjusted()) < _LONGEST_EXPONENT else None


def _statements(profile: Profile, parsed: Sequence[Part], rules: Rules) -> dict[int, list[Part]]:
    described = {table.table_id: table for table in profile.tables}
    tables: dict[tuple[str, str, int], list[PrintedFigure]] = {}
    for metric in profile.summary.metrics:
        page = metric.page or described.get(metric.table_id, PrintedTable()).page or 1
        tables.setdefault((metric.statement, metric.table_id, page), []).append(metric)
    pages: dict[int, list[Part]] = {}
    titles = Titles(rules)
    for (statement, table_id, page), metrics in tables.items():
        table = described.get(table_id, PrintedTable())
        title = _title([statement, table.statement, table.table_type], titles)
        dated, units = _caption(title, parsed, titles, rules)
        caption = dict.fromkeys([*(dated[:1] or [profile.summary.period or ""]), *units[:2]])
        periods = [metric.period for metric in profile.summary.metrics if metric.statement == statement]
        pages.setdefault(page, []).extend([title, *caption, _grid(metrics, periods)])
    return pages


def _title(names: Sequence[str], titles: Titles) -> str:
    """The first name that the rules know, as it is or as a key such as `cash_flow`."""
    for name in filter(None, names):
        words = name.replace("_", " ").capitalize()
        if known := next(filter(titles.statement_of, (name, words, f"{words} statement")), None):
            return known
    return names[0]


def _caption(title: str, parsed: Sequence[Part], titles: Titles, rules: Rules) -> tuple[list[str], list[str]]:
    """The dates and the units below a statement's title in the Markdown. `metrics` lack both."""
    statement, fold = titles.statement_of(title), wording(rules.labels).fold
    places = [
        index
        for index, part in enumerate(parsed)
        if isinstance(part, str) and (part == title or (statement and titles.statement_of(part) == statement))
    ]
    for index in sorted(places, key=lambda index: parsed[index] != title):
        following = parsed[index + 1 : index + 2 + _CAPTION_LINES]
        lines = [str(part) for part in takewhile(lambda part: isinstance(part, str), following)]
        if len(lines) < len(following) and not isinstance(table := following[len(lines)], str):
            dated = [line for line in lines if years_in(fold(line), rules.periods)]
            texts = lines + [
                cell.text for row in table[:3] for cell in row if parse_number(cell.text) is None
            ]
            return dated, [text for text in texts if scale_in(fold(text), rules.units)]
    return [], []


def _grid(metrics: Sequence[PrintedFigure], order: Sequence[str]) -> Grid:
    """Tools list figures row by row or column by column, and one label may head several rows.

    `order` has the whole statement's periods, since a page of it may begin with a blank cell.
    """
    columns = {period: n for n, period in enumerate(sorted({m.period for m in metrics}, key=order.index), 1)}
    by_rows = len(list(groupby(metric.period for metric in metrics))) > len(columns)
    rows: Grid = []
    for metric in metrics:
        cell = GridCell(_printed(metric), columns[metric.period])
        same = (row for row in (rows[-1:] if by_rows else rows) if row[0].text == metric.item)
        if row := next((row for row in same if all(other.column != cell.column for other in row)), None):
            row.append(cell)
        else:
            rows.append([GridCell(metric.item, 0), cell])
    return [[GridCell(period, column) for period, column in columns.items()], *rows]


def _printed(metric: PrintedFigure) -> str:
    """The figure as printed, unless that would be read as another number than the tool's, or as none."""
    number = normalized(metric)
    plain = not metric.value or metric.value[-1] in "0123456789)"
    text = f"{number:,f}" if plain and number not in (None, parse_number(metric.value)) else metric.value
    # A few bare digits could pass for a note, a year or a page number. With a sign they cannot.
    return f"{parse_number(text):+}" if re.fullmatch(r"\(?[1-9][0-9]{0,3}\)?", text) else text


def _fact(named: NamedFigure, ours: Fact | None, extraction: Extraction) -> Fact:
    """A tool's fact, tied to the cell that it seems to come from. With no such cell it has no evidence."""
    stated = {"amount": named.amount, "currency": named.currency}
    if ours and ours.amount == named.amount:
        return ours.model_copy(update=stated)
    fact = Fact(
        concept=named.concept,
        year=named.year,
        amount=named.amount,
        currency=named.currency,
        label=named.label,
        table="",
        cell=Cell(text="", page=named.page or 1, bbox=(0, 0, 0, 0)),
    )
    metrics = [m for m in extraction.metrics() if m.column.year == named.year]
    for table, _, column, cell, value in sorted(metrics, key=lambda m: m.row.label != named.label):
        units = [table.unit] if table.unit.phrase else [Unit(scale=10**power) for power in range(10)]
        if not ours and abs(value) < 1000 and int(value.as_tuple().exponent) <= -2:
            units.append(Unit())  # As an amount per share is printed, whatever the table's unit.
        if unit := next((unit for unit in units if abs(value) * unit.scale == abs(named.amount)), None):
            return fact.model_copy(
                update={"table": table.id, "cell": cell, "heading": column.heading, "unit": unit}
            )
    return ours.model_copy(update=stated) if ours else fact
