"""Learning, with no model, where a team keeps the evidence that the collection rules miss."""

import glob
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from skillgrow.kit import Add, CaseResult, Context, Diagnosis, Evidence, Failure, Patch, phrase, workflow
from skillgrow.scenarios.perf_deepdive.facts import STAGES
from skillgrow.scenarios.perf_deepdive.report import DiveReport
from skillgrow.scenarios.perf_deepdive.sides import KINDS, RULES_FILE, Kind, Stray

_CAUSE = "uncollected_evidence"


def judge(skill: Path, failures: Sequence[Failure]) -> list[Diagnosis]:
    """A gap is the skill's fault where the evidence was there and the rules passed over it."""
    found: dict[tuple[Kind, str], list[Evidence]] = defaultdict(list)
    stages: dict[tuple[Kind, str], set[str]] = defaultdict(set)
    unexplained = []
    for failure in failures:
        strays = list(_strays(failure.result)) if failure.result else []
        for case, stray, starved in strays:
            key = stray.kind, _pattern(stray.name)
            found[key].append(Evidence(source=case, quote=f"{stray.side}/{stray.name}"))
            stages[key].update(starved)
        if not strays:
            unexplained.append(failure)
    learnable = [_diagnosis(*key, sorted(stages[key]), evidence) for key, evidence in found.items()]
    # A replayed run is a recording: no edit to the skill can change what was measured or written in it.
    others = [
        diagnosis.model_copy(
            update={"fault": "expectation" if diagnosis.cause == "gap_not_reported" else "agent"}
        )
        for diagnosis in workflow.diagnose_gaps(skill, unexplained)
    ]
    return learnable + others


def _strays(result: CaseResult) -> Iterator[tuple[str, Stray, list[str]]]:
    """Each file that a failed stage lacked, with those stages. Two candidates for one place teach nothing."""
    failed = [
        row.stage for check, row in workflow.checked_rows(result) if not check.passed and row.stage in STAGES
    ]
    strays = DiveReport.model_validate(result.output.value).strays if failed else ()
    candidates = Counter((stray.side, stray.kind) for stray in strays)
    for stray in strays:
        starved = [stage for stage in failed if stray.kind in STAGES[stage][1]]
        if starved and (stray.kind == "jit" or candidates[stray.side, stray.kind] == 1):
            yield result.case.id, stray, starved


def _pattern(name: str) -> str:
    """Process ids, dates and counters differ from run to run, so each run of digits becomes `*`."""
    return re.sub(r"\d+(?:[-_.:T]\d+)*", "*", glob.escape(name))


def _diagnosis(kind: Kind, pattern: str, stages: list[str], evidence: list[Evidence]) -> Diagnosis:
    return Diagnosis(
        category="evidence_gap",
        cause=_CAUSE,
        summary=phrase(
            "Stage {stages}: the {kind} is in {pattern}, which no rule collects.",
            stages=", ".join(stages),
            kind=KINDS[kind],
            pattern=pattern,
        ),
        cases=tuple(dict.fromkeys(item.source for item in evidence)),
        evidence=tuple(evidence),
        suggestion=phrase(
            "Add {pattern} to the patterns for {kind} in {file}.", pattern=pattern, kind=kind, file=RULES_FILE
        ),
        details={"stages": [*stages], "kind": kind, "pattern": pattern},
    )


def propose(skill: Path, diagnoses: Sequence[Diagnosis], context: Context) -> list[Patch]:
    return [
        Patch(
            reason=diagnosis.summary,
            edits=(
                Add(
                    path=RULES_FILE,
                    pointer=f"/files/{diagnosis.details['kind']}",
                    value=diagnosis.details["pattern"],
                ),
            ),
            diagnoses=(diagnosis.id,),
        )
        for diagnosis in diagnoses
        if diagnosis.cause == _CAUSE
    ]
