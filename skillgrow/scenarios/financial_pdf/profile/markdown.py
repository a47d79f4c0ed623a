"""A document as Markdown. Its text is escaped, so that it cannot become a link, an image or HTML."""

import re
from collections.abc import Iterable, Sequence

from skillgrow.kit import Box
from skillgrow.scenarios.financial_pdf.document import DocumentIR, Page
from skillgrow.scenarios.financial_pdf.extraction import Extraction, Span, Table
from skillgrow.scenarios.financial_pdf.profile.tables import ShownTable, shown, title_of, within

_MARKUP = re.compile(r"[\\`*\[\]<|]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)|^[#>~=-]")
_ANY_MARKUP = re.compile(r"[\\`*\[\]<>|&_#~=]")
_PLAIN = re.compile(r"(?!_)[\w($][^\\`*\[\]<|&_]*|-[\d,.%]*|")


def escape(text: str) -> str:
    flat = " ".join(text.split())
    return flat if _PLAIN.fullmatch(flat) else _MARKUP.sub(r"\\\g<0>", flat)


def pipe_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [map(escape, columns), ["---"] * len(columns), *(map(escape, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def tables_markdown(tables: Iterable[Table]) -> str:
    """Tables alone, each under its title and unit."""
    parts = []
    for table in tables:
        parts.append(f"## {escape(title_of(table) or 'Table')} (page {table.page})")
        parts += [escape(table.unit.phrase.text)] if table.unit.phrase else []
        parts.append(_pipes(shown(table)))
    return "\n\n".join(parts)


def document_markdown(document: DocumentIR, extraction: Extraction, tables: Sequence[ShownTable]) -> str:
    """Every page, with its tables and their titles in their places among the other lines."""
    headings = [column.heading for table in extraction.tables for column in table.columns]
    units = [table.unit.phrase for table in extraction.tables]
    titles = dict.fromkeys(table.title for table in extraction.tables if table.title)
    blocks = [(table.page, table.box, _pipes(table)) for table in tables]
    blocks += [(title.page, title.bbox, f"## {escape(title.text)}") for title in titles]
    pages = []
    for number, skim in enumerate(document.skims, 1):
        own = {box: text for page, box, text in blocks if page == number}
        if own or document.is_loaded(number):
            page = document.page(number)
            pages.append(_page(page, own, _boxes(page, headings), _boxes(page, units)))
        else:  # Placing the words of a long report's prose would take longer than all the rest.
            text = _ANY_MARKUP.sub(r"\\\g<0>", skim.text.strip()).replace("\n-", "\n\\-")
            pages.append(f"<!-- page {number} -->\n\n{text}")
    return "\n\n".join(pages) + "\n"


def _page(page: Page, blocks: dict[Box, str], headings: list[Box], units: list[Box]) -> str:
    """A block stands for the words in its box. A heading is left to its table, unless it states the unit."""
    parts = [f"<!-- page {page.number} -->"]
    unwritten = dict(blocks)
    for line in page.lines:
        text, reached = [], []
        for word in line:
            box = page.shown(word[:4]) if page.turn else word[:4]
            x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
            for block in blocks:
                if block[1] <= y <= block[3] and block[0] <= x <= block[2]:
                    reached.append(block)
                    break
            else:
                if not within(box, headings) or within(box, units):
                    text.append(word.text)
        parts += [unwritten.pop(block) for block in dict.fromkeys(reached) if block in unwritten]
        if text:
            parts.append(escape(" ".join(text)))
    return "\n\n".join(parts)


def _pipes(table: ShownTable) -> str:
    return pipe_table(table.columns, table.rows)


def _boxes(page: Page, spans: Iterable[Span | None]) -> list[Box]:
    return [span.bbox for span in spans if span and span.page == page.number]
