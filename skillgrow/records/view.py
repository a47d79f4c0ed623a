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


class Figure(Record):
    """A number printed in a document, which a person can point at."""

    page: int
    """Counted from 1."""
    box: Box
    """Left, top, right and bottom, as shares from 0 to 1 of the page's width and height."""
    text: str
    """As it is printed."""
    label: str = ""
    """The printed label of its row."""
    period: str = ""
    """Empty where it could not be read."""
    value: str
    """A plain decimal, with its sign and the printed unit applied."""
    name: str = ""
    """What the skill reads it as. Empty where the skill does not know its row."""


class Reading(Record):
    """What a skill finds in a document, with no truth to go by."""

    pages: int
    figures: tuple[Figure, ...] = ()
    names: tuple[str, ...] = ()
    """The names that the skill knows. A person may also give a new one."""
