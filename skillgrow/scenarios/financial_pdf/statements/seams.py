"""A label that breaks where one page of a statement ends and the next begins."""

from skillgrow.scenarios.financial_pdf.extraction import Table
from skillgrow.scenarios.financial_pdf.rules.labels import Wording, tight, wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found
from skillgrow.scenarios.financial_pdf.statements.units import scale_in


def rejoined(earlier: Table, later: Table, rules: Rules) -> tuple[Table, Table]:
    """Give the whole label to the part of the row that has the figures."""
    if earlier.page == later.page or not earlier.rows or not later.rows:
        return earlier, later
    words = wording(rules.labels)
    last, first = earlier.rows[-1], later.rows[0]
    is_unit = scale_in(words.fold(first.label), rules.units) and not any(first.cells)
    if any(last.cells) == any(first.cells) or is_unit or not _reads_on(last.label, first.label, words):
        return earlier, later
    label = {"label": tight(f"{last.label} {first.label}")}
    if any(last.cells):
        above, below = (*earlier.rows[:-1], last.model_copy(update=label)), later.rows[1:]
    else:
        above, below = earlier.rows[:-1], (first.model_copy(update=label), *later.rows[1:])
    return earlier.model_copy(update={"rows": above}), later.model_copy(update={"rows": below})


def _reads_on(start: str, rest: str, words: Wording) -> bool:
    text = words.fold(start)
    if text.endswith(":") or found(words.rules.new_row, words.fold(rest)):
        return False
    return rest[:1].islower() or text.count("(") > text.count(")") or found(words.rules.unfinished, text)
