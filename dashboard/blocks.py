"""A scenario's plain blocks, drawn."""

import base64
import io
import re
from collections.abc import Sequence

from PIL import Image, ImageOps

from dashboard.language import local, t
from dashboard.markup import Html, clipped, fold, muted, table, tag
from skillgrow.records import Block, Box, ImageBlock, Mark, TableBlock, TextBlock

_MOST_ROWS = 300
_LONGEST_TEXT = 30_000
_OPEN_BLOCKS = 3
_MARGIN, _ABOVE, _BELOW = 24, 170, 70
"""In pixels. What explains a figure, its heading and unit, stands above it."""
_FIGURE = re.compile(r"([-+−(]?[\d,]*\.?\d+[)%x×]?)?")


def folded(blocks: Sequence[Block]) -> list[Html]:
    """The first few lie open."""
    return [fold(block.title, body(block), open=index < _OPEN_BLOCKS) for index, block in enumerate(blocks)]


def body(block: Block) -> Html:
    if isinstance(block, TextBlock):
        return tag("pre", clipped(block.text, _LONGEST_TEXT)) if block.text else muted(t("Nothing to add."))
    return _table(block) if isinstance(block, TableBlock) else picture(block)


def picture(block: ImageBlock, around: Sequence[Mark] = ()) -> Html:
    """The image, less its white margins, with its marks boxed; or the strip that holds those `around`."""
    image = Image.open(io.BytesIO(block.png))
    frame, png = _frame(image, around), io.BytesIO()
    image.crop(frame).save(png, "PNG", compress_level=3)
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    boxes = (
        tag(f"span.box.{'good' if mark.ok else 'bad'}", title=mark.label, style=_placed(mark.box, frame))
        for mark in around or block.marks
    )
    return tag("div.picture", tag("img", src=source, alt=block.title), boxes)


def _frame(image: Image.Image, around: Sequence[Mark]) -> Box:
    left, top, right, bottom = ImageOps.invert(image.convert("L")).getbbox() or (0, 0, *image.size)
    if around:
        top = int(min(mark.box[1] for mark in around)) - _ABOVE
        bottom = int(max(mark.box[3] for mark in around)) + _BELOW
    return (
        max(left - _MARGIN, 0),
        min(max(top - _MARGIN, 0), image.height - 1),
        min(right + _MARGIN, image.width),
        min(max(bottom + _MARGIN, 1), image.height),
    )


def _placed(box: Box, frame: Box) -> str:
    width, height = frame[2] - frame[0], frame[3] - frame[1]
    return (
        f"left:{(box[0] - frame[0]) / width:.3%};top:{(box[1] - frame[1]) / height:.3%};"
        f"width:{(box[2] - box[0]) / width:.3%};height:{(box[3] - box[1]) / height:.3%}"
    )


def _table(block: TableBlock) -> Html:
    """A column that holds only figures is aligned to the right."""
    rows = [[_text(cell) for cell in row] for row in block.rows[:_MOST_ROWS]]
    worded = {index for row in rows for index, cell in enumerate(row) if not _FIGURE.fullmatch(cell)}
    head, *lines = (
        [tag("span" if index in worded else "span.figure", cell) for index, cell in enumerate(row)]
        for row in (block.columns, *rows)
    )
    more = len(block.rows) - _MOST_ROWS
    note = muted(t("{n:more row} not shown.", n=more)) if more > 0 else None
    return tag("div", table(head, lines, "scroll"), note)


def _text(cell: str | float | None) -> str:
    if isinstance(cell, str):
        return local(cell)
    return f"{cell:,.10g}" if isinstance(cell, float) else "" if cell is None else str(cell)
