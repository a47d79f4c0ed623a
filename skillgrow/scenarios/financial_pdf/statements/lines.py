"""A line's words as text and figures. Detached signs, brackets and digit groups rejoin their figure."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil, floor

from skillgrow.kit import Box
from skillgrow.scenarios.financial_pdf.document import Line, Page, Word
from skillgrow.scenarios.financial_pdf.extraction import Span
from skillgrow.scenarios.financial_pdf.rules.labels import tight
from skillgrow.scenarios.financial_pdf.statements.numbers import MINUS, SYMBOL

NEAR = 0.55
"""Words nearer than this many line heights belong to one phrase."""

# The kinds of word. They are plain numbers because every word of a statement is compared with them.
TEXT = 0
_SKIP = 1  # a currency sign, or leader dots
_OPEN, _CLOSE, _CLOSE_OPEN = 2, 3, 4
_RUN_ON = 5  # several things with no space between them
_GROUP = 6  # three digits that begin with a zero, as in `1 050`
DASH = 7
PLAIN = 8  # digits alone, which may also be a year, a note or a page number
AMOUNT = 9

Token = tuple[Word, int]

_KINDS = (
    (PLAIN, r"\(?[1-9]\d{0,3}[.,]?\)?|0"),
    (_RUN_ON, r".*[^.…·_](?:[.·_]{4,}|…+)[^.…·_]*|.*\d\.\d\d[-(]?\d{1,3},\d{3}.*|.*\d\)\(\d.*,.*"),
    (_RUN_ON, rf".*\d\)\({SYMBOL}?"),
    (
        AMOUNT,
        rf"{SYMBOL}?\(?{SYMBOL}?[+{MINUS}]?{SYMBOL}?(?!0\d|\d{{1,4}}\.\d\d?\.\d{{1,4}}$)"
        r"\.?\d[\d.,'’]*%?-?\)?%?(?:[*†‡#]+|\(\w\))?",
    ),
    (_GROUP, r"0\d\d(?:[.,]\d+)?[)-]?"),
    (DASH, rf"{SYMBOL}?[{MINUS}]{{1,3}}%?"),
    (_SKIP, rf"{SYMBOL}|[.…·_=\ufffd]+|-{{4,}}|\+"),
    (_OPEN, rf"{SYMBOL}?\({SYMBOL}?"),
    (_CLOSE, r"\)%?|%\)?"),
    (_CLOSE_OPEN, rf"\)\({SYMBOL}?"),
)
_ANY_KIND = re.compile("|".join(f"({pattern})" for _, pattern in _KINDS))
_USUAL_AMOUNT = re.compile(r"[(-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d\d?)?\)?")
_PIECES = re.compile(r"[.·_]{4,}|…+|(?<=\d\.\d\d)(?=[-(]?\d{1,3},\d{3})|(?<=[)）])(?=[(（])")
_GROUP_HEAD = re.compile(rf"{SYMBOL}?[({MINUS}]?[1-9]\d{{0,2}}(?: \d{{3}})*")
_GROUP_TAIL = re.compile(r"\d{3}(?:[.,]\d+)?[)-]?")


class TextLine:
    """The words at one height, told apart."""

    __slots__ = ("figures", "has_amount", "headings", "height", "page", "suffixes", "tokens", "words", "y")

    def __init__(self, words: Line, page: Page, suffixes: str = "") -> None:
        self.words, self.page, self.suffixes = words, page, suffixes
        top, bottom = words[0].y0, words[0].y1
        self.y, self.height = (top + bottom) / 2, bottom - top
        self.tokens = _tokens(words, suffixes)
        """Words of text, and whole figures."""
        self.figures = _clear_figures(self.tokens, NEAR * self.height)
        """The figures that stand clear of text, unlike those in `net of 21 and 25`."""
        self.has_amount = AMOUNT in [kind for _, kind in self.figures]
        self.headings: list[Word] | None = None
        """Its phrases as column headings, once those have been worked out."""

    def having(self, words: Line) -> "TextLine":
        return TextLine(words, self.page, self.suffixes)

    @property
    def text(self) -> str:
        return text_of(self.words)

    @property
    def span(self) -> Span:
        return span_of(self.words, self.page)


def text_of(words: Sequence[Word]) -> str:
    return tight(" ".join([word[4] for word in words]))


def phrases(words: Sequence[Word], gap: float = NEAR) -> list[Word]:
    """Join words that are nearer than `gap` line heights."""
    cuts = [i for i, (a, b) in enumerate(pairwise(words), 1) if b[0] - a[2] > gap * (a[3] - a[1])]
    if not cuts:
        return [joined(words)] if words else []
    return [joined(words[start:end]) for start, end in pairwise([0, *cuts, len(words)])]


def joined(words: Sequence[Word]) -> Word:
    if len(words) == 1:
        return words[0]
    left, top, right, bottom, _ = words[0]
    texts = []
    for x0, y0, x1, y1, text in words:  # Three times as fast as min and max, on the commonest path of all.
        left, top = x0 if x0 < left else left, y0 if y0 < top else top
        right, bottom = x1 if x1 > right else right, y1 if y1 > bottom else bottom
        texts.append(text)
    return Word(left, top, right, bottom, tight(" ".join(texts)))


def shown(word: Word, page: Page) -> Box:
    """A box as evidence gives it: on the page as a viewer shows it, to a tenth of a point."""
    x0, y0, x1, y1 = page.shown(word[:4]) if page.turn else word[:4]
    return floor(x0 * 10) / 10, floor(y0 * 10) / 10, ceil(x1 * 10) / 10, ceil(y1 * 10) / 10


def span_of(words: Sequence[Word], page: Page) -> Span:
    whole = joined(words)
    return Span(text=whole.text.strip(), page=page.number, bbox=shown(whole, page))


@lru_cache(maxsize=4096)
def _kind(text: str, suffixes: str) -> int:
    plain = text if text.isascii() else unicodedata.normalize("NFKC", text).strip()
    match = len(plain) < 200 and _ANY_KIND.fullmatch(plain.replace(" ", "").rstrip(suffixes) or plain)
    return _KINDS[match.lastindex - 1][0] if match and match.lastindex else TEXT


def _tokens(words: Line, suffixes: str) -> list[Token]:
    tokens: list[Token] = []
    before, last_x0, has_loose_bracket = TEXT, -9.0, False
    for word in words:
        x0, text = word.x0, word.text
        if x0 - last_x0 < 1.5 and tokens and text == tokens[-1][0].text:
            continue  # Printed twice, to look bold
        last_x0 = x0
        if text.isalpha():
            tokens.append((word, before := TEXT))
            continue
        kind = AMOUNT if _USUAL_AMOUNT.fullmatch(text) else _kind(text, suffixes)
        if kind == _SKIP:
            continue
        if kind == _RUN_ON:
            tokens += [(piece, _kind(piece.text, suffixes)) for piece in _pieces(word)]
        elif not (
            kind
            and before
            and (kind != AMOUNT or before != AMOUNT or "," not in text[:3])
            and _absorb(tokens, word, kind)
        ):
            tokens.append((word, kind))
        has_loose_bracket = has_loose_bracket or TEXT < kind < DASH
        before = tokens[-1][1] if tokens else TEXT
    return [(word, kind if kind >= DASH else TEXT) for word, kind in tokens] if has_loose_bracket else tokens


def _absorb(tokens: list[Token], word: Word, kind: int) -> bool:
    """Join a word to the token before it, if they are parts of one figure."""
    last, before = tokens[-1]
    close = word.x0 - last.x1 < 0.36 * (word.y1 - word.y0)
    if kind >= PLAIN and (before == _OPEN or (before == DASH and close and _stands_clear(tokens))):
        sign = "(" if before == _OPEN else last.text
        tokens[-1] = word._replace(text=sign + word.text), AMOUNT
    elif kind in (_CLOSE, _CLOSE_OPEN) and before >= DASH:
        tokens[-1] = last._replace(text=last.text + (word.text if kind == _CLOSE else ")")), before
        if kind == _CLOSE_OPEN:
            tokens.append((word, _OPEN))
    elif close and _GROUP_TAIL.fullmatch(word.text) and _GROUP_HEAD.fullmatch(last.text):
        tokens[-1] = last._replace(x1=word.x1, text=f"{last.text} {word.text}"), AMOUNT
    else:
        return False
    return True


def _stands_clear(tokens: Sequence[Token]) -> bool:
    """Whether the last token is apart from the one before, as a dash within a label is not."""
    last = tokens[-1][0]
    return len(tokens) < 2 or last.x0 - tokens[-2][0].x1 > NEAR * (last.y1 - last.y0)


def _clear_figures(tokens: Sequence[Token], gap: float) -> list[Token]:
    clear: list[Token] = []
    in_text, edge = False, -1e9
    for token in tokens:
        word, kind = token
        near = word[0] - edge < gap
        edge = word[2]
        if kind == TEXT:
            # Text hard on a figure's heels makes it part of a label, but for an amount that ends a row.
            if near and clear and not in_text and (clear[-1][1] != AMOUNT or clear[-1] is tokens[0]):
                clear.pop()
            in_text = True
        elif not (near and in_text):
            clear.append(token)
            in_text = False
    return clear


def _pieces(word: Word) -> Iterator[Word]:
    """Split run-on text, sharing out its box by length."""
    step, start = (word.x1 - word.x0) / len(word.text), 0
    for text in filter(None, _PIECES.split(word.text)):
        start = word.text.index(text, start)
        left, start = word.x0 + step * start, start + len(text)
        yield word._replace(x0=left, x1=word.x0 + step * start - 0.1, text=text)
