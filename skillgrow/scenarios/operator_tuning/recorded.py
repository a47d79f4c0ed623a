"""Reports that were measured elsewhere, as cases, so that their failures reach the judge like any other."""

from collections.abc import Sequence
from pathlib import Path

from skillgrow.kit import Case, CaseSet, InputError, load_cases, read_traces
from skillgrow.scenarios.operator_tuning.comparison import TuningReport, compare
from skillgrow.scenarios.operator_tuning.reports import read_reports

RECORDED = "recorded"
"""The key of a case's `input` that names its candidate in the reports."""


def recorded_cases(path: Path) -> CaseSet | None:
    """One case for each candidate. Cases and transcripts also hold statuses and times, but are no reports."""
    if load_cases(path).cases or any(read_traces([path], lambda problem: None)):
        return None
    try:
        candidates = compare(read_reports([path])).candidates
    except InputError:
        return None
    cases = tuple(
        Case(id=f"{path.stem}-{c.name}", input={RECORDED: c.name}, files=(path,), expected={"speedup": 1})
        for c in candidates
    )
    return CaseSet(cases=cases) if cases else None


def recorded_comparison(paths: Sequence[Path], name: str) -> TuningReport:
    """What the reports say of one candidate."""
    report = compare(read_reports(paths))
    candidates = [candidate for candidate in report.candidates if candidate.name == name]
    if not candidates:
        raise InputError(f'it has no candidate "{name}".', file=paths[0], hint="See `operator compare`.")
    return report.model_copy(
        update={
            "verdict": candidates[0].verdict,
            "candidates": candidates,
            "failures": [case for case in report.failures if case.variant in (name, "")],
            "diagnoses": [fault for fault in report.diagnoses if fault.variant in (name, "")],
        }
    )
