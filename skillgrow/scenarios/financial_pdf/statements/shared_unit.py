"""The unit of a statement that states none: that of its fellows, of the notes, or of its figures in prose."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Doubt, Span, Table, Unit
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import find_all, found
from skillgrow.scenarios.financial_pdf.statements.lines import span_of
from skillgrow.scenarios.financial_pdf.statements.numbers import parse_number
from skillgrow.scenarios.financial_pdf.statements.units import completed, currency_in, read_unit, scale_in

_FIRST_NOTES = 8
"""How many pages after the statements may say what they are presented in."""
_SCALES = (1, 1000, 1_000_000)
_FEWEST_REPEATS = 3
_DECOY = Decimal("1.37")
"""A scale that is off by this factor shows how many figures match by chance."""


def with_units(
    tables: Sequence[Table], document: DocumentIR, rules: Rules
) -> tuple[list[Table], list[Doubt]]:
    primary = [table for table in tables if table.primary]
    if not primary:
        return list(tables), []
    stated = [table.unit for table in primary if table.unit.phrase]
    shared, doubts = stated[0] if len({unit.scale for unit in stated}) == 1 else Unit(), []
    pages = range(
        min(t.page for t in primary),
        min(max(t.page for t in primary) + _FIRST_NOTES, len(document.pages)) + 1,
    )
    if not any(map(_has_cents, primary)):
        repeated = _scale_in_prose(primary, document, rules)
        if not stated:
            shared = (
                repeated or _scale_in_notes(pages, document, rules) or _whole_units(primary, document, rules)
            )
        elif repeated and all(unit.scale != repeated.scale for unit in stated):
            doubts = [Doubt(cause="two_units", statement=str(primary[0].statement), pages=(primary[0].page,))]
    currency = next((table.unit.currency for table in primary if table.unit.currency), None)
    shared = shared.model_copy(update={"currency": currency or _currency(pages, document, rules)})
    return [
        t.model_copy(update={"unit": completed(t.unit, shared)}) if t.statement else t for t in tables
    ], doubts


def _values(table: Table) -> Iterator[Decimal]:
    for row in table.rows:
        for column, cell in zip(table.columns, row.cells, strict=True):
            if cell and cell.value and column.role == "amount":
                yield abs(cell.value)


def _has_cents(table: Table) -> bool:
    return any(value >= 100_000 and value.as_tuple().exponent == -2 for value in _values(table))


def _scale_in_prose(primary: Sequence[Table], document: DocumentIR, rules: Rules) -> Unit | None:
    """The scale at which the report's sentences repeat the statements' figures, as `$41.2 million` does."""
    multipliers = rules.units.in_prose
    if not multipliers:
        return None
    names = "|".join(map(re.escape, sorted(multipliers, key=len, reverse=True)))
    pattern = re.compile(rf"(\d[\d,]*\.\d+|\d[\d.]*,\d\d?) ?({names})(?![a-z])")
    said: dict[tuple[int, int], tuple[int, str]] = {}
    for number, skim in enumerate(document.skims, 1):
        for figure, name in pattern.findall(skim.text):
            value = parse_number(figure) or parse_number(figure, ",")
            if value and len(value.as_tuple().digits) >= 3:
                step = max(int(Decimal(multipliers[name]).scaleb(int(value.as_tuple().exponent))), 1)
                said.setdefault((step, int(value * multipliers[name] / step)), (number, figure))
    if len(said) < _FEWEST_REPEATS:
        return None
    values, steps = {value for table in primary for value in _values(table)}, {step for step, _ in said}

    def repeats(scale: int | Decimal) -> set[tuple[int, int]]:
        return said.keys() & {(step, round(value * scale / step)) for value in values for step in steps}

    scale, *others = sorted(
        {*_SCALES, *(table.unit.scale for table in primary)}, key=lambda each: -len(repeats(each))
    )
    decoys = [*map(Decimal, others), scale * _DECOY, scale / _DECOY]
    by_chance = max(len(repeats(each)) for each in decoys)
    if len(repeats(scale)) < _FEWEST_REPEATS + 2 * by_chance:
        return None
    number, figure = said[max(repeats(scale))]
    return Unit(scale=scale, phrase=_line_with(figure, number, document))


def _line_with(text: str, number: int, document: DocumentIR) -> Span | None:
    page = document.page(number)
    return next((span_of(line, page) for line in page.lines if any(text in word.text for word in line)), None)


def _scale_in_notes(pages: Sequence[int], document: DocumentIR, rules: Rules) -> Unit | None:
    words = wording(rules.labels)
    for number in pages:
        lines = words.fold_page(document.skims[number - 1].text).split("\n")
        if any(found(rules.units.general, line) and scale_in(line, rules.units) for line in lines):
            page = document.page(number)
            texts = ((line, words.fold(" ".join(word.text for word in line))) for line in page.lines)
            unit = read_unit(
                [(line, page) for line, text in texts if found(rules.units.general, text)], rules
            )
            return unit if unit.scale > 1 else None
    return None


def _whole_units(primary: Sequence[Table], document: DocumentIR, rules: Rules) -> Unit:
    """Figures of eight digits after a currency sign, on pages that name no scale, are as they stand."""
    fold = wording(rules.labels).fold_page
    texts = {table.page: fold(document.skims[table.page - 1].text) for table in primary}
    largest = max((value for table in primary for value in _values(table)), default=0)
    if largest < 10_000_000 or any((scale_in(text, rules.units) or 1) > 1 for text in texts.values()):
        return Unit()
    signs = (_line_with(sign, primary[0].page, document) for sign in "$£€")
    return Unit(phrase=next(filter(None, signs), None))


def _currency(pages: Sequence[int], document: DocumentIR, rules: Rules) -> str | None:
    """The currency that the first notes say the statements are in; else what their symbol usually means."""
    fold = wording(rules.labels).fold_page
    texts = [" ".join(fold(document.skims[number - 1].text).split()) for number in pages]
    for text in texts:
        for match in find_all(rules.units.general, text):
            if currency := currency_in(text[match.start() : match.end() + 60], rules.units):
                return currency
    usual = next(
        (
            code
            for symbol, code in rules.units.shared_symbols.items()
            if symbol in "".join(texts[:-_FIRST_NOTES] or texts)
        ),
        None,
    )
    before = fold(" ".join(skim.text for skim in document.skims[max(pages[0] - 3, 0) : pages[0]]))
    return None if found(rules.units.foreign, before) else usual
