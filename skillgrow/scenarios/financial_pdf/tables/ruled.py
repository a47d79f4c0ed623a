"""Tables that are drawn: where rulings cross, the spaces that they enclose are the cells."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from skillgrow.kit import Box
from skillgrow.scenarios.financial_pdf.document import Word, group_lines
from skillgrow.scenarios.financial_pdf.tables.grid import Grid, GridCell, is_amount, make_cell
from skillgrow.scenarios.financial_pdf.tables.phrases import text_lines
from skillgrow.scenarios.financial_pdf.tables.rulings import NEAR, Ruling, Rulings

_Place = tuple[range, range]
"""The rows and the columns of an enclosed space."""


def lattices(rulings: Rulings) -> Iterator[Rulings]:
    """Sets of rulings that cross one another, smallest first."""
    groups: list[tuple[set[Ruling], set[Ruling]]] = []
    for down in rulings.down:
        across = {rule for rule in rulings.across if down.covers(rule.at) and rule.covers(down.at)}
        downs = {down}
        for group in [group for group in groups if group[0] & across]:
            groups.remove(group)
            across, downs = across | group[0], downs | group[1]
        groups.append((across, downs))
    found = [
        Rulings(sorted(across), sorted(downs), rulings.sketches)
        for across, downs in groups
        if len(across) > 1
    ]
    yield from sorted(found, key=lambda lattice: lattice.across[-1].at - lattice.across[0].at)


def outline(lattice: Rulings) -> Box:
    return (
        min(rule.start for rule in lattice.across),
        min(rule.start for rule in lattice.down),
        max(rule.end for rule in lattice.across),
        max(rule.end for rule in lattice.down),
    )


def ruled_grid(page: int, words: list[Word], lattice: Rulings) -> Grid | None:
    """The table that a lattice makes of the words within it. None where it does not mark the cells."""
    x0, y0, x1, y1 = outline(lattice)
    xs, ys = _levels(lattice.down, x0, x1), _levels(lattice.across, y0, y1)
    places = _places(xs, ys, lattice)
    contents: dict[_Place, list[Word]] = defaultdict(list)
    for word in words:
        row = min(max(bisect(ys, (word.y0 + word.y1) / 2), 1), len(ys) - 1) - 1
        column = min(max(bisect(xs, (word.x0 + word.x1) / 2), 1), len(xs) - 1) - 1
        contents[places[row, column]].append(word)
    grid = Grid(page, tuple(make_cell(*place, own) for place, own in contents.items()), ruled=True)
    grid = _without_captions(grid.compacted())
    if grid.height < 2 or grid.width < 2 or _hides_columns(contents) or _hides_rows(contents):
        return None
    return grid


def _levels(rulings: list[Ruling], low: float, high: float) -> list[float]:
    """Where the rulings are, and the two edges, which many tables leave open."""
    inner = {rule.at for rule in rulings if low + NEAR < rule.at < high - NEAR}
    return [low, *sorted(inner), high]


def _places(xs: list[float], ys: list[float], lattice: Rulings) -> dict[tuple[int, int], _Place]:
    """For each square of the lattice, the enclosed space that it is part of."""
    by_x, by_y = defaultdict(list), defaultdict(list)
    for rule in lattice.down:
        by_x[rule.at].append(rule)
    for rule in lattice.across:
        by_y[rule.at].append(rule)
    x_middles, y_middles = ([(a + b) / 2 for a, b in pairwise(levels)] for levels in (xs, ys))

    def is_open(rulings: list[Ruling], position: float) -> bool:
        return not any(rule.start <= position <= rule.end for rule in rulings)

    places: dict[tuple[int, int], _Place] = {}
    for row, y in enumerate(y_middles):
        for column in range(len(x_middles)):
            if (row, column) in places:
                continue
            right, bottom = column + 1, row + 1
            while right < len(x_middles) and (row, right) not in places and is_open(by_x[xs[right]], y):
                right += 1
            while bottom < len(y_middles) and all(
                is_open(by_y[ys[bottom]], x) for x in x_middles[column:right]
            ):
                if not all(is_open(by_x[x], y_middles[bottom]) for x in xs[column + 1 : right]):
                    break
                bottom += 1
            place = range(row, bottom), range(column, right)
            places |= {(r, c): place for r in place[0] for c in place[1]}
    return places


def _without_captions(grid: Grid) -> Grid:
    """Leave out a title or a note that the frame takes in, above or below the table."""

    def is_caption(cell: GridCell) -> bool:
        return len(cell.columns) == grid.width and len(cell.text) > 40

    cells = list(grid.cells)
    while cells and is_caption(cells[0]):
        del cells[0]
    while cells and is_caption(cells[-1]):
        del cells[-1]
    return Grid(grid.page, tuple(cells), ruled=True).compacted()


def _hides_columns(contents: dict[_Place, list[Word]]) -> bool:
    """Whether many amounts stand side by side with no ruling between them."""
    apart = together = 0
    for words in contents.values():
        for line in text_lines(words, []):
            amounts = sum(is_amount(phrase.text) for phrase in line.phrases[1:])
            together += amounts
            apart += len(line.phrases) == 1 and is_amount(line.phrases[0].text)
    return together > max(2, 0.25 * apart)


def _hides_rows(contents: dict[_Place, list[Word]]) -> bool:
    """Whether many amounts stand one above another with no ruling between them."""
    counts = [
        sum(is_amount(" ".join(word.text for word in line)) for line in group_lines(words))
        for words in contents.values()
    ]
    return sum(count for count in counts if count > 1) > max(3, 0.3 * sum(counts))
