"""The stages that pyperf results settle: the benchmark, the environments, the gap, and the trials."""

from pathlib import Path

from skillgrow.kit import Difference
from skillgrow.scenarios.perf_deepdive.results import (
    PyperfResult,
    between_processes,
    differences,
    gap_percent,
    read_results,
)
from skillgrow.scenarios.perf_deepdive.study import DiveStudy, Facts, MissingEvidence, rounded

# Where two results disagree on one of these, they did not measure the same work.
_WORK = ("benchmark_hash", "inner_loops", "performance_version")


def chosen_benchmark(study: DiveStudy) -> Facts:
    base, head = map(study.result, study.sides)
    return {
        "verdict": f"{study.benchmark}, in {base.unit}s",
        "benchmark": study.benchmark,
        "same_unit": base.unit == head.unit,
    }


def environments(study: DiveStudy) -> Facts:
    base, head = map(study.result, study.sides)
    found = differences(base, head)
    return {
        "verdict": f"they differ in {', '.join(found)}" if found else "no difference is recorded",
        "platforms": {side.name: study.result(side).environment.get("platform") for side in study.sides},
        "differences": {key: {"base": a, "head": b} for key, (a, b) in found.items()},
        "different_work": [key for key in _WORK if key in found and None not in found[key]],
    }


def gap(study: DiveStudy) -> Facts:
    slower = study.slower
    fast, slow = sorted(map(study.result, study.sides), key=lambda result: result.mean)
    test = _test(fast, slow)
    percent = gap_percent(fast, slow)
    low, high = (100 * bound / fast.mean for bound in (test.low, test.high))
    return {
        "verdict": f"{slower.name} takes {percent:.1f}% more (95% interval {low:.1f}% to {high:.1f}%)",
        "slower": slower.name,
        "ratio": rounded(slow.mean / fast.mean),
        "gap_percent": rounded(percent),
        "low_percent": rounded(low),
        "high_percent": rounded(high),
        "mean": {side.name: rounded(study.result(side).mean) for side in study.sides},
        "processes": {side.name: len(study.result(side).processes) for side in study.sides},
    }


def _test(first: PyperfResult, second: PyperfResult) -> Difference:
    if test := between_processes(first, second):
        return test
    raise MissingEvidence("an interval needs at least two processes on each side")


def trials(study: DiveStudy) -> Facts:
    facts = _measure_all(study, "trials")
    for name, trial in facts["trials"].items():
        before, _ = _pair(study, "trials", name)
        trial["unlike_slower_side"] = list(differences(study.result(study.slower), before))
    return facts


def repeats(study: DiveStudy) -> Facts:
    """The same trials run again. A copy is known by its values, however the file was saved."""
    facts = _measure_all(study, "repeats")
    for name, repeat in facts["trials"].items():
        first, second = _pair(study, "trials", name), _pair(study, "repeats", name)
        seen = {process for result in first for process in result.processes}
        trial = _gain(*first)
        repeat["shared_processes"] = sum(process in seen for result in second for process in result.processes)
        repeat["unlike_trial"] = sorted(
            {key for pair in zip(first, second, strict=True) for key in differences(*pair)}
        )
        repeat["agrees"] = (
            trial["low_percent"] <= repeat["high_percent"] and repeat["low_percent"] <= trial["high_percent"]
        )
    return facts


def _measure_all(study: DiveStudy, folder: str) -> Facts:
    names = sorted(
        {path.split("/")[1] for path in study.files if path.startswith("trials/") and path.count("/") > 1}
    )
    if not names:
        raise MissingEvidence("no strategy has been tried: there is no trials/STRATEGY/ folder")
    measured = {}
    for name in names:
        before, after = _pair(study, folder, name)
        measured[name] = {
            "strategy": name,
            **_gain(before, after),
            "changed": list(differences(before, after)),
        }
    return {
        "verdict": "; ".join(
            f"{name} saves {trial['gain_percent']:.1f}%" for name, trial in measured.items()
        ),
        "evidence": [path for name in names for path in _paths(study, folder, name)],
        "trials": measured,
    }


def _gain(before: PyperfResult, after: PyperfResult) -> Facts:
    test = _test(after, before)
    saved = {"gain_percent": test.difference, "low_percent": test.low, "high_percent": test.high}
    return {key: rounded(100 * value / before.mean) for key, value in saved.items()}


def _paths(study: DiveStudy, folder: str, name: str) -> list[str]:
    plain = [f"{folder}/{name}/{moment}.json" for moment in ("before", "after")]
    return [
        f"{path}.gz" if path not in study.files and f"{path}.gz" in study.files else path for path in plain
    ]


def _pair(study: DiveStudy, folder: str, name: str) -> tuple[PyperfResult, PyperfResult]:
    def read(path: str) -> PyperfResult:
        results = read_results(study.files[path], Path(path)) if path in study.files else {}
        if study.benchmark not in results:
            raise MissingEvidence(f"there are no values for {study.benchmark} in {path}")
        return results[study.benchmark]

    before, after = _paths(study, folder, name)
    return read(before), read(after)
