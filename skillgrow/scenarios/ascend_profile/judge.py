"""Traces each failed analysis to the rule that is missing or wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from skillgrow.kit import CaseResult, Diagnosis, Evidence, Failure, phrase
from skillgrow.scenarios.ascend_profile.headings import gaps
from skillgrow.scenarios.ascend_profile.mfu import Mfu
from skillgrow.scenarios.ascend_profile.ranks import Ranks
from skillgrow.scenarios.ascend_profile.replay import Expected, expected_of
from skillgrow.scenarios.ascend_profile.rules import ProfileRules, load_rules

_SUGGESTIONS = {
    "renamed_column": phrase("Add the heading to rules/columns.yaml."),
    "missing_peak": phrase("Add the peak to rules/hardware.yaml."),
    "wrong_peak": phrase("Correct the peak in rules/hardware.yaml."),
    "false_alarm": phrase("Raise the threshold in rules/thresholds.yaml."),
    "missed_slowness": phrase("Lower the threshold in rules/thresholds.yaml."),
    "unexplained": phrase("No heading, peak or threshold explains it. Check the case's expected values."),
}


@dataclass(frozen=True)
class Signal:
    """A figure that a threshold decides on, and what the case says that it should decide."""

    threshold: str
    subject: str
    value: float
    slow: bool


@dataclass(frozen=True)
class _Clue:
    category: str
    cause: str
    summary: str
    evidence: Evidence
    details: dict[str, Any] = field(default_factory=dict)


def judge(skill: Path, failures: Sequence[Failure]) -> Sequence[Diagnosis]:
    results = [failure.result for failure in failures if failure.result]
    rules = load_rules(skill)
    alike: dict[tuple[str, str], list[tuple[str, _Clue]]] = defaultdict(list)
    for result in results:
        clues = [*_renamed_columns(result, rules)] or [*_peaks(result), *_thresholds(result, rules)]
        for clue in clues or [_unexplained(result)]:
            alike[clue.cause, clue.summary].append((result.case.id, clue))
    return [_diagnosis(group) for group in alike.values()]


def _diagnosis(group: Sequence[tuple[str, _Clue]]) -> Diagnosis:
    first = group[0][1]
    details = dict(first.details)
    if "peak" in details:
        details["peak"] = float(f"{median(clue.details['peak'] for _, clue in group):.4g}")
    return Diagnosis(
        category=first.category,
        cause=first.cause,
        summary=first.summary,
        cases=tuple(dict.fromkeys(case for case, _ in group)),
        evidence=tuple(clue.evidence for _, clue in group[:10]),
        suggestion=_SUGGESTIONS[first.cause],
        details=details,
    )


def _renamed_columns(result: CaseResult, rules: ProfileRules) -> Iterator[_Clue]:
    for gap in gaps(result.case, rules):
        if all(gap.guesses.values()):
            names = " and ".join(f'{name} "{found[0]}"' for name, found in gap.guesses.items())
            quote = ", ".join(found[0] for found in gap.guesses.values())
            yield _Clue(
                "input_format",
                "renamed_column",
                phrase("The profile seems to call {names}, which the rules do not know.", names=names),
                Evidence(source=gap.file.name, row=gap.header_row, quote=quote),
                {"table": gap.table, "guesses": gap.guesses},
            )


def _peaks(result: CaseResult) -> Iterator[_Clue]:
    """Where all kernels have one dtype, the expected MFU says what the peak must be."""
    value, wanted = result.output.value, expected_of(result.case).mfu
    if wanted is None or not isinstance(value, dict) or "kernels" not in value:
        return
    report = Mfu.model_validate(value)
    counted = [kernel for kernel in report.kernels if kernel.flops]
    if len({kernel.dtype for kernel in counted}) != 1:
        return
    first = counted[0]
    achieved = sum(k.flops or 0 for k in counted) / sum(k.duration_us for k in counted) / 1e6
    summary = phrase("The {dtype} peak of {chip} is not known.", dtype=first.dtype, chip=report.chip)
    if first.peak_tflops is not None:
        summary = phrase(
            "The {dtype} peak of {chip} is not {peak:g} TFLOPS.",
            dtype=first.dtype,
            chip=report.chip,
            peak=first.peak_tflops,
        )
    yield _Clue(
        "hardware",
        "missing_peak" if first.peak_tflops is None else "wrong_peak",
        summary,
        Evidence(source=Path(first.source).name, quote=f"{achieved:.2f} TFLOPS should be {wanted:.1%}"),
        {"chip": report.chip, "dtype": first.dtype, "peak": achieved / wanted},
    )


def _thresholds(result: CaseResult, rules: ProfileRules) -> Iterator[_Clue]:
    for signal in signals(result):
        limit = getattr(rules.thresholds, signal.threshold)
        if (signal.value > limit) != signal.slow:
            effect = phrase("misses what is slow") if signal.slow else phrase("flags what is healthy")
            yield _Clue(
                "threshold",
                "missed_slowness" if signal.slow else "false_alarm",
                phrase(
                    "{name} = {limit:g} {effect}.", name=signal.threshold, limit=float(limit), effect=effect
                ),
                Evidence(source=result.case.id, quote=f"{signal.subject}: {signal.value:.3f}"),
                {"threshold": signal.threshold},
            )


def signals(result: CaseResult) -> Iterator[Signal]:
    value = result.output.value
    if not isinstance(value, dict) or "ranks" not in value:
        return
    report, expected = Ranks.model_validate(value), expected_of(result.case)
    if expected.slow_ranks is not None:
        yield from _rank_signals(report, expected)
    if expected.slow_links is not None:
        for link in report.links:
            yield Signal(
                "link_shortfall", f"link {link.link}", link.shortfall, link.link in expected.slow_links
            )


def _rank_signals(report: Ranks, expected: Expected) -> Iterator[Signal]:
    causes = expected.slow_ranks or {}
    if isinstance(causes, list):
        slow = [row for row in report.ranks if row.rank in causes]
        causes = {row.rank: max(row.excess, key=row.excess.__getitem__) for row in slow}
    for row in (row for row in report.ranks if not row.stalled_steps):
        stage = report.stages[row.stage]
        only_waits = len(stage) < 3 or any(causes.get(peer) in ("host", "compute") for peer in stage)
        for cause, excess in row.excess.items():
            if causes.get(row.rank, cause) == cause and not (cause == "communication" and only_waits):
                yield Signal(f"{cause}_excess", f"rank {row.rank}", excess, row.rank in causes)


def _unexplained(result: CaseResult) -> _Clue:
    message = next((check.message for check in result.checks if not check.passed), "")
    evidence = Evidence(source=result.case.id, quote=message)
    return _Clue(
        "analysis", "unexplained", phrase("The analysis differs from what the case expects."), evidence
    )
