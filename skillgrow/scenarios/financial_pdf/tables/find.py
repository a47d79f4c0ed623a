"""Every table of a document: first those that are drawn, then those that only align."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from skillgrow.kit import Box
from skillgrow.scenarios.financial_pdf.document import Page
from skillgrow.scenarios.financial_pdf.reading.pdf import open_pdf
from skillgrow.scenarios.financial_pdf.tables.grid import Grid, holds, is_figure
from skillgrow.scenarios.financial_pdf.tables.plumber import confirms
from skillgrow.scenarios.financial_pdf.tables.ruled import lattices, outline, ruled_grid
from skillgrow.scenarios.financial_pdf.tables.rulings import NEAR, Rulings, read_rulings
from skillgrow.scenarios.financial_pdf.tables.unruled import unruled_grids


def find_tables(path: Path, pages: Sequence[Page], *, cross_check: bool = False) -> list[Grid]:
    """The tables on these pages of a PDF, from the top down. The file is opened only for its rulings.

    With `cross_check`, pdfplumber is asked about each table whose columns are in doubt. That is slow.
    """
    grids: list[Grid] = []
    with open_pdf(path) as document:
        for page in pages:
            drawn = page.source == "text" and page.words
            rulings = read_rulings(document[page.number - 1], page) if drawn else Rulings()
            for grid in sorted(_page_grids(page, rulings), key=lambda grid: grid.box[1]):
                ask = cross_check and drawn and not grid.sure and not page.turn
                grids.append(replace(grid, sure=True) if ask and confirms(path, grid) else grid)
    return grids


def _page_grids(page: Page, rulings: Rulings) -> Iterator[Grid]:
    words = page.words
    for lattice in lattices(rulings):
        box = outline(lattice)
        within = [word for word in words if holds(box, word)]
        # Shaded stripes enclose spaces too. Under figures they mark neither all the rows nor all the columns.
        striped = (
            not _is_drawn(box, rulings) and sum(is_figure(word.text) for word in within) > len(within) / 8
        )
        grid = ruled_grid(page.number, within, lattice) if within and not striped else None
        if grid and _is_filled(grid):
            yield grid
            words = [word for word in words if not holds(box, word)]
    yield from unruled_grids(page.number, words, rulings)


def _is_drawn(box: Box, rulings: Rulings) -> bool:
    x0, y0, x1, y1 = box
    return any(
        x0 + NEAR < rule.at < x1 - NEAR and rule.start < y1 and rule.end > y0 for rule in rulings.drawn
    )


def _is_filled(grid: Grid) -> bool:
    """A chart's gridlines and bars enclose spaces too, but few of them hold text."""
    covered = sum(len(cell.rows) * len(cell.columns) for cell in grid.cells)
    return len(grid.cells) >= 4 and covered > 0.4 * grid.height * grid.width
