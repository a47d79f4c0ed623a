"""Words of one line that belong together, because no more than a space parts them."""

import re
from dataclasses import dataclass
from itertools import pairwise

from skillgrow.scenarios.financial_pdf.document import Word, group_lines
from skillgrow.scenarios.financial_pdf.tables.grid import is_figure
from skillgrow.scenarios.financial_pdf.tables.rulings import Ruling

_LEADER = re.compile(r"[.…·_]{4,}|…+$|^[-=]{5,}$")
_OPENS = re.compile(r"[$€£¥(•●▪■◦·\uf000-\uf8ff]+")
_CLOSES = re.compile(r"[)%*]+")
_SPACE = 0.55
"""The widest gap within a phrase, as a share of the text's height."""


@dataclass
class Phrase:
    words: list[Word]

    @property
    def x0(self) -> float:
        return self.words[0].x0

    @property
    def x1(self) -> float:
        return self.words[-1].x1

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def is_fragment(self) -> bool:
        """One character of a Chinese heading whose characters are spread across its column."""
        return len(self.words) == 1 and bool(re.fullmatch("[\u4e00-\u9fff]", self.text))

    @property
    def is_prose(self) -> bool:
        return sum(len(word.text) > 1 and word.text[:2].isalpha() for word in self.words) >= 6 or (
            len(self.text) > 24 and "，" in self.text
        )


@dataclass
class TextLine:
    phrases: list[Phrase]
    top: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def text_lines(words: list[Word], dividers: list[Ruling]) -> list[TextLine]:
    lines = []
    for line in group_lines(words):
        if kept := _without_leaders(line):
            typical = sorted(kept, key=lambda word: word.y1 - word.y0)[len(kept) // 2]
            crossing = [d.at for d in dividers if d.start < (typical.y0 + typical.y1) / 2 < d.end]
            lines.append(TextLine(_phrases(kept, typical.y1 - typical.y0, crossing), typical.y0, typical.y1))
    return lines


def _without_leaders(line: list[Word]) -> list[Word]:
    spaced_dots = sum(word.text == "." for word in line) > 3
    kept = []
    for word in line:
        leader = _LEADER.search(word.text)
        if leader and leader.end() == len(word.text):
            if share := leader.start() / len(word.text):
                kept.append(
                    word._replace(x1=word.x0 + share * (word.x1 - word.x0), text=word.text[: leader.start()])
                )
        elif not (spaced_dots and word.text == "."):
            kept.append(word)
    return kept


def _phrases(line: list[Word], height: float, dividers: list[float]) -> list[Phrase]:
    phrases = [Phrase([line[0]])]
    spaces = _stretched_spaces(line)
    for last, word in pairwise(line):
        divided = any(last.x1 - 1 <= x <= word.x0 + 1 for x in dividers)
        gap = word.x0 - last.x1
        if divided or (_parted(last, word, gap / height) and not any(0.9 < gap / s < 1.5 for s in spaces)):
            phrases.append(Phrase([word]))
        else:
            phrases[-1].words.append(word)
    return phrases


def _stretched_spaces(line: list[Word]) -> list[float]:
    """Justified prose has wide gaps too, but they are all alike and come before words in lower case."""
    gaps = sorted(after.x0 - before.x1 for before, after in pairwise(line) if after.text.islower())
    alike = [low for low, high in zip(gaps, gaps[2:], strict=False) if low > 0 and high - low < 0.03 * high]
    return alike[:1] if len(gaps) > 0.4 * len(line) else []


def _parted(left: Word, right: Word, gap: float) -> bool:
    if _OPENS.fullmatch(left.text) or (_CLOSES.fullmatch(right.text) and gap < 1):
        return False
    if is_figure(left.text) and left.text[-1] not in ",-–" and (is_figure(right.text) or right.text == "$"):
        return gap > (_SPACE if right.text in "-–" else 0.35)
    return gap > _SPACE
