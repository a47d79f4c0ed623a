"""Finding tables in running text: stretches of lines whose phrases stand in columns."""

import re
from collections.abc import Iterator

from skillgrow.scenarios.financial_pdf.document import Word
from skillgrow.scenarios.financial_pdf.tables.aligned import aligned_grid, find_columns
from skillgrow.scenarios.financial_pdf.tables.grid import Grid, is_figure
from skillgrow.scenarios.financial_pdf.tables.phrases import Phrase, TextLine, text_lines
from skillgrow.scenarios.financial_pdf.tables.rulings import Rulings

_CAPTION = re.compile(
    r"(?:table|figure|exhibit|chart|sources?|notes?)\b ?(?:[:.]|[A-Z]{0,3}[-.]?\d)|[表图注][:：\d ]", re.I
)
_MARKER = re.compile(r"\W|\(?(?:\d{1,2}(?:\.\d+)*|[a-z]|[ivx]+)[.)]?|\d\.\d")
_FARTHEST = 2.2
"""The most blank space between two rows, in lines."""


def unruled_grids(page: int, words: list[Word], rulings: Rulings) -> Iterator[Grid]:
    for side in _page_columns(text_lines(words, rulings.down)):
        for lines in _stretches(side):
            grid = aligned_grid(page, lines, rulings.across)
            if is_table(grid, rulings):
                yield grid


def is_table(grid: Grid, rulings: Rulings) -> bool:
    """As opposed to a list, columns of prose, or the labels of a chart."""
    if grid.height < 3 or grid.width < 2:
        return False
    x0, y0, x1, y1 = grid.box
    if sum(x0 < (a + c) / 2 < x1 and y0 < (b + d) / 2 < y1 for a, b, c, d in rulings.sketches) > 3:
        return False
    body = [cell.text for cell in grid.cells if cell.columns.start]
    stubs = [cell.text for cell in grid.cells if not cell.columns.start]
    if len(body) < max(3, 0.35 * grid.height * (grid.width - 1)):
        return False
    if sum(map(is_figure, body)) >= 0.4 * len(body):
        return True
    is_list = sum(bool(_MARKER.fullmatch(text)) for text in stubs) > len(stubs) / 2
    framed = sum(
        y0 - 12 < rule.at < y1 + 12 and rule.covers(x0) and rule.covers(x1) for rule in rulings.across
    )
    named = sum(len(text) < 30 and not text.islower() for text in body) > 0.7 * len(body)
    return not is_list and (framed >= 2 or (named and grid.width > 2 and grid.height > 3))


def _page_columns(lines: list[TextLine]) -> list[list[TextLine]]:
    """Part a page set in two columns, so that prose is not taken for a column of the table beside it."""
    gutter = _gutter(lines)
    if gutter is None:
        return [lines]
    left, right = [], []
    for block in _blocks(lines):
        beside = sum(_is_prose_beside(line, gutter) for line in block)
        crossing = sum(p.x0 < gutter < p.x1 for line in block for p in line.phrases)
        for line in block:
            parted = beside > max(crossing, 0.3 * len(block))
            before = [p for p in line.phrases if not parted or p.x0 < gutter]
            left += [TextLine(before, line.top, line.bottom)] if before else []
            if after := line.phrases[len(before) :]:
                right.append(TextLine(after, line.top, line.bottom))
    return [left, right]


def _gutter(lines: list[TextLine]) -> float | None:
    """Just left of where the second column begins, if enough lines have prose on one side of such a place."""
    starts = {
        round(phrase.x0) - 3.0 for line in lines for phrase in line.phrases[1:] if not is_figure(phrase.text)
    }
    if not starts:
        return None
    left, right = min(line.phrases[0].x0 for line in lines), max(line.phrases[-1].x1 for line in lines)
    votes = {
        x: sum(_is_prose_beside(line, x) for line in lines)
        for x in sorted(starts)
        if 0.3 < (x - left) / (right - left) < 0.7
    }
    best = max(votes, key=votes.__getitem__, default=None)
    return best if best is not None and votes[best] >= 5 else None


def _is_prose_beside(line: TextLine, gutter: float) -> bool:
    before = [phrase for phrase in line.phrases if phrase.x0 < gutter]
    after = line.phrases[len(before) :]
    if before and before[-1].x1 > gutter:
        return False
    if len(after) == 1 and after[0].is_prose and after[0].x0 < gutter + 20:
        return True
    return len(before) == 1 and before[0].is_prose and bool(after) and not is_figure(after[0].text)


def _blocks(lines: list[TextLine]) -> Iterator[list[TextLine]]:
    """Runs of lines with no wide gap among them."""
    block: list[TextLine] = []
    for line in lines:
        if block and line.top - block[-1].bottom > _FARTHEST * max(line.height, block[-1].height):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _stretches(lines: list[TextLine]) -> Iterator[list[TextLine]]:
    for block in _blocks(lines):
        stretch: list[TextLine] = []
        for line in block:
            if _interrupts(line, stretch):
                yield from _trimmed(stretch)
                stretch = []
            else:
                stretch.append(line)
        yield from _trimmed(stretch)


def _interrupts(line: TextLine, stretch: list[TextLine]) -> bool:
    """A caption ends a table, and so does a sentence that runs from the margin across its columns."""
    first = line.phrases[0]
    if _CAPTION.match(first.text) and len(line.phrases) < 3:
        return True
    if len(line.phrases) > 1:
        return len(line.phrases) == 2 and line.phrases[1].is_prose and bool(_MARKER.fullmatch(first.text))
    rows = [each for each in stretch if len(each.phrases) > 1][-3:]
    if not rows or not first.is_prose:
        return False
    second = max(row.phrases[1].x0 for row in rows)
    return (
        first.x0 < min(row.phrases[1].x0 for row in rows) - 3 * line.height
        and first.x1 > second + line.height
    )


def _trimmed(lines: list[TextLine]) -> Iterator[list[TextLine]]:
    """From the first row to the last, with the spanning headings above and the wrapped text below."""
    rows = [index for index, line in enumerate(lines) if len(line.phrases) > 1]
    if len(rows) < 2:
        return
    start, end = rows[0], rows[-1] + 1
    columns = find_columns(lines[start:end])
    while (
        start
        and _is_near(lines[start - 1], lines[start], 1)
        and _is_heading(lines[start - 1].phrases[0], columns[0][1])
    ):
        start -= 1
    while end < len(lines) and _is_near(lines[end - 1], lines[end], 0.3):
        phrase = lines[end].phrases[0]
        if phrase.x0 < columns[0][1] and not (phrase.text[0].islower() and phrase.x1 < columns[0][1]):
            break
        end += 1
    yield lines[start:end]


def _is_near(above: TextLine, below: TextLine, lines: float) -> bool:
    return below.top - above.bottom < lines * below.height


def _is_heading(phrase: Phrase, stub_end: float) -> bool:
    return phrase.x0 > stub_end and len(phrase.words) < 10
