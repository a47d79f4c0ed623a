"""A line's words as text and figures. Detached signs, brackets and digit groups rejoin their figure."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import pairwise

from skillgrow.records import Box
from skillgrow.scenarios.financial_pdf.document import Page, Word
from skillgrow.scenarios.financial_pdf.extraction import Span
from skillgrow.scenarios.financial_pdf.rules.labels import tight
from skillgrow.scenarios.financial_pdf.statements.numbers import MINUS, SYMBOL

NEAR = 0.55
"""Words nearer than this many line heights belong to one phrase."""


class Kind(IntEnum):
    TEXT = 0
    SKIP = 1
    """A currency sign or a row of leader dots."""
    OPEN = 2
    CLOSE = 3
    CLOSE_OPEN = 4
    RUN_ON = 5
    """Several things with no space between them."""
    DASH = 6
    PLAIN = 7
    """Digits alone, which may also be a year, a note or a page number."""
    AMOUNT = 8


_NUMBER = (
    rf"{SYMBOL}?\(?{SYMBOL}?[+{MINUS}]?{SYMBOL}?(?!0\d|\d{{1,4}}\.\d\d?\.\d{{1,4}}$)"
    r"\.?\d[\d.,'’]*%?-?\)?%?(?:[*†‡#]+|\(\w\))?"
)
_KINDS = re.compile(
    rf"(?P<RUN_ON>.*[^.…·_](?:[.·_]{{4,}}|…+)[^.…·_]*|.*\d\.\d\d[-(]?\d{{1,3}},\d{{3}}.*|.*\d\)\(\d.*,.*)"
    rf"|(?P<PLAIN>\(?[1-9]\d{{0,3}}[.,]?\)?|0)|(?P<AMOUNT>{_NUMBER})|(?P<DASH>{SYMBOL}?[{MINUS}]{{1,3}}%?)"
    rf"|(?P<SKIP>{SYMBOL}|[.…·_=]+|-{{4,}})|(?P<OPEN>{SYMBOL}?\({SYMBOL}?)|(?P<CLOSE>\)%?|%\)?)"
    rf"|(?P<CLOSE_OPEN>\)\({SYMBOL}?)"
)
_PIECES = re.compile(r"[.·_]{4,}|…+|(?<=\d\.\d\d)(?=[-(]?\d{1,3},\d{3})|(?<=\))(?=\(\d)")
_GROUP_HEAD = re.compile(rf"[({MINUS}]?[1-9]\d{{0,2}}(?: \d{{3}})*")
_GROUP_TAIL = re.compile(r"\d{3}(?:[.,]\d+)?\)?")


@lru_cache(maxsize=20_000)
def kind_of(text: str, suffixes: str = "") -> Kind:
    plain = text if text.isascii() else unicodedata.normalize("NFKC", text).strip()
    if len(plain) > 200:
        return Kind.TEXT
    match = _KINDS.fullmatch(plain.replace(" ", "").rstrip(suffixes) or plain)
    return Kind[match.lastgroup or ""] if match else Kind.TEXT


class TextLine:
    """The words at one height. Figures are looked for only when they are asked for."""

    def __init__(self, words: list[Word], page: Page, suffixes: str = "") -> None:
        self.words, self.page, self.suffixes = words, page, suffixes
        first = words[0]
        self.y = (first.y0 + first.y1) / 2
        self.height = first.y1 - first.y0

    def having(self, words: list[Word]) -> "TextLine":
        return TextLine(words, self.page, self.suffixes)

    @cached_property
    def text(self) -> str:
        return tight(" ".join([word.text for word in self.words]))

    @cached_property
    def span(self) -> Span:
        return span_of(self.words, self.page, self.text)

    @cached_property
    def tokens(self) -> list[tuple[Word, Kind]]:
        """Words of text, and whole figures."""
        return _tokens(self.words, self.suffixes)

    @cached_property
    def figures(self) -> list[tuple[Word, Kind]]:
        """The figures that stand clear of text, unlike those in `net of 21 and 25`."""
        clear, run = [], []
        touched, edge, gap = False, float("-inf"), NEAR * self.height
        for word, kind in self.tokens:
            near = word.x0 - edge < gap
            if kind is Kind.TEXT:
                if near and run and (run[-1][1] is not Kind.AMOUNT or run[-1][0] is self.tokens[0][0]):
                    run.pop()
                clear += run
                run, touched = [], True
            elif not (near and touched):
                run.append((word, kind))
                touched = False
            edge = word.x1
        return clear + run

    @cached_property
    def has_amount(self) -> bool:
        return any(kind is Kind.AMOUNT for _, kind in self.figures)


def phrases(words: Sequence[Word], gap: float = NEAR) -> list[Word]:
    """Join words that are nearer than `gap` line heights."""
    cuts = [i + 1 for i, (a, b) in enumerate(pairwise(words)) if b.x0 - a.x1 > gap * (a.y1 - a.y0)]
    return [joined(words[start:end]) for start, end in pairwise([0, *cuts, len(words)]) if end]


def joined(words: Sequence[Word]) -> Word:
    if len(words) == 1:
        return words[0]
    return Word(*box_of(words), tight(" ".join([word.text for word in words])))


def box_of(words: Sequence[Word]) -> Box:
    x0, y0, x1, y1, _ = zip(*words, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def shown(box: Box, page: Page) -> Box:
    """A box as evidence gives it: on the page as a viewer shows it, to a tenth of a point."""
    x0, y0, x1, y1 = page.shown(box)
    return x0 * 10 // 1 / 10, y0 * 10 // 1 / 10, (x1 * 10 // 1 + 1) / 10, (y1 * 10 // 1 + 1) / 10


def span_of(words: Sequence[Word], page: Page, text: str | None = None) -> Span:
    text = joined(words).text if text is None else text
    return Span(text=text.strip(), page=page.number, bbox=shown(box_of(words), page))


def _tokens(words: list[Word], suffixes: str) -> list[tuple[Word, Kind]]:
    tokens: list[tuple[Word, Kind]] = []
    for word in words:
        kind = Kind.TEXT if word.text.isalpha() else kind_of(word.text, suffixes)
        if kind is Kind.RUN_ON:
            tokens += [(piece, kind_of(piece.text, suffixes)) for piece in _pieces(word)]
        elif kind is not Kind.SKIP and not (tokens and _absorb(tokens, word, kind)):
            tokens.append((word, kind))
    return [token if token[1] >= Kind.DASH or not token[1] else (token[0], Kind.TEXT) for token in tokens]


def _absorb(tokens: list[tuple[Word, Kind]], word: Word, kind: Kind) -> bool:
    """Join a word to the token before it if they are parts of one figure, or if it is printed twice."""
    last, before = tokens[-1]
    if word.x0 - last.x0 < 1.5 and word.text == last.text:
        return True
    if before is Kind.TEXT:
        return False
    close = word.x0 - last.x1 < 0.36 * (word.y1 - word.y0)
    if kind >= Kind.PLAIN and (before is Kind.OPEN or (before is Kind.DASH and close)):
        sign = "(" if before is Kind.OPEN else last.text
        tokens[-1] = word._replace(text=sign + word.text), Kind.AMOUNT
    elif kind in (Kind.CLOSE, Kind.CLOSE_OPEN) and before >= Kind.DASH:
        tokens[-1] = last._replace(text=last.text + (word.text if kind is Kind.CLOSE else ")")), before
        if kind is Kind.CLOSE_OPEN:
            tokens.append((word, Kind.OPEN))
    elif close and _GROUP_TAIL.fullmatch(word.text) and _GROUP_HEAD.fullmatch(last.text):
        tokens[-1] = last._replace(x1=word.x1, text=f"{last.text} {word.text}"), Kind.AMOUNT
    else:
        return False
    return True


def _pieces(word: Word) -> Iterator[Word]:
    """Split run-on text, sharing out its box by length."""
    step, start = (word.x1 - word.x0) / len(word.text), 0
    for text in filter(None, _PIECES.split(word.text)):
        start = word.text.index(text, start)
        yield word._replace(
            x0=word.x0 + step * start, x1=word.x0 + step * (start + len(text)) - 0.1, text=text
        )
        start += len(text)
