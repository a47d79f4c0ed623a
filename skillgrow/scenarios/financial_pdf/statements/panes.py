"""A page as panes of lines, each read from the top down: one pane, or two that stand side by side."""

from skillgrow.scenarios.financial_pdf.document import Line, Page, Word
from skillgrow.scenarios.financial_pdf.rules.labels import Wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found, matches_whole
from skillgrow.scenarios.financial_pdf.statements.lines import AMOUNT, TEXT, TextLine, text_of
from skillgrow.scenarios.financial_pdf.statements.titles import Titles

_MARGIN = 0.1
"""The share of the page's height, at top and bottom, in which running headers and footers are."""
_ENOUGH = 4


def page_lines(page: Page, rules: Rules, wording: Wording) -> tuple[list[Line], list[Line]]:
    """A page's lines, and apart from them its running headers, footers and number."""
    lines = page.lines
    body, furniture = [], []
    top, bottom = _MARGIN * page.height, (1 - _MARGIN) * page.height
    if len(lines) > 1 and (last := lines[-1][0]).y0 - lines[-2][0].y0 > 1.8 * (last.y1 - last.y0):
        bottom = min(bottom, last.y0)  # A short page's footer
    for words in lines:
        in_margin = page.source != "markup" and not top < words[0].y0 < bottom
        if in_margin and found(rules.statements.furniture, wording.fold(text_of(words))):
            furniture.append(words)
        else:
            body.append(words)
    return body, furniture


def split_panes(lines: list[TextLine], titles: Titles, wording: Wording) -> list[list[TextLine]]:
    """Split at a second column of labels. A caption above two halves of one statement stays whole."""
    if lines and (facing := _facing_pages(lines, titles)):
        return facing
    labels = {
        i: word for i, line in enumerate(lines) if line.figures and (word := _second_label(line, wording))
    }
    if len(labels) < _ENOUGH or 5 * len(labels) < sum(line.has_amount for line in lines):
        return [lines]
    page = lines[0].page
    end = min(
        (i for i in titles.among([line.words for line in lines], page) if i > max(labels)), default=len(lines)
    )
    lines, below = lines[:end], lines[end:]
    gutter = _gutter(lines, sorted(word.x0 for word in labels.values()))
    if gutter is None:
        return [lines + below]
    left, right = _halves(lines, gutter)
    rows = [line for line in left if line.has_amount]
    if 4 * sum(len(line.figures) < len(line.tokens) for line in rows) < len(rows):
        return [lines + below]  # The labels stand in the middle, between two companies' figures.
    start = 0
    if not titles.among([line.words for line in right[:8]], page) or _crossed(lines[:4], gutter):
        start = _first_heading(lines, gutter)
        left, right = _halves(lines[start:], gutter)
    return [pane for pane in (lines[:start] + left, right, below) if pane]


def _facing_pages(lines: list[TextLine], titles: Titles) -> list[list[TextLine]]:
    """The two pages of a spread, where the second is only text, or has a statement of its own."""
    middle = lines[0].page.width / 2
    if not _is_spread(lines[0].page) or _crossed(lines, middle):
        return []
    left, right = _halves(lines, middle)
    prose = sum(len(line.words) > 7 and len(line.figures) < 2 for line in right)
    is_text = prose >= 2 * _ENOUGH and prose > 3 * sum(len(line.figures) > 1 for line in right)
    rows = sum(
        line.tokens[0][1] == TEXT and len(line.words[0].text) > 2 for line in right if len(line.figures) > 1
    )
    is_statement = rows >= 3 and titles.among([line.words for line in right[:8]], lines[0].page)
    return [pane for pane in (left, right) if pane] if is_text or is_statement else []


def _gutter(lines: list[TextLine], starts: list[float]) -> float | None:
    page, start = lines[0].page, starts[len(starts) // 4]
    if _is_spread(page) and not _crossed(lines, page.width / 2) and abs(start / page.width - 0.56) < 0.08:
        return page.width / 2
    ends = [
        word.x1
        for line in lines
        for word, kind in line.figures
        if kind == AMOUNT and word.x1 <= start + 1 and not word.text.isdecimal()
    ]
    if not ends:
        ends = [word.x1 for line in lines for word, _ in line.figures if word.x1 <= start + 1]
    # Percentages and other short figures may follow the last amounts. Row codes belong to the second label.
    short = (
        word.x1 for line in lines for word, _ in line.figures if len(word.text) < 4 and word.x1 <= start - 20
    )
    return max(*ends, *short, 0) + 0.5 if ends else None


def _second_label(line: TextLine, wording: Wording) -> Word | None:
    """The first word of a label that has an amount after it, and an amount or a facing page before it."""
    if not _is_spread(line.page) and line.figures[0] is line.tokens[-len(line.figures)]:
        return None  # Nothing but figures follows the first one.
    has_code = (
        len(line.figures) > 1 and line.figures[0] is line.tokens[0] and line.tokens[0][0].text.isdecimal()
    )
    figures = line.figures[1:] if has_code else line.figures
    first, last = figures[0][0], figures[-1][0]
    amounts = [word.x0 for word, kind in figures if kind == AMOUNT] if first is not last else [first.x0]
    if not amounts:
        return None
    edge = min(amounts[0], line.page.width / 2) if _is_spread(line.page) else amounts[0]
    previous = None
    for word, kind in line.tokens:
        if kind == TEXT and edge < word.x0 < amounts[-1] and len(word.text) > 1:
            apart = previous is None or previous.x1 <= edge or previous.x0 >= amounts[0]
            if apart and not matches_whole(wording.rules.references, wording.fold(word.text)):
                return word
        previous = word
    return None


def _is_spread(page: Page) -> bool:
    return page.width > page.height


def _crossed(lines: list[TextLine], x: float) -> bool:
    return any(word.x0 < x < word.x1 for line in lines for word in line.words)


def _first_heading(lines: list[TextLine], gutter: float) -> int:
    """The first line above the figures on which both halves say the same, as their column headings do."""
    end = next((index for index, line in enumerate(lines) if line.has_amount), 0)
    for index, line in enumerate(lines[:end]):
        left = {word.text for word in line.words if word.x0 < gutter and len(word.text) > 1}
        if any(word.text in left for word in line.words if word.x0 >= gutter):
            return index
    return max(end - 2, 0)


def _halves(lines: list[TextLine], gutter: float) -> tuple[list[TextLine], list[TextLine]]:
    left, right = [], []
    for line in lines:
        count = sum(word.x0 < gutter for word in line.words)
        if count:
            left.append(line.having(line.words[:count]))
        if count < len(line.words):
            right.append(line.having(line.words[count:]))
    return left, right
