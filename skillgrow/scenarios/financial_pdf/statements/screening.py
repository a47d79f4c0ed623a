"""Finding the few pages of a long report that may begin a statement, from their plain text alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.rules.labels import Wording, tight
from skillgrow.scenarios.financial_pdf.statements.titles import NOTES, Titles

MAYBE = "maybe"
"""A page whose words must be placed before it can be told whether it has a title."""

_SHORT = 16
_FIGURE = re.compile(r"\d\d[\d,.]\d*\)?\s|\d[,.]\d")
_FEWEST_FIGURES = 8
_LONGEST_LINE = 130
_WIDE_GAP = re.compile(r"\s{3,}")


def screen(document: DocumentIR, titles: Titles, wording: Wording) -> dict[int, str]:
    """By page: MAYBE, or NOTES where the only title is that of the notes. Other pages have no title."""
    if len(document.pages) <= _SHORT:
        return dict.fromkeys(range(1, len(document.pages) + 1), MAYBE)
    pages = {1: MAYBE}
    texts = [skim.text for skim in document.skims]
    for number, (text, following) in enumerate(zip(texts, [*texts[1:], ""], strict=True), 1):
        named = set(_named(text, titles, wording))
        if named == {NOTES}:
            pages[number] = NOTES
        elif named and (has_figures(text) or has_figures(following)):
            pages[number] = MAYBE
    return pages


def has_figures(text: str) -> bool:
    return next(islice(_FIGURE.finditer(text), _FEWEST_FIGURES - 1, None), None) is not None


def _named(text: str, titles: Titles, wording: Wording) -> Iterator[str]:
    folded = wording.fold_page(text)
    places = {folded.count("\n", 0, place) for cue in titles.cues for place in _places(folded, cue)}
    lines = text.split("\n") if places else []
    for index in places:
        line = lines[index].strip()
        if len(line) > _LONGEST_LINE and not _WIDE_GAP.search(line):
            continue
        if statement := next(filter(None, map(titles.statement_of, _readings(lines, index))), None):
            yield statement
        elif len(line) < 3 or (line.isascii() and line.isalpha() and line[0].isupper()):
            yield MAYBE  # Where each word or character is a line of its own, the order may be any.


def _places(text: str, cue: str) -> Iterator[int]:
    place = text.find(cue)
    while place >= 0:
        yield place
        place = text.find(cue, place + 1)


def _readings(lines: Sequence[str], index: int) -> Iterator[str]:
    """The line, its parts, and what it makes with short lines beside it."""
    yield from (tight(part) for part in _WIDE_GAP.split(lines[index].strip()))
    for start, end in ((0, 2), (-1, 1), (-1, 2), (0, 3), (-2, 1)):
        parts = [line.strip() for line in lines[max(index + start, 0) : index + end]]
        if all(0 < len(part) < (42 if part.isascii() else 32) for part in parts):
            yield tight(" ".join(parts))
