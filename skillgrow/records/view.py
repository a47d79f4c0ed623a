"""Plain blocks with which a scenario shows a case, knowing nothing of what displays them."""

from skillgrow.records.base import Record, Sentence
from skillgrow.records.result import Box


class TextBlock(Record):
    """Always shown as text, never as markup."""

    title: Sentence
    text: Sentence


class TableBlock(Record):
    title: Sentence
    columns: tuple[Sentence, ...]
    rows: tuple[tuple[Sentence | int | float | None, ...], ...]


class Mark(Record):
    """A box on an image, in pixels from its top left corner."""

    box: Box
    label: str = ""
    ok: bool = True


class ImageBlock(Record):
    title: Sentence
    png: bytes
    marks: tuple[Mark, ...] = ()


Block = TextBlock | TableBlock | ImageBlock
