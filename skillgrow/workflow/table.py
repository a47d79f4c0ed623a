"""The evidence table: for each stage its files by hash, its verdict and the result of its gates."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import Field

from skillgrow.errors import InputError
from skillgrow.files.documents import parse_json
from skillgrow.files.hashing import digest
from skillgrow.files.text import decode
from skillgrow.records import Record
from skillgrow.wording import phrase
from skillgrow.workflow.citations import citation_gaps
from skillgrow.workflow.gates import gate_gaps
from skillgrow.workflow.readings import Gap, StageReading, read_stage
from skillgrow.workflow.run_files import RunFiles
from skillgrow.workflow.spec import Stage, Workflow

TABLE_FILE = "evidence.json"
SKIPPED_STAGE = "skipped_stage"

Status = Literal["passed", "evidence_gap", "blocked", "sent_back"]


class StageRow(Record):
    stage: str
    title: str
    status: Status
    verdict: str
    evidence: dict[str, str]
    """The SHA-256 of each file, by its path in the run."""
    gaps: tuple[Gap, ...] = ()
    blocked_by: tuple[str, ...] = ()
    concluded: bool = False
    """Someone has written this stage's judgement."""
    reused: bool = False
    """It passed at the last check too, on the same files, so there is nothing to do again."""

    @property
    def refuted(self) -> bool:
        """A conclusion was drawn that the evidence does not bear."""
        return self.concluded and self.status in ("evidence_gap", "blocked")


class EvidenceTable(Record):
    rows: tuple[StageRow, ...]
    returns: dict[str, str] = Field(default_factory=dict)
    """For each request to redo a stage, the hash of that stage's files when it was first seen."""


def build_table(workflow: Workflow, files: RunFiles) -> EvidenceTable:
    """Check a run. The table of the last check, if it is among the files, says what has changed since."""
    previous = _previous(files)
    readings = {stage.id: read_stage(stage, files) for stage in workflow.stages}
    for stage in workflow.stages:
        reading = readings[stage.id]
        reading.gaps += gate_gaps(workflow, stage, readings)
        visible = {name: readings[name] for name in (*workflow.ancestors(stage.id), stage.id)}
        reading.gaps += citation_gaps(reading.documents.get("judgement", {}), visible, files)
    returns = _send_back(workflow, readings, previous)
    rows: dict[str, StageRow] = {}
    for stage in workflow.stages:
        ancestors = [rows[name] for name in workflow.ancestors(stage.id)]
        rows[stage.id] = _row(stage, readings[stage.id], ancestors, previous)
    return EvidenceTable(rows=tuple(rows.values()), returns=returns)


def _previous(files: RunFiles) -> EvidenceTable:
    if TABLE_FILE not in files:
        return EvidenceTable(rows=())
    source = Path(TABLE_FILE)
    try:
        return EvidenceTable.model_validate(parse_json(decode(files[TABLE_FILE], source)[0], source))
    except (InputError, ValueError):
        # It is only a memory, and the skill under test may have written anything there.
        return EvidenceTable(rows=())


def _send_back(
    workflow: Workflow, readings: Mapping[str, StageReading], previous: EvidenceTable
) -> dict[str, str]:
    """A stage that a later one sends back stays open until its files change."""
    returns = {}
    for sender, reading in readings.items():
        for request in reading.sends_back:
            if request.stage not in workflow.ancestors(sender):
                message = phrase("it sends back {stage}, which it does not depend on", stage=request.stage)
                reading.gaps.append(Gap(cause="unreadable", message=message))
                continue
            key = digest(sender, request.stage, request.reason)
            now = digest(readings[request.stage].hashes)
            returns[key] = previous.returns.get(key, now)
            if returns[key] == now:
                message = phrase("{stage} sent it back: {reason}", stage=sender, reason=request.reason)
                readings[request.stage].gaps.append(Gap(cause="sent_back", message=message, missing=True))
    return returns


def _row(stage: Stage, reading: StageReading, ancestors: list[StageRow], previous: EvidenceTable) -> StageRow:
    open_stages = [row for row in ancestors if row.status != "passed"] if stage.judgement else []
    blockers = tuple(row.stage for row in open_stages if row.status != "blocked")
    # A judgement that only says what it lacks, or what must be redone, has concluded nothing.
    judgement = reading.documents.get("judgement", {})
    concluded = bool(judgement.keys() - {"evidence", "missing", "sends_back"})
    gaps = list(reading.gaps)
    if blockers and concluded:
        message = phrase("it draws a conclusion although {stages} did not pass", stages=", ".join(blockers))
        gaps.insert(0, Gap(cause=SKIPPED_STAGE, message=message))
    status: Status = "evidence_gap" if gaps else "passed"
    if any(gap.cause == "sent_back" for gap in gaps):
        status = "sent_back"
    elif blockers:
        status = "blocked"
    before = next((row for row in previous.rows if row.stage == stage.id), None)
    return StageRow(
        stage=stage.id,
        title=stage.title,
        status=status,
        verdict=reading.verdict,
        evidence=reading.hashes,
        gaps=tuple(gaps),
        blocked_by=blockers,
        concluded=concluded,
        reused=before is not None
        and before.status == status == "passed"
        and before.evidence == reading.hashes,
    )
