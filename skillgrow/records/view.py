"""Plain blocks with which a scenario shows a case, knowing nothing of what displays them."""

from skillgrow.records.base import Record
from skillgrow.records.result import Box


class TextBlock(Record):
    """Always shown as text, never as markup."""

    title: str
    text: str


class TableBlock(Record):
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str | int | float | None, ...], ...]


class Mark(Record):
    """A box on an image, in pixels from its top left corner."""

    box: Box
    label: str = ""
    ok: bool = True


class ImageBlock(Record):
    title: str
    png: bytes
    marks: tuple[Mark, ...] = ()


Block = TextBlock | TableBlock | ImageBlock
