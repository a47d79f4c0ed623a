"""What the harness itself costs: worker use, time for each execution, growth with the suite, and start-up.

Every figure is from simulated skills, with imports excluded unless it is the start-up that is measured.
"""

import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from benchmarks.gepa_peer import run_gepa
from benchmarks.worlds import SKILL, Setting, World, evolve_world
from skillgrow import Case, Task, evolve


def busy_share(workers: int = 16) -> float:
    """The time that workers spend inside a runner that sleeps 100 ms, over a whole run of evolve."""
    world, lock, asleep = World(Setting("mixed"), 0), threading.Lock(), []

    def runner(skill: Path, task: Task) -> float:
        started = time.perf_counter()
        time.sleep(0.1)
        asleep.append(min(0.1, time.perf_counter() - started))
        with lock:
            return world.execute((skill / "SKILL.md").read_text(), int(task.id))

    with tempfile.TemporaryDirectory() as root:
        started = time.perf_counter()
        evolve_world(world, Path(root), 0, runner=runner, workers=workers)
        return sum(asleep) / workers / (time.perf_counter() - started)


def microseconds(run: Callable[[World, Path, int], int]) -> float:
    """Wall time for each execution of a free runner, with state on disk: the median of 9 runs."""
    costs = []
    for seed in range(9):
        with tempfile.TemporaryDirectory() as root:
            started = time.perf_counter()
            executions = run(World(Setting("mixed"), seed), Path(root), seed)
            costs.append(1e6 * (time.perf_counter() - started) / executions)
    return median(costs)


def large_suite(cases: int) -> tuple[float, float]:
    """Seconds and peak megabytes for a deterministic evolve that mends a tenth of the cases."""

    def runner(skill: Path, task: Task) -> bool:
        return int(task.id) % 10 != 0 or "Mend" in (skill / "SKILL.md").read_text()

    patch = {"reason": "Mend it.", "edits": [{"op": "append", "path": "SKILL.md", "text": "Mend it."}]}
    with tempfile.TemporaryDirectory() as root:
        folder, file = Path(root, "simulated"), Path(root, "cases.jsonl")
        folder.mkdir()
        (folder / "SKILL.md").write_text(SKILL)
        made = (Case(id=str(n), input=f"Question {n}. " * 20, expected=True) for n in range(cases))
        file.write_text("\n".join(case.model_dump_json(exclude_defaults=True) for case in made))
        started = time.perf_counter()
        result = evolve(
            folder, file, runner=runner, proposer=lambda *_: [patch], deterministic=True, root=root
        )
        assert result.verdict == "accepted", result.report.reason
        return time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def in_fresh_process(cases: int) -> tuple[float, float]:
    with ProcessPoolExecutor(1) as fresh:
        return fresh.submit(large_suite, cases).result()


def start_up(*arguments: str) -> float:
    times = []
    for _ in range(15):
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - started)
    return median(times)


def main() -> None:
    ours = microseconds(lambda world, root, seed: evolve_world(world, root, seed).executions)
    theirs = microseconds(
        lambda world, root, seed: run_gepa(world, world.setting.budget, seed, root).executions
    )
    print(
        f"each execution: {ours:.0f} µs, GEPA {theirs:.0f} µs, ratio {ours / theirs:.2f} (target: at most 3)"
    )
    print(f"16 workers busy: {busy_share():.1%} (target: at least 85%)")
    (small, _), (large, memory) = (sorted(in_fresh_process(n) for _ in range(3))[1] for n in (1_000, 10_000))
    print(f"1,000 to 10,000 cases: {small:.1f} to {large:.1f} s, {large / small:.1f} times (target: 12)")
    print(f"peak memory at 10,000 cases: {memory:.0f} MB (target: under 1,024)")
    bare = start_up("-c", "pass")
    for flag in ("--help", "--version"):
        ratio = start_up("-m", "skillgrow", flag) / bare
        print(f"{flag}: {ratio:.1f} times a bare interpreter's {1000 * bare:.0f} ms (target: at most 25)")


if __name__ == "__main__":
    main()
