"""The decision on each candidate: precision first, then speed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from skillgrow.records import Record
from skillgrow.scenarios.operator_tuning.faults import Fault, group_failures
from skillgrow.scenarios.operator_tuning.measured import Measured, Pipes, PrecisionCase
from skillgrow.scenarios.operator_tuning.speed import Speed, choose_baseline, paired, speed

Verdict = Literal["kept", "unproven", "rejected"]


class Precision(Record):
    status: Literal["passed", "failed", "unknown"]
    passed: int
    failed: int
    skipped: int
    note: str


class Candidate(Record):
    name: str
    verdict: Verdict
    reason: str
    precision: Precision
    timings: list[Speed]


class Comparison(Record):
    verdict: Verdict
    """The best that any candidate got."""
    baseline: str | None
    candidates: list[Candidate]
    failures: list[PrecisionCase]
    diagnoses: list[Fault]
    pipes: list[Pipes]


def compare(measured: Measured, baseline: str | None = None, min_gain: float = 0) -> Comparison:
    baseline = choose_baseline(measured.timings, baseline)
    speeds: dict[str, list[Speed]] = defaultdict(list)
    for pair in (*measured.pairs, *paired(measured.timings, baseline)):
        speeds[pair.candidate.variant].append(speed(pair, min_gain))
    named = (*speeds, *(case.variant for case in measured.precision))
    names = [name for name in dict.fromkeys(named) if name and name != baseline]
    if not names and (measured.precision or measured.timings):
        names, baseline = [baseline or "candidate"], None
    candidates = []
    for name in names:
        precision = _precision([case for case in measured.precision if case.variant in (name, "")])
        verdict, reason = _decide(precision, speeds[name])
        candidates.append(
            Candidate(name=name, verdict=verdict, reason=reason, precision=precision, timings=speeds[name])
        )
    verdicts = {candidate.verdict for candidate in candidates}
    return Comparison(
        verdict="kept" if "kept" in verdicts else "rejected" if verdicts == {"rejected"} else "unproven",
        baseline=baseline,
        candidates=candidates,
        failures=[case for case in measured.precision if case.status == "failed" and not case.summary],
        diagnoses=group_failures(measured.precision),
        pipes=measured.pipes,
    )


def _precision(cases: Sequence[PrecisionCase]) -> Precision:
    counts = Counter(case.status for case in cases if not case.summary)
    claims = {case.status: case for case in cases if case.summary}
    status: Literal["passed", "failed", "unknown"]
    if counts["failed"]:
        status, note = "failed", f"{counts['failed']} of {counts.total()} cases fail"
        if "passed" in claims:
            note += f", though {claims['passed'].source} says that it passes"
    elif doubt := claims.get("failed") or claims.get("skipped"):
        status = "failed" if doubt.status == "failed" and not counts["passed"] else "unknown"
        note = f"the summary in {doubt.source} is no pass ({doubt.detail.rstrip('.')})"
        if counts["passed"]:
            note = f"{counts['passed']} cases pass, but {note}"
    elif counts["passed"]:
        status, note = "passed", f"{counts['passed']} of {counts.total()} cases pass"
        if counts["skipped"]:
            note += f", and {counts['skipped']} were not run"
    elif claims and not counts:
        status, note = "passed", f"{claims['passed'].source} says so"
    else:
        status, note = "unknown", "no case was checked"
    return Precision(
        status=status, passed=counts["passed"], failed=counts["failed"], skipped=counts["skipped"], note=note
    )


def _decide(precision: Precision, speeds: Sequence[Speed]) -> tuple[Verdict, str]:
    outcomes = Counter(timing.outcome for timing in speeds)

    def share(outcome: Literal["faster", "slower"]) -> str:
        return f"{outcome} on {outcomes[outcome]} of {len(speeds)} cases" if len(speeds) > 1 else outcome

    if precision.status == "failed":
        return "rejected", "It is not correct."
    if outcomes["slower"]:
        return "rejected", f"It is {share('slower')}."
    if not speeds:
        return "unproven", "It is not timed against a baseline."
    if outcomes["incomparable"]:
        return "unproven", "Only its primary kernel is timed, which says nothing of a whole call."
    if not outcomes["faster"]:
        return "rejected", "No gain shows in both orders and beyond the noise."
    if precision.status != "passed":
        return "unproven", f"It is {share('faster')}, but not shown to be correct."
    if any(len(timing.change_percent) < 2 for timing in speeds):
        return "unproven", f"It is {share('faster')}, but was not timed in both orders."
    return "kept", f"It is correct, and {share('faster')} in both orders."
