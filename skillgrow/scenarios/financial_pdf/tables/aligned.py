"""The rows and columns of lines of text, from how their phrases align."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from skillgrow.scenarios.financial_pdf.document import Word
from skillgrow.scenarios.financial_pdf.tables.grid import Grid, is_amount, is_figure, make_cell
from skillgrow.scenarios.financial_pdf.tables.phrases import Phrase, TextLine
from skillgrow.scenarios.financial_pdf.tables.rulings import Ruling

Extent = tuple[float, float]


@dataclass
class _Cell:
    rows: range
    columns: range
    words: list[Word]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def aligned_grid(page: int, lines: list[TextLine], across: list[Ruling]) -> Grid:
    columns = find_columns(lines)
    rows = [_cells(line, columns) for line in lines]
    depth = _header_depth(rows)
    rules = [[r for r in across if a.middle < r.at < b.middle] for a, b in pairwise(lines)]
    for row, under in zip(rows[:depth], rules, strict=False):
        _widen_to_rules(row, under, columns)
    cells = _header(rows[:depth], rules) + _body(rows, depth, lines, rules)
    straddling = sum(len(cell.columns) > 1 for row in rows[depth:] if len(row) > 1 for cell in row)
    made = tuple(make_cell(cell.rows, cell.columns, cell.words) for cell in cells)
    return Grid(page, made, ruled=False, sure=not straddling).compacted()


def find_columns(lines: list[TextLine]) -> list[Extent]:
    """The fullest lines lay the columns down; a phrase of another line that meets two of them spans both."""
    columns: list[Extent] = []
    whole = [
        [phrase for phrase in line.phrases if not phrase.is_fragment] or line.phrases[:1] for line in lines
    ]
    for phrases in sorted(whole, key=len, reverse=True):
        for phrase in phrases:
            met = _met(phrase, columns)
            if not met:
                columns = sorted([*columns, (phrase.x0, phrase.x1)])
            elif len(met) == 1 and len(phrases) > 1:
                left, right = columns[met[0]]
                columns[met[0]] = (min(left, phrase.x0), max(right, phrase.x1))
    return _without_offsets(columns, lines)


def _met(phrase: Phrase, columns: list[Extent]) -> list[int]:
    x0, x1 = phrase.x0, phrase.x1
    return [index for index, (left, right) in enumerate(columns) if x0 <= right and x1 >= left]


def _without_offsets(columns: list[Extent], lines: list[TextLine]) -> list[Extent]:
    """A heading that sits beside its figures, or between two columns, is no column of its own."""
    users: list[set[int]] = [set() for _ in columns]
    for number, line in enumerate(lines):
        for phrase in line.phrases:
            if len(met := _met(phrase, columns)) == 1:
                users[met[0]].add(number)
    index = 0
    while index < len(columns) - 1:
        gaps = [after[0] - before[1] for before, after in pairwise(columns[index : index + 3])]
        nearer_the_next = len(gaps) > 1 and gaps[1] < gaps[0] and not users[index + 1] & users[index + 2]
        if users[index] & users[index + 1] or nearer_the_next:
            index += 1
        else:
            columns[index : index + 2] = [(columns[index][0], columns[index + 1][1])]
            users[index : index + 2] = [users[index] | users[index + 1]]
    return columns


def _cells(line: TextLine, columns: list[Extent]) -> list[_Cell]:
    cells: list[_Cell] = []
    for phrase in (part for whole in line.phrases for part in _cut(whole, columns)):
        met = _met(phrase, columns) or [
            min(range(len(columns)), key=lambda i: abs(columns[i][0] - phrase.x0))
        ]
        if cells and met[-1] < cells[-1].columns.stop:
            cells[-1].words += phrase.words
        else:
            start = max(met[0], cells[-1].columns.stop if cells else 0)
            cells.append(_Cell(range(0), range(start, met[-1] + 1), list(phrase.words)))
    return cells


def _cut(phrase: Phrase, columns: list[Extent]) -> list[Phrase]:
    """Part figures of neighbouring columns that are set so close that they read as one phrase."""
    if len(_met(phrase, columns)) < 2 or not is_amount(phrase.words[-1].text):
        return [phrase]
    parts = [Phrase([phrase.words[0]])]
    for word in phrase.words[1:]:
        own = _met(Phrase([word]), columns)
        if (
            is_figure(word.text)
            and len(parts[-1].text) > 1
            and own
            and own[0] not in _met(parts[-1], columns)
        ):
            parts.append(Phrase([word]))
        else:
            parts[-1].words.append(word)
    return parts


def _header_depth(rows: list[list[_Cell]]) -> int:
    """The lines above the first with an amount, less any names of sections just above that one."""
    first = next((i for i, row in enumerate(rows) if _has_amount(row) and row[0].columns.start == 0), 1)
    while first > 1 and _is_stub_only(rows[first - 1]):
        first -= 1
    return first if first <= 8 else 1


def _has_amount(row: list[_Cell]) -> bool:
    return any(cell.columns.start and is_amount(cell.text) for cell in row)


def _is_stub_only(row: list[_Cell]) -> bool:
    return len(row) == 1 and row[0].columns.start == 0


def _widen_to_rules(row: list[_Cell], under: list[Ruling], columns: list[Extent]) -> None:
    """A heading reaches as far as the rule that is drawn under it alone."""
    for rule in under:
        above = [cell for cell in row if rule.covers(cell.words[0].x0) or rule.covers(cell.words[-1].x1)]
        covered = [index for index, extent in enumerate(columns) if rule.covers(sum(extent) / 2)]
        if len(above) == 1 and covered and covered[0] > 0:
            span = range(covered[0], covered[-1] + 1)
            if not any(set(span) & set(cell.columns) for cell in row if cell is not above[0]):
                above[0].columns = span


def _header(rows: list[list[_Cell]], rules: list[list[Ruling]]) -> list[_Cell]:
    """Join the lines of each heading, then stack the headings in levels from the bottom up."""
    headings: list[_Cell] = []
    for number, row in enumerate(rows):
        for cell in row:
            over = [h for h in headings if set(h.columns) & set(cell.columns)][-1:]
            middle = (cell.words[0].x0 + cell.words[-1].x1) / 2
            between = rules[over[0].rows.stop - 1 : number] if over else []
            if (
                over
                and over[0].columns == cell.columns
                and not any(r.covers(middle) for rs in between for r in rs)
            ):
                over[0].words += cell.words
                over[0].rows = range(over[0].rows.start, number + 1)
            else:
                headings.append(_Cell(range(number, number + 1), cell.columns, list(cell.words)))
    levels: dict[int, int] = {}
    for heading in reversed(headings):
        level = min(levels.get(column, len(rows)) for column in heading.columns) - 1
        levels |= dict.fromkeys(heading.columns, level)
        heading.rows = range(level, level + 1)
    return headings


def _body(
    rows: list[list[_Cell]], depth: int, lines: list[TextLine], rules: list[list[Ruling]]
) -> list[_Cell]:
    merged: list[list[_Cell]] = []
    pitch = median(below.middle - above.middle for above, below in pairwise(lines))
    for number in range(depth, len(rows)):
        row, above = rows[number], lines[number - 1]
        close = lines[number].top - above.bottom < 0.45 * above.height
        tight = lines[number].middle - above.middle < 0.85 * pitch
        if merged and close and not rules[number - 1] and _continues(merged[-1], row, tight=tight):
            for cell in row:
                if same := next((c for c in merged[-1] if set(c.columns) & set(cell.columns)), None):
                    same.words += cell.words
                    same.columns = min(same.columns, cell.columns, key=len)
                else:
                    merged[-1] = sorted([*merged[-1], cell], key=lambda each: each.columns.start)
        else:
            merged.append(row)
    return [
        _Cell(range(number, number + 1), cell.columns, cell.words)
        for number, row in enumerate(merged, depth)
        for cell in row
    ]


def _continues(above: list[_Cell], row: list[_Cell], *, tight: bool) -> bool:
    """Whether a line is more of the row above it: wrapped text, or the figures of a wrapped label."""
    if _has_amount(above) and _has_amount(row):
        return False
    if row[0].columns.start > 0:
        return True
    if above[0].columns.start > 0:
        return _has_amount(above)
    label, more = above[0].text, row[0].text
    if label.endswith((":", "：")):
        return False
    unfinished = label.endswith((",", "-", "/", "&", " and", " of", " or", "、")) or label.count(
        "("
    ) > label.count(")")
    runs_on = more[0].islower() and not label[0].islower()
    return tight or unfinished or runs_on or (more[0] in "(（" and not _has_amount(row))
