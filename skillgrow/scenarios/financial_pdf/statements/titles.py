"""Statement titles: which statement a line names, and whose."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from skillgrow.scenarios.financial_pdf.document import Line, Page, Word
from skillgrow.scenarios.financial_pdf.extraction import Scope, Span
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found, matches_whole, remove
from skillgrow.scenarios.financial_pdf.statements.lines import phrases, span_of

NOTES = "notes"
"""What the title of the notes names. It ends the statement before it and begins none."""

_LONGEST = 130
_MOST_LINES = 3
_SPACED_OUT = 10
_FIGURE = re.compile(r"[$(-]*\d{1,3}(?:(?:,\d{3})+(?:\.\d+)?|\.\d+)\)?")
"""How a row ends. On a landscape page, a row may share its line with the facing page's title."""


class Title(NamedTuple):
    statement: str
    scope: Scope
    span: Span
    lines: int = 1


class Titles:
    """Recognises titles by one set of rules."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules.statements
        self._wording = wording(rules.labels)
        statements = self._rules.statements
        self._listed = {self.core(title): name for name, each in statements.items() for title in each.titles}
        self._patterns = {name: each.patterns for name, each in statements.items()} | {
            NOTES: self._rules.notes
        }
        cues = [*self._rules.cues, *(max(title.split(), key=len) for title in self._listed if title)]
        self.cues = tuple(dict.fromkeys(cues))
        self._cue = re.compile("|".join(map(re.escape, self.cues)))

    def core(self, text: str) -> str:
        """A title as rules list it: without its qualifiers."""
        return self._core(self._wording.key(text))

    def statement_of(self, text: str) -> str | None:
        if len(text) > _LONGEST or text[-1:] in ".。,，;；" or text[:1].islower():
            return None
        for key in self._wording.keys(text):
            core = self._core(key)
            if core != key and matches_whole(self._rules.notes, key):
                return NOTES
            if core and core in self._listed:
                return self._listed[core]
            for name, patterns in self._patterns.items():
                if matches_whole(patterns, core):
                    return name
        return None

    def scope_of(self, text: str) -> Scope:
        folded = self._wording.fold(text)
        if found(self._rules.consolidated, folded):
            return "consolidated"
        return "parent" if found(self._rules.parent, folded) else "unstated"

    def is_summary(self, title: Title) -> bool:
        return found(self._rules.summary, self._wording.fold(title.span.text))

    def among(self, lines: Sequence[Line], page: Page) -> dict[int, Title]:
        """Titles, by the line that each begins on."""
        titles: dict[int, Title] = {}
        free, is_portrait = 0, page.width < page.height
        for index, words in enumerate(lines):
            if index < free or (is_portrait and _FIGURE.fullmatch(words[-1].text)):
                continue
            text = _text(words)
            if not self._cue.search(text.lower() if text.isascii() else self._wording.fold(text)):
                continue
            if title := self._on_line(words, page):
                start = index
                if title.scope == "unstated" and index > free:  # The line above may say whose it is.
                    longer = self._wrapped(lines[index - 1 : index + 1], page)
                    if longer and longer.scope != "unstated" and len(lines[index - 1]) < 3:
                        start, title = index - 1, longer
            else:
                spans = [
                    (s, s + n)
                    for n in range(2, _MOST_LINES + 1)
                    for s in range(index, index - n, -1)
                    if s >= free
                ]
                start, title = next(
                    ((s, t) for s, e in spans if (t := self._wrapped(lines[s:e], page))), (0, None)
                )
            if title:
                titles[start], free = title, start + title.lines
        return titles

    def _on_line(self, words: Line, page: Page) -> Title | None:
        """A title may share its line with a date, a unit or the facing page, but not with a page number."""
        parts = phrases(words, 1.5)
        if (
            len(parts) > 1
            and page.width < page.height
            and parts[-1].text.replace(",", "").isdecimal()
            and len(parts[-1].text) != 4
        ):
            return None
        for candidate in [*([part] for part in parts), words] if len(parts) > 1 else [parts]:
            if title := self._title(candidate, page, 1):
                return title
        return None

    def _wrapped(self, lines: Sequence[Line], page: Page) -> Title | None:
        """Short lines that are close together, in type of one size, read as one."""
        for above, below in pairwise(line[0] for line in lines):
            height = above.y1 - above.y0
            if abs(below.y1 - below.y0 - height) > 0.5 or below.y0 - above.y0 > 1.5 * height:
                return None
        if any(len(line) > 9 for line in lines):
            return None
        return self._title([word for line in lines for word in line], page, len(lines))

    def _title(self, words: Sequence[Word], page: Page, lines: int) -> Title | None:
        text = _text(words).strip()
        statement = self.statement_of(text)
        return Title(statement, self.scope_of(text), span_of(words, page), lines) if statement else None

    def _core(self, key: str) -> str:
        return " ".join(remove(self._rules.qualifiers, key).split())


def _text(words: Sequence[Word]) -> str:
    """Letters that are spaced out for effect are joined again, except across the wider gaps between words."""
    if len(words) < _SPACED_OUT or any(len(word.text) > 2 or not word.text.isascii() for word in words):
        return " ".join([word.text for word in words])
    gaps = [after.x0 - before.x1 for before, after in pairwise(words)]
    usual = median(gaps)
    parts = (
        f" {word.text}" if gap > 1.5 * usual else word.text for word, gap in zip(words[1:], gaps, strict=True)
    )
    return words[0].text + "".join(parts)
