"""A page's words with the page turned upright, and without watermarks and text that runs up the margin."""

from collections import Counter
from itertools import pairwise, repeat
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from skillgrow.scenarios.financial_pdf.document import Page, Word
from skillgrow.scenarios.financial_pdf.reading.glyphs import RawWord, mended_words

if TYPE_CHECKING:
    import pymupdf

_TURNS = {(1.0, 0.0): 0, (0.0, -1.0): 90, (-1.0, 0.0): 180, (0.0, 1.0): 270}
"""The clockwise turn that makes each direction of writing level."""
_STACK = 5
_GIANT = 2.5
"""A word this many times the usual height may be a watermark."""


def text_page(page: "pymupdf.Page") -> "pymupdf.TextPage":
    """A glyph that its font does not map is given as U+FFFD, and not as its number in the font."""
    import pymupdf

    return page.get_textpage(flags=pymupdf.TEXT_PRESERVE_WHITESPACE | pymupdf.TEXT_MEDIABOX_CLIP)


def plain_text(text: "pymupdf.TextPage") -> str:
    """As `extractText`, which takes five times as long to escape every character and then undo that."""
    from pymupdf import mupdf

    content = mupdf.fz_buffer_extract(mupdf.fz_new_buffer_from_stext_page(text.this))
    return str(content.decode(errors="replace").replace("\n\n", "\n"))


def upright_page(page: "pymupdf.Page", text: "pymupdf.TextPage", plain: str) -> Page:
    """`text` is the page's `text_page`, and `plain` is that as a string."""
    raw: list[RawWord] = text.extractWORDS()
    rotation, rect = page.rotation, page.rect
    turn = rotation
    # Asking for the direction of every line costs as much again as the words, so look at shapes first.
    if raw and (rotation or _may_slant(raw)):
        turn, raw = _main_direction(raw, text.extractDICT()["blocks"])
    raw = mended_words(raw, plain, page)
    width, height = (rect.height, rect.width) if rotation % 180 else (rect.width, rect.height)
    words = _without_side_tabs(_without_giants(_turned(raw, turn, width, height)))
    if turn % 180:
        width, height = height, width
    return Page(page.number + 1, width, height, words, turn=(turn - rotation) % 360)


def _may_slant(raw: list[RawWord]) -> bool:
    """Whether a word is too tall for its length, or the first words of the page run backwards."""
    tall = [text for x0, y0, x1, y1, text, _, _, _ in raw if y1 - y0 > 0.9 * (x1 - x0)]
    if any(len(text) > 3 and text.isalpha() for text in tall):
        return True
    steps = [after[0] < before[0] for before, after in pairwise(raw[:40]) if after[7]]
    return 2 * sum(steps) > len(steps)


def _main_direction(raw: list[RawWord], blocks: list[dict[str, Any]]) -> tuple[int, list[RawWord]]:
    """The turn at which most of the text is level, and the words that are level at that turn."""
    lines = [
        (
            _TURNS.get((round(line["dir"][0], 1), round(line["dir"][1], 1))),
            "".join(span["text"] for span in line["spans"]),
            line["bbox"],
        )
        for block in blocks
        for line in block.get("lines", ())
    ]
    weights: Counter[int] = Counter()
    for turn, text, _ in lines:
        if turn is not None:
            weights[turn] += len(text)
    main = max(weights, key=weights.__getitem__, default=0)
    for turn, text, box in lines:
        if turn != main:
            raw = [word for word in raw if not (word[4] in text and _is_part(word, box, turn))]
    return main, raw


def _is_part(word: RawWord, line: tuple[float, ...], turn: int | None) -> bool:
    """Whether a word belongs to a line. A slanted line's box is large, and has other words within it."""
    x0, y0, x1, y1 = line
    inside = word[0] >= x0 - 1 and word[1] >= y0 - 1 and word[2] <= x1 + 1 and word[3] <= y1 + 1
    return inside and (turn is not None or word[3] - word[1] > min(20, (y1 - y0) / 2))


def _turned(raw: list[RawWord], turn: int, width: float, height: float) -> list[Word]:
    if turn == 90:
        return [Word(height - y1, x0, height - y0, x1, text) for x0, y0, x1, y1, text, *_ in raw]
    if turn == 180:
        return [
            Word(width - x1, height - y1, width - x0, height - y0, text) for x0, y0, x1, y1, text, *_ in raw
        ]
    if turn == 270:
        return [Word(y0, width - x1, y1, width - x0, text) for x0, y0, x1, y1, text, *_ in raw]
    return list(map(tuple.__new__, repeat(Word), map(itemgetter(0, 1, 2, 3, 4), raw)))  # All of it in C


def _without_giants(words: list[Word]) -> list[Word]:
    """Drop huge words that lie across several lines of ordinary text. A large title lies across none."""
    heights = sorted([word.y1 - word.y0 for word in words])
    if not words or heights[-1] <= (limit := _GIANT * heights[len(heights) // 2]):
        return words
    levels = {round((word.y0 + word.y1) / 8) * 4 for word in words if word.y1 - word.y0 <= limit}
    return [
        word
        for word in words
        if word.y1 - word.y0 <= limit or sum(word.y0 < level < word.y1 for level in levels) < 2
    ]


def _without_side_tabs(words: list[Word]) -> list[Word]:
    """Drop single letters that are stacked in a margin, outside all the other text."""
    letters = [word for word in words if len(word.text) == 1 and word.text.isalpha()]
    if len(letters) < _STACK:
        return words
    longer = [word for word in words if len(word.text) > 2 and not word.text.isdecimal()]
    left = min([word.x0 for word in longer], default=0) - 3
    right = max([word.x1 for word in longer], default=float("inf")) + 3
    stacks = [word for word in letters if word.x1 < left], [word for word in letters if word.x0 > right]
    tabs = {word for stack in stacks if len(stack) >= _STACK for word in stack}
    return [word for word in words if word not in tabs] if tabs else words
