"""An evidence table as plain blocks, for the terminal, a report or the dashboard."""

from collections import defaultdict
from collections.abc import Sequence

from skillgrow.records import CaseResult, TableBlock
from skillgrow.wording import phrase
from skillgrow.workflow.readings import MISSING_EVIDENCE, Gap
from skillgrow.workflow.scoring import checked_rows
from skillgrow.workflow.table import StageRow


def stage_blocks(result: CaseResult) -> list[TableBlock]:
    rows = [row for _, row in checked_rows(result)]
    return [*table_blocks(rows), files_block(rows)] if rows else []


def table_blocks(rows: Sequence[StageRow]) -> list[TableBlock]:
    """The stages, then their gaps if there are any."""
    stages = TableBlock(
        title=phrase("Evidence"),
        columns=("stage", "question", "gate", "verdict"),
        rows=tuple((row.stage, row.title, _status(row), row.verdict) for row in rows),
    )
    return [block for block in (stages, _gaps_block(rows)) if block.rows]


def _gaps_block(rows: Sequence[StageRow]) -> TableBlock:
    """Each gap once, with all the stages that it holds up."""
    stages: dict[Gap, list[str]] = defaultdict(list)
    for row in rows:
        for gap in row.gaps:
            # What a blocked stage has not written yet is no news.
            if row.status != "blocked" or row.concluded or gap.cause != MISSING_EVIDENCE:
                stages[gap].append(row.stage)
    gaps = tuple((", ".join(dict.fromkeys(names)), gap.cause, gap.message) for gap, names in stages.items())
    return TableBlock(title=phrase("Gaps"), columns=("stage", "cause", "detail"), rows=gaps)


def files_block(rows: Sequence[StageRow]) -> TableBlock:
    files = tuple((row.stage, name, sha[:12]) for row in rows for name, sha in row.evidence.items())
    return TableBlock(title=phrase("Files"), columns=("stage", "file", "sha256"), rows=files)


def _status(row: StageRow) -> str:
    if row.status == "blocked":
        return phrase("blocked by {stages}", stages=", ".join(row.blocked_by))
    return "passed, unchanged" if row.reused else row.status
