"""The rules, applied to the text and tables that another parser gave."""

from collections.abc import Iterator, Mapping, Sequence

from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.parsers.markup import Part
from skillgrow.scenarios.financial_pdf.parsers.typeset import typeset
from skillgrow.scenarios.financial_pdf.rules.labels import tight, wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.statements.extract import extract
from skillgrow.scenarios.financial_pdf.statements.periods import years_in
from skillgrow.scenarios.financial_pdf.statements.titles import Titles
from skillgrow.scenarios.financial_pdf.statements.units import scale_in

_LONGEST_CAPTION = 250
_CAPTION_PARTS = 4


def read_parts(
    name: str, sha256: str, pages: Mapping[int, Sequence[Part]], rules: Rules
) -> tuple[DocumentIR, Extraction]:
    titles = Titles(rules)
    parted = {number: list(_with_titles_apart(parts, titles, rules)) for number, parts in pages.items()}
    document = typeset(name, sha256, parted)
    return document, extract(document, rules)


def _with_titles_apart(parts: Sequence[Part], titles: Titles, rules: Rules) -> Iterator[Part]:
    """Parsers join the lines above a table into one paragraph: the title, then its date or unit."""
    for index, part in enumerate(parts):
        above_a_table = not all(isinstance(each, str) for each in parts[index : index + 1 + _CAPTION_PARTS])
        if isinstance(part, str) and above_a_table and len(part) <= _LONGEST_CAPTION:
            yield from _split_title(part, titles, rules)
        else:
            yield part


def _split_title(text: str, titles: Titles, rules: Rules) -> list[str]:
    words, fold = text.split(), wording(rules.labels).fold
    for cut in range(1, len(words)):
        title, rest = tight(" ".join(words[:cut])), tight(" ".join(words[cut:]))
        if not rest[0].islower() and titles.statement_of(title):
            is_caption = years_in(fold(rest), rules.periods) or scale_in(fold(rest), rules.units)
            return [title, rest] if is_caption else [text]
    return [text]
