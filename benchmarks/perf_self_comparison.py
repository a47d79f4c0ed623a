"""How often each test calls a benchmark different from itself, and how often it finds a real slowdown.

Every benchmark of the seven full pyperf suites in ../shared/data is cut into two halves of its worker
processes, which differ only by chance. Halves are drawn at random (seeded), and also as earlier against
later processes, which adds the machine's drift. For power, one random half is then made 5% slower.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skillgrow.scenarios.perf_deepdive.results import (
    PyperfResult,
    between_processes,
    gap_percent,
    pyperf_significant,
    read_results,
)
from skillgrow.terminal import print_table, say
from tests.shared import DATA

DRAWS = 10
NOISE_BAND = 3
TESTS = ("pyperf's pooled test", "E1's test, by process", "E1's whole gate")


def halves(
    result: PyperfResult, processes: Sequence[tuple[float, ...]], slowdown: float = 1
) -> tuple[PyperfResult, PyperfResult]:
    size = len(processes) // 2
    second = tuple(tuple(value * slowdown for value in process) for process in processes[size : 2 * size])
    return replace(result, processes=tuple(processes[:size])), replace(result, processes=second)


def pairs(results: Sequence[PyperfResult]) -> Iterator[tuple[str, tuple[PyperfResult, PyperfResult]]]:
    rng = random.Random(0)
    for result in results:
        yield "itself, earlier against later", halves(result, result.processes)
        for _ in range(DRAWS):
            shuffled = rng.sample(result.processes, len(result.processes))
            yield "itself, random halves", halves(result, shuffled)
        yield "5% slower, random halves", halves(result, shuffled, 1.05)


def verdicts(base: PyperfResult, head: PyperfResult) -> tuple[bool, bool, bool]:
    test = between_processes(base, head)
    differs = test is not None and test.p < 0.05
    return pyperf_significant(base, head), differs, differs and gap_percent(base, head) > NOISE_BAND


def main() -> None:
    files = [
        path for path in sorted((DATA / "pyperf").glob("*/*.json.gz")) if path.parent.name != "pyperf-tests"
    ]
    if not files:
        raise SystemExit(f"This needs the pyperf suites in {DATA}.")
    results = [result for path in files for result in read_results(path.read_bytes(), path).values()]
    totals: Counter[str] = Counter()
    hits: Counter[tuple[str, str]] = Counter()
    for kind, pair in pairs(results):
        totals[kind] += 1
        hits.update((kind, test) for test, hit in zip(TESTS, verdicts(*pair), strict=True) if hit)
    rows = [(kind, n, *(f"{hits[kind, test] / n:.1%}" for test in TESTS)) for kind, n in totals.items()]
    print_table(("comparison", "pairs", *TESTS), rows, f"Called different, of {len(results)} benchmarks")
    say("Target: E1's test calls at most 5% of random halves different.")


if __name__ == "__main__":
    main()
