"""Signs, on the pages around a chosen statement, that the real one was missed."""

from collections.abc import Iterator

from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Doubt
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.statements.periods import months_covered
from skillgrow.scenarios.financial_pdf.statements.scan import Run, Scan

_PAGES_BEFORE = 6
_PAGES_OF_NOTES = 4
"""A page of contents names the notes too, but only the notes do so page after page."""


def surroundings_doubts(
    name: str, run: Run, scan: Scan, document: DocumentIR, rules: Rules, longest: int
) -> Iterator[Doubt]:
    page = run.first_page
    if len({each for each in scan.notes_pages if 0 <= page - each <= _PAGES_BEFORE}) >= _PAGES_OF_NOTES:
        yield Doubt(cause="among_notes", statement=name, pages=(page,))
    read = {layout.lines[-1].page.number for each in scan.runs if each.title for layout in each.layouts}
    for other in {page - 1, run.last_page + 1} - read:
        if 1 <= other <= len(document.pages) and _is_longer(
            document.skims[other - 1].text, run, rules, longest
        ):
            yield Doubt(cause="longer_period", statement=name, pages=(page, other))


def _is_longer(text: str, run: Run, rules: Rules, longest: int) -> bool:
    """Whether a page has most of a statement's labels, and names a longer period."""
    months, labels = run.head.months or longest, run.head.labels
    if months >= longest:
        return False
    letters = "".join(filter(str.isalpha, text)).lower()
    if 4 * sum(label in letters for label in labels) <= 3 * len(labels):
        return False
    return months < (months_covered(wording(rules.labels).fold_page(text), rules.periods) or 0) <= longest
