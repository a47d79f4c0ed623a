"""The DocumentIR: a document as words in boxes. It holds nothing that depends on the rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Literal, NamedTuple, overload

from skillgrow.kit import Box

Source = Literal["text", "ocr", "markup", "image", "garbled"]
"""Where a page's words came from."""

UNREAD: tuple[Source, ...] = ("image", "garbled")
"""Pages with no words until OCR reads them: a scan, and a page whose fonts do not map to characters."""


class Word(NamedTuple):
    """Text without a space in it. The box is in points from the top left corner of the upright page."""

    x0: float
    y0: float
    x1: float
    y1: float
    text: str


Line = list[Word]
"""The words at one height, from left to right."""


@dataclass(frozen=True)
class Page:
    """One page, turned so that its text is upright."""

    number: int
    """Counted from 1."""
    width: float
    height: float
    words: list[Word]
    source: Source = "text"
    turn: int = 0
    """The degrees by which the page, as a viewer shows it, was turned clockwise to make it upright."""

    @cached_property
    def lines(self) -> list[Line]:
        return group_lines(self.words)

    def shown(self, box: Box) -> Box:
        """Where an upright box lies on the page as a viewer shows it."""
        x0, y0, x1, y1 = box
        width, height = self.width, self.height
        if self.turn == 90:
            return (y0, width - x1, y1, width - x0)
        if self.turn == 180:
            return (width - x1, height - y1, width - x0, height - y0)
        if self.turn == 270:
            return (height - y1, x0, height - y0, x1)
        return box


class Skim(NamedTuple):
    """What is known of a page before its words are placed."""

    text: str
    source: Source

    @classmethod
    def of(cls, page: Page) -> "Skim":
        return cls("\n".join(" ".join([word.text for word in line]) for line in page.lines), page.source)


class LazyPages(Sequence[Page]):
    """Pages that are read when they are first asked for. Most pages of a long report never are."""

    def __init__(self, skims: list[Skim], read: Callable[[int], Page]) -> None:
        self.skims = skims
        self.loaded: dict[int, Page] = {}
        self._read = read

    def __len__(self) -> int:
        return len(self.skims)

    @overload
    def __getitem__(self, index: int) -> Page: ...
    @overload
    def __getitem__(self, index: slice) -> list[Page]: ...
    def __getitem__(self, index: int | slice) -> Page | list[Page]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        number = range(len(self))[index] + 1
        if number not in self.loaded:
            self.loaded[number] = self._read(number)
        return self.loaded[number]

    def replace(self, page: Page) -> None:
        self.loaded[page.number], self.skims[page.number - 1] = page, Skim.of(page)


@dataclass(frozen=True)
class DocumentIR:
    name: str
    """The file's name, for messages and evidence."""
    sha256: str
    pages: Sequence[Page]

    @cached_property
    def skims(self) -> Sequence[Skim]:
        return self.pages.skims if isinstance(self.pages, LazyPages) else list(map(Skim.of, self.pages))

    def page(self, number: int) -> Page:
        return self.pages[number - 1]

    def is_loaded(self, number: int) -> bool:
        return not isinstance(self.pages, LazyPages) or number in self.pages.loaded


def group_lines(words: list[Word]) -> list[Line]:
    """Group words by height, from the top down."""
    lines: list[Line] = []
    limit = float("-inf")
    middles = [(word.y0 + word.y1) / 2 for word in words]
    for index in sorted(range(len(words)), key=middles.__getitem__):
        word = words[index]
        if middles[index] > limit:
            lines.append([word])
            limit = middles[index] + 0.4 * (word.y1 - word.y0)
        else:
            lines[-1].append(word)
    for line in lines:
        line.sort(key=itemgetter(0))
    return lines
