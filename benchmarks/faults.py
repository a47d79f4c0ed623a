"""Kill evolve with SIGKILL at seeded points, and resume it.

    python -m benchmarks.faults [--points N]

Afterwards the store must verify, and a resumed run must give the same result while repeating at most the
execution in flight. benchmarks.kills does the same for the commands that change files.
"""

import argparse
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.killing import count_points, kill_at
from skillgrow import Case, Result, Task, evolve
from skillgrow.cases.splits import Ledger
from skillgrow.project.project import Project

_STORE = ("database", "evaluations", "folder", "live", "observations", "runs", "snapshots", "versions")
_WATCHED = (*(f"/store/{name}.py" for name in _STORE), "/files/writing.py", "/measure/harness.py")
_WORDS = ("alpha", "beta", "gamma")


def make_project(root: Path) -> None:
    folder = root / "skills" / "words"
    (folder / "references" / "empty").mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\nname: words\ndescription: Knows words.\n---\nKnown words:\n")
    (folder / "run.sh").write_text("#!/bin/sh\n")
    (folder / "run.sh").chmod(0o750)


def run_evolve(root: Path) -> Result:
    def runner(skill: Path, task: Task) -> bool:
        with (root / "executions.log").open("a") as log:
            log.write(".")
        return str(task.input) in (skill / "SKILL.md").read_text()

    def proposer(skill: Path, diagnoses: object) -> list[dict[str, object]]:
        edits = [{"op": "append", "path": "SKILL.md", "text": word} for word in (*_WORDS, "useless")]
        edits.append({"op": "create", "path": "references/new.md", "text": "Notes."})
        return [
            {"reason": f"Learn {edit['text']}", "edits": [edit, edits[-1]][: 1 + (edit is edits[0])]}
            for edit in edits[:-1]
        ]

    cases = [Case(id=f"c{number}", input=_WORDS[number % 3], expected=True) for number in range(12)]
    return evolve(
        "words", cases, runner=runner, proposer=proposer, deterministic=True, root=root, resume=True
    )


def faults_after_evolve(root: Path, clean: Result) -> list[str]:
    with Project(root) as project:
        faults = list(project.store.damage())
        finished = any(run.state == "finished" for run in project.store.runs.all())
    resumed = run_evolve(root)
    if (resumed.verdict, resumed.report.version, resumed.report.diff) != (
        clean.verdict,
        "v2",
        clean.report.diff,
    ):
        faults.append("the resumed run gave another result")
    if not finished:
        if (
            resumed.executions != clean.executions
            or len((root / "executions.log").read_text()) > clean.executions + 1
        ):
            faults.append("finished executions were paid for again")
        if len(Ledger.read(root / "replay_cases" / "words.splits.json").looks) != 1:
            faults.append("the holdout was looked at twice")
    return faults


def main(points: int) -> int:
    chance, failures, kills = random.Random(0), 0, 0
    with tempfile.TemporaryDirectory() as scratch:

        def fresh() -> Path:
            root = Path(tempfile.mkdtemp(dir=scratch))
            make_project(root)
            return root

        clean = run_evolve(fresh())
        length = count_points(partial(run_evolve, fresh()), _WATCHED)
        while kills < points:
            root, point = fresh(), chance.randint(1, length)
            if kill_at(point, partial(run_evolve, root), _WATCHED):
                kills += 1
                faults = faults_after_evolve(root, clean)
                failures += bool(faults)
                for fault in faults:
                    print(f"killed at point {point} of {length}: {fault}")
    print(f"{points} kills, {failures} with damage (target: 0)")
    return int(failures > 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=100)
    sys.exit(main(parser.parse_args().points))
