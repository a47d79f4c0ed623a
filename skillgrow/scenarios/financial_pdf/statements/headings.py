"""Which of the words above a table head which column, level by level."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from skillgrow.scenarios.financial_pdf.document import Word
from skillgrow.scenarios.financial_pdf.rules.labels import has_han, wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import find_all
from skillgrow.scenarios.financial_pdf.statements.grid import YEAR_LIKE, Slot
from skillgrow.scenarios.financial_pdf.statements.lines import NEAR, TextLine, joined
from skillgrow.scenarios.financial_pdf.statements.periods import mentions

_WIDEST = 170
"""How far, in points, a column's heading may begin to the left of its figures' right edge."""

_WIDEST_IN_DATE = 2.5
"""In line heights."""

Territory = tuple[float, float]


@dataclass
class Heading:
    """The phrases above one column, from the top down."""

    own: list[Word] = field(default_factory=list)
    """Those that stand over this column more than any other."""
    sure: list[Word] = field(default_factory=list)
    """With those that span it."""
    all: list[Word] = field(default_factory=list)
    """With the nearest one of any level where columns are grouped unevenly."""


def heading_phrases(line: TextLine, rules: Rules) -> list[Word]:
    """A line's phrases. A date stays whole however widely it is spaced, and two dates part however close."""
    if line.headings is None:
        line.headings = _phrases(line, rules) if len(line.words) > 1 else line.words
    return line.headings


def _phrases(line: TextLine, rules: Rules) -> list[Word]:
    words = line.words
    fold = wording(rules.labels).fold
    text, starts = "", []
    for before, word in zip([None, *words], words, strict=False):
        text += _space(before, word, line.height) if before else ""
        starts.append(len(text))
        text += fold(word.text)
    named = mentions(text, rules.periods)
    whole = [match.span() for match in find_all(rules.periods.dates, text)] + [
        (m.start, m.end) for m in named
    ]
    gaps = {
        index: gap
        for index in range(1, len(words))
        if (gap := words[index].x0 - words[index - 1].x1) > _WIDEST_IN_DATE * line.height
        or _begins_years(words, index)
        or not any(start < starts[index] < end for start, end in whole)
    }
    cuts = {i for i, gap in gaps.items() if gap > NEAR * line.height or _are_apart(words[i - 1], words[i])}
    for first, second in pairwise(named):
        between = [index for index in gaps if first.end <= starts[index] <= second.start]
        if between:
            cuts.add(max(between, key=gaps.__getitem__))
    return [_phrase(words[start:end], line.height) for start, end in pairwise([0, *sorted(cuts), len(words)])]


def _begins_years(words: Sequence[Word], index: int) -> bool:
    """In `December 31,  2024  2023`, the first year heads a column, as the second does."""
    pair = words[index : index + 2]
    return len(pair) == 2 and all(YEAR_LIKE.fullmatch(word.text) for word in pair)


def territories(slots: Sequence[Slot]) -> list[Territory]:
    """The strip in which each column's heading may stand. Figures keep right, so it reaches left."""
    edges = [left.x1 + 0.15 * max(right.x0 - left.x1, 0) for left, right in pairwise(slots)]
    first, last = slots[0], slots[-1]
    pitch = max(slots[1].x1 - first.x1 if edges else 120, first.x1 - first.x0 + 10)
    bounds = [first.x1 - pitch, *edges, last.x1 + 25]
    return [(max(left, right - _WIDEST), right) for left, right in pairwise(bounds)]


def assign(levels: Sequence[Sequence[Word]], slots: Sequence[Slot]) -> list[Heading]:
    """Give each column its phrases from each level."""
    areas = territories(slots)
    headings = [Heading() for _ in slots]
    for level in levels:
        inside = [phrase for phrase in level if over_columns(phrase, areas)]
        covers = [_covered(phrase, areas, slots) for phrase in inside]
        for phrase in inside:
            headings[max(range(len(areas)), key=lambda i: _overlap(phrase, areas[i]))].own.append(phrase)
        for index, heading in enumerate(headings):
            spanning = _spanning(index, inside, covers, areas)
            heading.sure += spanning
            if not spanning and 2 <= len(inside) <= len(areas) - 2:
                centre = sum(areas[index])
                spanning = [min(inside, key=lambda phrase: abs(phrase.x0 + phrase.x1 - centre))]
            heading.all += spanning
    return headings


def over_columns(phrase: Word, areas: Sequence[Territory]) -> bool:
    left, _, right, _, _ = phrase
    touched = [area for area in areas if area[0] < right and left < area[1]]
    return sum([_overlap(phrase, area) for area in touched]) > 0.4 * (right - left)


def _spanning(
    index: int, level: Sequence[Word], covers: Sequence[list[int]], areas: Sequence[Territory]
) -> list[Word]:
    """A column's phrases on one level: by equal shares where the columns divide evenly, else by overlap."""
    if len(level) == 1 and _spans_all(level[0], areas):
        return [level[0]]
    share, rest = divmod(len(areas), len(level) or 1)
    divides = len(level) > 1 and share > 1 and not rest
    if divides and all(i // share == n for n, covered in enumerate(covers) for i in covered):
        return [level[index // share]]
    return [phrase for phrase, covered in zip(level, covers, strict=True) if index in covered]


def _spans_all(phrase: Word, areas: Sequence[Territory]) -> bool:
    """Whether a phrase such as `Years ended May 31,` is centred over all the columns."""
    left, right = areas[0][0], areas[-1][1]
    centred = abs(phrase.x0 + phrase.x1 - left - right) < 0.25 * (right - left)
    return (
        centred and len(phrase.text) > 10 and not YEAR_LIKE.search(phrase.text) and not has_han(phrase.text)
    )


def _covered(phrase: Word, areas: Sequence[Territory], slots: Sequence[Slot]) -> list[int]:
    width = phrase.x1 - phrase.x0
    return [
        index
        for index, (area, slot) in enumerate(zip(areas, slots, strict=True))
        if _overlap(phrase, area) > 0.35 * width
        or _overlap(phrase, (slot.x0, slot.x1)) > 0.7 * (slot.x1 - slot.x0)
    ]


def _overlap(phrase: Word, area: Territory) -> float:
    return min(phrase.x1, area[1]) - max(phrase.x0, area[0])


def _phrase(words: Sequence[Word], height: float) -> Word:
    if len(words) == 1:
        return words[0]
    text = words[0].text + "".join(_space(a, b, height) + b.text for a, b in pairwise(words))
    return Word(*joined(words)[:4], text)


def _are_apart(before: Word, word: Word) -> bool:
    """Chinese has no spaces within a phrase, so any between two words of some length parts them."""
    return all(len(each.text) > 2 and each.text.isalpha() and has_han(each.text) for each in (before, word))


def _space(before: Word, word: Word, height: float) -> str:
    """Nothing beside a Chinese character, or between the digits of a letter-spaced number."""
    if has_han(before.text[-1] + word.text[0]):
        return ""
    digits = len(before.text) == len(word.text) == 1 and (before.text + word.text).isdecimal()
    return "" if digits and word.x0 - before.x1 < height else " "
