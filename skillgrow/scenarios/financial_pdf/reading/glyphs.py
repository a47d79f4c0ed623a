"""Mending what a text layer gets wrong about single glyphs: invisible ones, lost ligatures, drawn signs."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pymupdf

RawWord = tuple[float, float, float, float, str, int, int, int]
"""A word as PyMuPDF gives it: box, text, and its block, line and word numbers."""

_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_SYMBOL_FONT = re.compile("[\uf020-\uf039]")
"""Signs and digits of the Symbol font, which are often mapped to their ASCII codes plus 0xF000."""
_LOST_FL = re.compile("\ufffd(?=ow|oat|uct|u[sx]|ight|eet)")
_LOST_FI = re.compile("(?<=[a-z])\ufffd(?=[a-z])|\ufffd(?=nanc|scal|xed|rst)")
_NEEDS_MENDING = re.compile(
    "[\xad\u2000-\u200f\u202a-\u202e\u2060-\u2064\ud800-\udfff\uf020-\uf039\ufeff\ufffd]"
)

_NEGATIVE = re.compile(r"(?<!\S)(?:[-−–△▲] ?|\(\$?\d[\d,.])\d")
_AMOUNT = re.compile(r"\d[,. ]\d\d")
_FEWEST_AMOUNTS = 6


def mended(text: str) -> str:
    if text.isascii() or not _NEEDS_MENDING.search(text):
        return text
    text = _SURROGATE.sub("\ufffd", _INVISIBLE.sub("", text)).replace("\xad", "-")
    text = _SYMBOL_FONT.sub(lambda match: chr(ord(match[0]) - 0xF000), text)
    return _LOST_FI.sub("fi", _LOST_FL.sub("fl", text))


def mended_words(raw: list[RawWord], text: str, page: "pymupdf.Page") -> list[RawWord]:
    """`text` is the page's own. It tells cheaply whether any word can need mending."""
    if not text.isascii() and _NEEDS_MENDING.search(text):
        raw = [word if word[4].isascii() else _mended_word(word) for word in raw]
        raw = [word for word in raw if word[4]]
    # Reading the drawings costs as much as the words, so a page that types its negative figures is spared.
    if not _NEGATIVE.search(text) and len(_AMOUNT.findall(text)) >= _FEWEST_AMOUNTS:
        return _with_drawn_minuses(raw, page)
    return raw


def _mended_word(word: RawWord) -> RawWord:
    return (*word[:4], mended(word[4]).strip(), *word[5:])


def _with_drawn_minuses(raw: list[RawWord], page: "pymupdf.Page") -> list[RawWord]:
    """A short level stroke just before a figure, at half its height, is its minus sign."""
    boxes = (path["rect"] for path in page.get_cdrawings())
    strokes = [(x0, x1, (y0 + y1) / 2) for x0, y0, x1, y1 in boxes if 1.5 < x1 - x0 < 12 and y1 - y0 < 1.6]
    if not strokes:
        return raw
    signed = []
    for word in raw:
        left, top, _, bottom, text = word[:5]
        height = bottom - top
        level = (
            [each for each in strokes if 0.3 < (each[2] - top) / height < 0.75] if text[0].isdigit() else []
        )
        near = [each for each in level if -1 < left - each[1] < 1.5 * height]
        is_minus = len(near) == 1 and left - near[0][1] < 0.6 * height  # Several are a dashed leader.
        signed.append((*word[:4], f"-{text}", *word[5:]) if is_minus else word)
    return signed
