"""A profile's `metrics`, set out as statements again so that our rules can name and test them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation
from itertools import takewhile

from skillgrow.scenarios.financial_pdf.extraction import Cell, Extraction, Fact, Unit
from skillgrow.scenarios.financial_pdf.parsers.markup import Grid, GridCell, Part, parse_markdown
from skillgrow.scenarios.financial_pdf.parsers.typeset import typeset
from skillgrow.scenarios.financial_pdf.profile.read import NamedFigure, PrintedFigure, Profile
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.statements.extract import extract
from skillgrow.scenarios.financial_pdf.statements.numbers import parse_number
from skillgrow.scenarios.financial_pdf.statements.titles import Titles
from skillgrow.scenarios.financial_pdf.statements.units import scale_in

_CAPTION_LINES = 5
_LONGEST_EXPONENT = 30


def extract_profile(profile: Profile, rules: Rules) -> Extraction:
    """What the profile says. Its own `facts`, where it has any, replace those that our rules name."""
    parsed = parse_markdown(profile.markdown)
    pages = _statements(profile, [part for parts in parsed.values() for part in parts], rules) or parsed
    extraction = extract(typeset(profile.name, profile.meta.input_sha256 or "", pages), rules)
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
    tables: dict[tuple[str, str, int], list[PrintedFigure]] = {}
    table_pages = {table.table_id: table.page for table in profile.tables}
    for metric in profile.summary.metrics:
        page = metric.page or table_pages.get(metric.table_id) or 1
        tables.setdefault((metric.statement, metric.table_id, page), []).append(metric)
    pages: dict[int, list[Part]] = {}
    titles = Titles(rules)
    for (statement, _, page), metrics in tables.items():
        words = statement.replace("_", " ").capitalize()
        title = next(
            (t for t in (statement, words, f"{words} statement") if titles.statement_of(t)), statement
        )
        caption = list(_caption(title, parsed, titles, rules)) or [profile.summary.period or ""]
        pages.setdefault(page, []).extend([title, *caption, _grid(metrics)])
    return pages


def _caption(title: str, parsed: Sequence[Part], titles: Titles, rules: Rules) -> Iterator[str]:
    """What the Markdown has below a statement's title, and its table's unit. `metrics` lack both."""
    statement = titles.statement_of(title)
    places = [
        index
        for index, part in enumerate(parsed)
        if isinstance(part, str) and (part == title or (statement and titles.statement_of(part) == statement))
    ]
    for index in sorted(places, key=lambda index: parsed[index] != title):
        following = parsed[index + 1 : index + 2 + _CAPTION_LINES]
        lines = list(takewhile(lambda part: isinstance(part, str), following))
        if len(lines) < len(following):
            yield from map(str, lines)
            table, fold = following[len(lines)], wording(rules.labels).fold
            head = [] if isinstance(table, str) else [cell.text for row in table[:3] for cell in row]
            yield from [text for text in head if scale_in(fold(text), rules.units)][:1]
            return


def _grid(metrics: Sequence[PrintedFigure]) -> Grid:
    """Rows in order of appearance. A label that comes again for the same period is another row."""
    columns = {period: n for n, period in enumerate(dict.fromkeys(m.period for m in metrics), 1)}
    seen: Counter[tuple[str, str]] = Counter()
    rows: dict[tuple[str, int], list[GridCell]] = {}
    for metric in metrics:
        seen[metric.item, metric.period] += 1
        row = rows.setdefault((metric.item, seen[metric.item, metric.period]), [GridCell(metric.item, 0)])
        row.append(GridCell(_printed(metric), columns[metric.period]))
    return [[GridCell(period, column) for period, column in columns.items()], *rows.values()]


def _printed(metric: PrintedFigure) -> str:
    """The figure as printed, unless that would be read as another number than the tool's."""
    number = normalized(metric)
    plain = not metric.value or metric.value[-1] in "0123456789)"
    return f"{number:,f}" if plain and number not in (None, parse_number(metric.value)) else metric.value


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
        scales = [table.unit.scale] if table.unit.phrase else [10**power for power in range(10)]
        if scale := next((scale for scale in scales if abs(value) * scale == abs(named.amount)), None):
            unit = Unit(scale=scale, currency=named.currency, phrase=table.unit.phrase)
            return fact.model_copy(
                update={"table": table.id, "cell": cell, "heading": column.heading, "unit": unit}
            )
    return ours.model_copy(update=stated) if ours else fact
