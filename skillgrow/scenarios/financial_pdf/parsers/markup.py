"""Markdown and HTML, read as pages of text lines and tables."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

_PAGE_MARK = re.compile(r"\s*page[\s:_-]*(\d{1,4})\s*|\s*page[\s_-]*break\s*", re.IGNORECASE)
_LINE_TAGS = {"p", "div", "br", "li", "hr", "caption", "center", "section", "pre", "title"} | {
    f"h{level}" for level in range(1, 7)
}
_HIDDEN_TAGS = {"script", "style", "sup"}
_MAX_SPAN = 100


@dataclass(frozen=True)
class GridCell:
    text: str
    column: int
    span: int = 1


Grid = list[list[GridCell]]
"""A table's rows. A cell that spans rows appears in the first of them."""
Part = str | Grid


def parse_markdown(text: str) -> dict[int, list[Part]]:
    """The parts of each page. Tables may be pipe tables or HTML."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"breaks": True}).enable("table").disable(["code", "list"])
    return parse_html(markdown.render(text.replace("\f", "\n\n<!-- page break -->\n\n")))


def parse_html(text: str) -> dict[int, list[Part]]:
    """The parts of each page. `<!-- page 7 -->` or `<!-- page break -->` starts a page."""
    reader = _Reader()
    reader.feed(text)
    reader.close()
    return reader.pages


@dataclass
class _OpenTable:
    rows: Grid = field(default_factory=list)
    column: int = 0
    covered_until: dict[int, int] = field(default_factory=dict)
    """For each column, the last row that a cell from above reaches."""
    spans: tuple[int, int] | None = None
    """The columns and rows that the cell being read spans."""

    def start_row(self) -> None:
        self.rows.append([])
        self.column = 0

    def add(self, text: str, across: int, down: int) -> None:
        if not self.rows:
            self.start_row()
        while self.covered_until.get(self.column, 0) >= len(self.rows):
            self.column += 1
        self.rows[-1].append(GridCell(text, self.column, across))
        for column in range(self.column, self.column + across):
            self.covered_until[column] = len(self.rows) + down - 1
        self.column += across


class _Reader(HTMLParser):
    """Closing tags are optional, as in a browser. A table inside a cell is read as a table of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.pages: dict[int, list[Part]] = {}
        self._page = 1
        self._text: list[str] = []
        self._tables: list[_OpenTable] = []
        self._hidden: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _HIDDEN_TAGS:
            self._hidden = tag
        elif tag == "table":
            self._flush()
            self._tables.append(_OpenTable())
        elif tag == "tr" and self._tables:
            self._flush()
            self._tables[-1].start_row()
        elif tag in ("td", "th") and self._tables:
            self._flush()
            self._tables[-1].spans = _span(dict(attrs).get("colspan")), _span(dict(attrs).get("rowspan"))
        elif tag in _LINE_TAGS:
            self._break_line()

    def handle_endtag(self, tag: str) -> None:
        if tag in (self._hidden, "td", "tr", "table", "p"):
            self._hidden = None
        if tag in ("td", "th", "tr", "table"):
            self._flush()
        elif tag in _LINE_TAGS:
            self._break_line()
        if tag == "table" and self._tables:
            self._emit([row for row in self._tables.pop().rows if any(cell.text for cell in row)])

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self._text.append(data)

    def handle_comment(self, data: str) -> None:
        if mark := _PAGE_MARK.fullmatch(data):
            self._flush()
            self._page = int(mark[1] or self._page + 1)

    def close(self) -> None:
        super().close()
        while self._tables:
            self.handle_endtag("table")
        self._flush()

    def _break_line(self) -> None:
        if self._tables and self._tables[-1].spans:
            self._text.append(" ")
        else:
            self._flush()

    def _flush(self) -> None:
        text, self._text = " ".join("".join(self._text).split()), []
        text = re.sub(" (?=[、，：）])", "", text)  # Left where a parser closed its bold type
        if self._tables and (spans := self._tables[-1].spans):
            self._tables[-1].add(text, *spans)
            self._tables[-1].spans = None
        else:
            self._emit(text)

    def _emit(self, part: Part) -> None:
        if part:
            self.pages.setdefault(self._page, []).append(part)


def _span(value: str | None) -> int:
    digits = re.match(r"\s*(\d{1,4})", value or "")
    return min(max(int(digits[1]), 1), _MAX_SPAN) if digits else 1
