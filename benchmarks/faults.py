"""Kill evolve, apply and rollback with SIGKILL at seeded points, and see what is left.

    python -m benchmarks.faults [--points N]

A point is the Nth line executed in the code that touches the disk. Half of the swaps run as on a system
with no atomic exchange. Afterwards the store must verify, every version must load, the skill must be wholly
one version, and a resumed run must give the same result while repeating at most the execution in flight.
"""

import argparse
import os
import random
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

from skillgrow import Case, Result, Task, evolve
from skillgrow.cases.splits import Ledger
from skillgrow.project.project import Project
from skillgrow.skill import skill_digest
from skillgrow.store import swap

_WATCHED = ("/store/", "/files/writing.py", "/skill/tree.py", "/harness/harness.py", "/gitdb/db/")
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


def run_apply(root: Path) -> None:
    with Project(root) as project:
        project.skill("words").live.apply("v2")


def run_rollback(root: Path) -> None:
    with Project(root) as project:
        project.skill("words").live.rollback("v1")


def killed_at(line: int | None, operation: Callable[[Path], object], root: Path, atomic: bool) -> int:
    """Run the operation in a child that kills itself at a line. With None, return how many lines it has."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        seen = 0

        def trace(frame: FrameType, event: str, _: object) -> Any:
            nonlocal seen
            if not any(part in frame.f_code.co_filename for part in _WATCHED):
                return None
            seen += event == "line"
            if seen == line:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace

        try:
            if not atomic:
                swap._exchange_atomically = lambda first, second: False
            sys.settrace(trace)
            operation(root)
            os.write(writer, str(seen).encode())
        finally:
            os._exit(0)
    os.close(writer)
    os.waitpid(child, 0)
    with os.fdopen(reader) as pipe:
        return int(pipe.read() or -1)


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


def faults_after_swap(root: Path, atomic: bool, digests: dict[str, str]) -> list[str]:
    folder, faults = root / "skills" / "words", []
    if (atomic or folder.exists()) and skill_digest(folder) not in digests.values():
        faults.append("the skill was half written")
    with Project(root) as project:
        live = project.skill("words").live
        now = live.sync()
        faults += project.store.damage()
        if {version.version: version.digest for version in live.versions.all()} != digests:
            faults.append("a version was lost or invented")
        if skill_digest(folder) != now.digest or any(e.action == "edited" for e in live.versions.events()):
            faults.append("the record of the live version is wrong")
    if [path.name for path in folder.parent.iterdir()] != ["words"]:
        faults.append("something was left beside the skill")
    return faults


def main(points: int) -> int:
    chance, failures = random.Random(0), 0
    with tempfile.TemporaryDirectory() as scratch:
        states = {name: Path(scratch, name) for name in ("evolve", "apply", "rollback")}
        for state in states.values():
            make_project(state)
        clean = run_evolve(states["apply"])
        run_evolve(states["rollback"])
        run_apply(states["rollback"])
        digests = {
            "v1": skill_digest(states["apply"] / "skills/words"),
            "v2": skill_digest(states["rollback"] / "skills/words"),
        }
        operations: dict[str, Callable[[Path], object]] = {
            "evolve": run_evolve,
            "apply": run_apply,
            "rollback": run_rollback,
        }
        lines: dict[tuple[str, bool], int] = {}
        for point in range(points):
            name, atomic = ("evolve", "apply", "evolve", "rollback")[point % 4], point // 4 % 2 == 0
            if (name, atomic) not in lines:
                trial = shutil.copytree(states[name], Path(scratch, f"count-{point}"))
                lines[name, atomic] = killed_at(None, operations[name], trial, atomic)
            root = shutil.copytree(states[name], Path(scratch, str(point)))
            line = chance.randint(1, lines[name, atomic] - 5)
            faults = [] if killed_at(line, operations[name], root, atomic) == -1 else ["the kill missed"]
            faults += (
                faults_after_evolve(root, clean)
                if name == "evolve"
                else faults_after_swap(root, atomic, digests)
            )
            failures += bool(faults)
            for fault in faults:
                print(f"{name}, killed at line {line} of {lines[name, atomic]}: {fault}")
    print(f"{points} kills, {failures} with damage (target: 0)")
    return int(failures > 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=200)
    sys.exit(main(parser.parse_args().points))
