"""The decision on each candidate: precision first, then speed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from skillgrow.kit import Record, Sentence, joined, phrase
from skillgrow.scenarios.operator_tuning.faults import PrecisionFault, group_failures
from skillgrow.scenarios.operator_tuning.measured import Measured, Objection, Pair, Pipes, PrecisionCase
from skillgrow.scenarios.operator_tuning.speed import (
    MAX_SPEEDUP,
    Speed,
    choose_baseline,
    paired,
    speed,
    unchecked_speedup,
)

Verdict = Literal["kept", "unproven", "rejected"]


class Precision(Record):
    status: Literal["passed", "failed", "unknown"]
    passed: int
    failed: int
    skipped: int
    note: Sentence


class KernelCandidate(Record):
    name: str
    verdict: Verdict
    reason: Sentence
    precision: Precision
    timings: list[Speed]
    objections: tuple[Objection, ...] = ()


class TuningReport(Record):
    verdict: Verdict
    """The best that any candidate got."""
    baseline: str | None
    candidates: list[KernelCandidate]
    failures: list[PrecisionCase]
    diagnoses: list[PrecisionFault]
    pipes: list[Pipes]


def compare(
    measured: Measured, baseline: str | None = None, min_gain: float = 0, max_speedup: float = MAX_SPEEDUP
) -> TuningReport:
    baseline = choose_baseline(measured.timings, baseline)
    pairs: dict[str, list[Pair]] = defaultdict(list)
    for pair in (*measured.pairs, *paired(measured.timings, baseline)):
        pairs[pair.candidate.variant].append(pair)
    named = (*pairs, *(case.variant for case in measured.precision))
    names = [name for name in dict.fromkeys(named) if name and name != baseline]
    if not names and (measured.precision or measured.timings or measured.objections):
        names, baseline = [baseline or "candidate"], None
    candidates = []
    for name in names:
        precision = _precision([case for case in measured.precision if case.variant in (name, "")])
        speeds = [speed(pair, min_gain) for pair in pairs[name]]
        objections = (*measured.objections, *_implausible(pairs[name], max_speedup))
        verdict, reason = _decide(precision, speeds, objections)
        candidates.append(
            KernelCandidate(
                name=name,
                verdict=verdict,
                reason=reason,
                precision=precision,
                timings=speeds,
                objections=objections,
            )
        )
    verdicts = {candidate.verdict for candidate in candidates}
    return TuningReport(
        verdict="kept" if "kept" in verdicts else "rejected" if verdicts == {"rejected"} else "unproven",
        baseline=baseline,
        candidates=candidates,
        failures=[case for case in measured.precision if case.status == "failed" and not case.summary],
        diagnoses=group_failures(measured.precision),
        pipes=measured.pipes,
    )


def _implausible(pairs: Sequence[Pair], max_speedup: float) -> Iterator[Objection]:
    if (times := max(map(unchecked_speedup, pairs), default=1)) > max_speedup:
        text = phrase(
            "A speed-up of {times:,.0f} times is implausible: the timed call may return a cached result, "
            "skip its work or not wait for it. If the benchmark rules that out, raise the speed-up limit "
            "from {limit:g} (--max-speedup).",
            times=times,
            limit=float(max_speedup),
        )
        yield Objection(text=text)


def _precision(cases: Sequence[PrecisionCase]) -> Precision:
    counts = Counter(case.status for case in cases if not case.summary)
    claims = {case.status: case for case in cases if case.summary}
    status: Literal["passed", "failed", "unknown"]
    if counts["failed"]:
        status, note = "failed", phrase("{n} of {total} cases fail", n=counts["failed"], total=counts.total())
        if "passed" in claims:
            note = phrase(
                "{note}, though {file} says that it passes", note=note, file=claims["passed"].source
            )
    elif doubt := claims.get("failed") or claims.get("skipped"):
        status = "failed" if doubt.status == "failed" and not counts["passed"] else "unknown"
        note = phrase(
            "the summary in {file} is no pass ({why})", file=doubt.source, why=doubt.detail.rstrip(".")
        )
        if counts["passed"]:
            note = phrase("{n} cases pass, but {note}", n=counts["passed"], note=note)
    elif counts["passed"]:
        status, note = "passed", phrase("{n} of {total} cases pass", n=counts["passed"], total=counts.total())
        if counts["skipped"]:
            note = phrase("{note}, and {n} were not run", note=note, n=counts["skipped"])
    elif claims and not counts:
        status, note = "passed", phrase("{file} says so", file=claims["passed"].source)
    else:
        status, note = "unknown", phrase("no case was checked")
    return Precision(
        status=status, passed=counts["passed"], failed=counts["failed"], skipped=counts["skipped"], note=note
    )


def _decide(
    precision: Precision, speeds: Sequence[Speed], objections: Sequence[Objection]
) -> tuple[Verdict, str]:
    objected = joined(objection.text for objection in objections)
    if any(objection.rejects for objection in objections):
        return "rejected", objected
    verdict, reason = _by_measurements(precision, speeds)
    if objections and verdict == "kept":
        return "unproven", objected
    return verdict, joined([reason, objected])


def _by_measurements(precision: Precision, speeds: Sequence[Speed]) -> tuple[Verdict, str]:
    outcomes = Counter(timing.outcome for timing in speeds)
    faster, slower = phrase("faster"), phrase("slower")
    if len(speeds) > 1:
        faster = phrase("faster on {n} of {total} cases", n=outcomes["faster"], total=len(speeds))
        slower = phrase("slower on {n} of {total} cases", n=outcomes["slower"], total=len(speeds))
    if precision.status == "failed":
        return "rejected", phrase("It is not correct.")
    if outcomes["slower"]:
        return "rejected", phrase("It is {slower}.", slower=slower)
    if not speeds:
        return "unproven", phrase("It is not timed against a baseline.")
    if outcomes["incomparable"]:
        return "unproven", phrase("Only its primary kernel is timed, which says nothing of a whole call.")
    if not outcomes["faster"]:
        return "rejected", phrase("No gain shows in both orders and beyond the noise.")
    if precision.status != "passed":
        return "unproven", phrase("It is {faster}, but not shown to be correct.", faster=faster)
    if any(len(timing.change_percent) < 2 for timing in speeds):
        return "unproven", phrase("It is {faster}, but was not timed in both orders.", faster=faster)
    return "kept", phrase("It is correct, and {faster} in both orders.", faster=faster)
