"""A pane cut into blocks, each with the lines above a table and the table's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.statements.grid import YEAR_LIKE
from skillgrow.scenarios.financial_pdf.statements.headings import heading_phrases
from skillgrow.scenarios.financial_pdf.statements.lines import AMOUNT, DASH, TEXT, TextLine, phrases
from skillgrow.scenarios.financial_pdf.statements.periods import mentions
from skillgrow.scenarios.financial_pdf.statements.titles import Title

_PROSE_WIDTH = 0.62


@dataclass
class Block:
    title: Title | None = None
    before: list[TextLine] = field(default_factory=list)
    """The last few lines of text above the title."""
    head: list[TextLine] = field(default_factory=list)
    """From the title to the first row of figures."""
    body: list[TextLine] = field(default_factory=list)


def split_blocks(
    lines: Sequence[TextLine], titles: dict[int, Title], rules: Rules, first: Block
) -> Iterator[Block]:
    """Cut at each title and at each fresh row of column headings. `first` may hold an earlier page's head."""
    block, skip_to = first, 0
    for index, line in enumerate(lines):
        if title := titles.get(index):
            text = _take_trailing_text(block) if block.body else block.before + block.head
            if block.body or block.title:
                yield block
            block, skip_to = Block(title, text[-4:], [line]), index + title.lines
        elif index < skip_to:
            block.head.append(line)
        elif not block.body:
            (block.body if _is_row(line, rules) else block.head).append(line)
        elif _heads_columns(line, rules):
            text = _take_trailing_text(block)
            yield block
            block = Block(head=[*text, line])
        else:
            block.body.append(line)
    yield block


def is_prose(line: TextLine) -> bool:
    words = line.words
    width = words[-1].x1 - words[0].x0
    return width > _PROSE_WIDTH * line.page.width and sum(word.x1 - word.x0 for word in words) > 0.75 * width


def _take_trailing_text(block: Block) -> list[TextLine]:
    end = max(index for index, line in enumerate(block.body) if line.figures) + 1
    text, block.body = block.body[end:], block.body[:end]
    return text


def _is_row(line: TextLine, rules: Rules) -> bool:
    """Whether a line's figures are values, not parts of dates, footnote marks or a page number."""
    figures = [word for word, kind in line.figures if kind != DASH]
    if not figures:
        return len(line.figures) > 1 and line.tokens[0][1] == TEXT
    if is_prose(line):
        return line.has_amount and line.tokens[-1][1] == AMOUNT
    amounts = [word for word, kind in line.figures if kind == AMOUNT]
    if any(len(word.text) > 10 or "," in word.text for word in amounts):
        return True
    fold = wording(rules.labels).fold
    dated = [each for each in heading_phrases(line, rules) if mentions(fold(each.text), rules.periods)]
    free = [word for word in figures if not any(each.x0 <= word.x0 < each.x1 for each in dated)]
    if len(free) < len(figures):
        return len(free) > len(figures) - len(free) and any(len(word.text.strip("()")) > 1 for word in free)
    if [word.text.strip("()") for word in free] == [str(n + 1) for n in range(len(free))]:
        return False  # Columns that are numbered
    return bool(amounts) or (len(free) > 1 and free[-1] is line.tokens[-1][0])


def _heads_columns(line: TextLine, rules: Rules) -> bool:
    """Whether a line among the rows names several periods, each in a short phrase of its own."""
    words = line.words
    if (
        line.has_amount
        or len(words) < 2
        or (YEAR_LIKE.fullmatch(words[0].text) and words[0].x0 < line.page.width / 4)
    ):
        return False
    if not all(YEAR_LIKE.fullmatch(word.text) or len(word.text) < 3 for word, _ in line.figures):
        return False
    parts = [part.text for part in phrases(words, 1.0) if len(part.text) < 32]
    if len(parts) < 2:
        return False
    fold = wording(rules.labels).fold
    named = [mention for text in parts for mention in mentions(fold(text), rules.periods)[:1]]
    years = {mention.year or mention.back for mention in named}
    return len(years) > 1 and max(years) - min(years) <= len(years) + 1
