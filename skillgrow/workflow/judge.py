"""Gaps as diagnoses that name the stage."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from skillgrow.files.text import read_text
from skillgrow.records import CaseResult, Diagnosis, Evidence, Failure
from skillgrow.wording import phrase
from skillgrow.workflow.scoring import checked_rows
from skillgrow.workflow.table import StageRow


def diagnose_gaps(skill: Path, failures: Sequence[Failure]) -> list[Diagnosis]:
    """One diagnosis for each stage and cause, the commonest first. Other checks are left to other judges."""
    groups: dict[tuple[str, str, str], list[Evidence]] = defaultdict(list)
    for result in (failure.result for failure in failures if failure.result):
        for row, cause, message in _causes(result):
            groups[row.stage, row.title, cause].append(Evidence(source=result.case.id, quote=message))
    lines = read_text(skill / "SKILL.md").splitlines()
    diagnoses = [_diagnosis(*key, evidence, lines) for key, evidence in groups.items()]
    return sorted(diagnoses, key=lambda diagnosis: -len(diagnosis.cases))


def _causes(result: CaseResult) -> Iterator[tuple[StageRow, str, str]]:
    for check, row in checked_rows(result):
        if check.passed:
            continue
        if row.status == "passed":
            yield row, "gap_not_reported", check.message
        elif row.status != "blocked":
            yield from ((row, gap.cause, gap.message) for gap in row.gaps)
        elif row.concluded:
            # Whatever else is wrong with it may follow from the gap that blocks it.
            yield row, row.gaps[0].cause, row.gaps[0].message


def _diagnosis(stage: str, title: str, cause: str, evidence: list[Evidence], lines: list[str]) -> Diagnosis:
    mention = re.compile(rf"\b{re.escape(stage)}\b")
    return Diagnosis(
        category="evidence_gap",
        cause=cause,
        summary=phrase(
            "Stage {stage}: {gap}", stage=f"{stage} ({title})" if title else stage, gap=evidence[0].quote
        ),
        cases=tuple(dict.fromkeys(item.source for item in evidence)),
        evidence=tuple(evidence),
        skill_lines=tuple(number for number, line in enumerate(lines, 1) if mention.search(line)),
        suggestion=_suggestion(cause, stage),
        details={"stage": stage},
    )


def _suggestion(cause: str, stage: str) -> str:
    return {
        "missing_evidence": phrase(
            "Say how to collect the evidence of stage {stage}, and where to save it.", stage=stage
        ),
        "skipped_stage": phrase(
            "Say to report the gap, and not to conclude {stage}, while an earlier stage is open.", stage=stage
        ),
        "invented_figure": phrase("Say to copy each figure in {stage} from the evidence.", stage=stage),
        "uncited_figure": phrase(
            "Say to follow each figure in {stage} with its source in square brackets.", stage=stage
        ),
        "unreadable": phrase("Show the form of the files of stage {stage}.", stage=stage),
        "sent_back": phrase("Say to collect {stage} again when a later stage sends it back.", stage=stage),
        "gap_not_reported": phrase(
            "Say to leave {stage} open where the evidence does not settle it.", stage=stage
        ),
    }.get(cause, phrase("Say what the gate of stage {stage} asks.", stage=stage))
