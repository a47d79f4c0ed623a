"""Choosing the statements themselves from among their summaries, the parent company's and the notes."""

from collections.abc import Sequence

from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found
from skillgrow.scenarios.financial_pdf.statements.periods import months_covered
from skillgrow.scenarios.financial_pdf.statements.scan import Run, Scan
from skillgrow.scenarios.financial_pdf.statements.titles import Title

_NEIGHBOURHOOD = 12
"""The statements of one set lie within this many pages of each other."""

_Titled = tuple[Run, Title]


def primary_runs(scan: Scan, rules: Rules) -> dict[str, Run]:
    """The best run for each statement. A parent company's counts only where nothing is consolidated."""
    titled = [(run, run.title) for run in scan.runs if run.title]
    if any(title.scope == "consolidated" for _, title in titled):
        titled = [(run, title) for run, title in titled if title.scope != "parent"]
    best: dict[str, tuple[float, Run]] = {}
    for run, title in titled:
        statement = _serves_as(run, title, titled, rules)
        score = _score(run, title, titled, scan.notes_pages, rules)
        if statement not in best or score > best[statement][0]:
            best[statement] = score, run
    return {statement: run for statement, (_, run) in best.items()}


def _serves_as(run: Run, title: Title, titled: Sequence[_Titled], rules: Rules) -> str:
    other = rules.statements.statements[title.statement].stands_in_for
    if other is None or any(
        name.statement == other and name.scope == title.scope and _distance(run, each) <= 3
        for each, name in titled
    ):
        return title.statement
    return other


def _score(run: Run, title: Title, titled: Sequence[_Titled], notes: Sequence[int], rules: Rules) -> float:
    """Real statements are long and dated, come as a set, and are followed by the notes."""
    first = run.layouts[0]
    text = wording(rules.labels).fold(title.span.text)
    neighbours = {name.statement for each, name in titled if _distance(run, each) <= _NEIGHBOURHOOD}
    rows = sum(line.has_amount for layout in run.layouts for line in layout.lines)
    months = months_covered(text, rules.periods) or first.months or 12
    return (
        20 * bool(first.years)
        + {"consolidated": 6, "unstated": 0, "parent": -6}[title.scope]
        + 2 * min(len(neighbours), 4)
        + min(rows // 4, 5)
        + 3 * any(0 <= page - run.last_page <= _NEIGHBOURHOOD for page in notes)
        + (months > 3)
        - 3 * run.in_notes
        - 4 * any(column.role == "change" for column in first.columns)
        - 8 * found(rules.statements.summary, text)
    )


def _distance(one: Run, other: Run) -> int:
    return max(one.first_page - other.last_page, other.first_page - one.last_page, 0)
