"""The live harness: builds two trees, checks the candidate, and times both in forward and reverse order."""

import re
import shlex
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

import psutil
from filelock import FileLock
from pydantic import Field, field_validator

from skillgrow.errors import InputError
from skillgrow.files.documents import parse_json
from skillgrow.files.hashing import digest
from skillgrow.protocols import Sandbox
from skillgrow.records import Command, Completed, Record
from skillgrow.scenarios.operator_tuning.measured import Measured, Pair, PrecisionCase, Timing
from skillgrow.scenarios.operator_tuning.reports import read_report, read_reports
from skillgrow.scenarios.operator_tuning.timing_reports import MICROSECONDS, as_samples

BASELINE, CANDIDATE = "baseline", "candidate"

_REPORTS = ".skillgrow-reports"
_TIME_LINE = re.compile(r"(?:(.+?)(?:\s*[:=]\s*|\s+))??(\d*\.?\d+(?:[eE][-+]?\d+)?)\s*(ns|[uµμ]s|ms|s)")
_LOG_CHARACTERS = 600


class Commands(Record):
    """Each is a list of arguments, or a line that is split as a shell would. No shell runs it."""

    build: tuple[str, ...] = ()
    check: tuple[str, ...] = Field(min_length=1)
    benchmark: tuple[str, ...] = Field(min_length=1)
    rounds: int = Field(default=6, ge=2)
    """Each round times both sides once in each order."""

    @field_validator("build", "check", "benchmark", mode="before")
    @classmethod
    def _split(cls, command: Any) -> Any:
        return shlex.split(command) if isinstance(command, str) else command


@dataclass(frozen=True)
class Tree:
    """A disposable copy of a source folder, and the variables that its commands get."""

    name: str
    folder: Path
    env: Mapping[str, str] = field(default_factory=dict)


class _Broken(Exception):
    def __init__(self, tree: Tree, step: str, cause: str) -> None:
        super().__init__(cause)
        self.tree, self.step = tree, step


def timing_lock() -> FileLock:
    """Held while anything is built or timed, so that no two of a user's runs overlap on this machine."""
    user = digest(psutil.Process().username())[:8]
    return FileLock(Path(tempfile.gettempdir(), f"skillgrow-timing-{user}.lock"))


def copy_trees(scratch: Path, baseline: Path, candidate: Path) -> tuple[Tree, Tree]:
    """The copies' paths are equally long: a longer one would shift the stack, and with it the timings."""
    trees = Tree(BASELINE, scratch / "a"), Tree(CANDIDATE, scratch / "b")
    for tree, source in zip(trees, (baseline, candidate), strict=True):
        try:
            shutil.copytree(source, tree.folder, ignore=shutil.ignore_patterns(".git", _REPORTS))
        except OSError as error:
            raise InputError(
                f"the folder cannot be copied ({error.strerror or error}).",
                file=source,
                hint="Give the folder that holds the kernel's source.",
            ) from error
        for path in (tree.folder, *tree.folder.rglob("*")):
            path.chmod(path.stat().st_mode | 0o200)
    return trees


def failure_of(done: Completed) -> str:
    """How a command failed, with the end of its output. Empty if it did not."""
    if not (done.limit or done.exit_code):
        return ""
    how = f"hit the {done.limit} limit" if done.limit else f"exited with {done.exit_code}"
    return f"{how}: {(done.stderr.strip() or done.stdout.strip())[-_LOG_CHARACTERS:]}".removesuffix(": ")


@dataclass(frozen=True)
class Harness:
    commands: Commands
    sandbox: Sandbox

    def measure(self, baseline: Tree, candidate: Tree) -> Measured:
        """A candidate that fails to build, to pass or to run is wrong. A baseline that does is bad input."""
        measured = Measured()
        try:
            with timing_lock():
                for tree in (baseline, candidate):
                    (tree.folder / _REPORTS).mkdir()
                    if self.commands.build:
                        self._succeed(tree, "build")
                measured = self._check(candidate)
                if all(case.status != "failed" for case in measured.precision):
                    pairs = self._time(baseline, candidate)
                    measured += Measured(pairs=pairs, pipes=read_reports([candidate.folder / _REPORTS]).pipes)
        except _Broken as broken:
            if broken.tree is baseline:
                raise InputError(
                    f"the baseline's {broken.step} {broken}",
                    hint="Run that command in its folder, and mend it.",
                ) from broken
            measured += Measured(precision=[_step_case(broken.step, str(broken))])
        return measured

    def _run(self, tree: Tree, step: str) -> Completed:
        env = {**tree.env, "SKILLGROW_REPORTS": str(tree.folder / _REPORTS)}
        return self.sandbox.run(Command(argv=getattr(self.commands, step), workdir=tree.folder, env=env))

    def _succeed(self, tree: Tree, step: str) -> Completed:
        done = self._run(tree, step)
        if cause := failure_of(done):
            raise _Broken(tree, step, cause)
        return done

    def _check(self, tree: Tree) -> Measured:
        """The exit code, a report on standard output and reports in the folder must all pass."""
        done = self._run(tree, "check")
        try:
            found = read_reports([tree.folder / _REPORTS]) + read_report(_json(done.stdout), Path("check"))
        except InputError as error:
            raise _Broken(tree, "check", f"wrote a report that cannot be read: {error}") from error
        cases = [case.model_copy(update={"variant": CANDIDATE}) for case in found.precision]
        cause = failure_of(done)
        if not cases or (cause and all(case.status != "failed" or case.summary for case in cases)):
            cases.append(_step_case("check", cause))
        return Measured(precision=cases)

    def _time(self, baseline: Tree, candidate: Tree) -> list[Pair]:
        """One run gives one sample, since the times within a run are not independent of each other."""
        cases = list(self._benchmark(baseline))
        self._benchmark(candidate)
        samples: dict[tuple[str, str, int], list[float]] = defaultdict(list)
        for _ in range(self.commands.rounds):
            for order, trees in enumerate(((baseline, candidate), (candidate, baseline))):
                for tree in trees:
                    times = self._benchmark(tree)
                    if times.keys() != set(cases):
                        raise _Broken(
                            tree, "benchmark", f"timed the cases {sorted(times)}, not {sorted(cases)}"
                        )
                    for case, time in times.items():
                        samples[tree.name, case, order].append(time)

        def timing(name: str, case: str) -> Timing:
            return Timing(variant=name, case=case, orders=(samples[name, case, 0], samples[name, case, 1]))

        return [Pair(baseline=timing(BASELINE, case), candidate=timing(CANDIDATE, case)) for case in cases]

    def _benchmark(self, tree: Tree) -> dict[str, float]:
        times = printed_times(self._succeed(tree, "benchmark").stdout)
        if not times:
            raise _Broken(tree, "benchmark", 'printed no time, such as a line "large: 12.5 us".')
        return {case: median(samples) for case, samples in times.items()}


def _step_case(step: str, cause: str) -> PrecisionCase:
    return PrecisionCase(variant=CANDIDATE, name=step, status="failed" if cause else "passed", detail=cause)


def _json(text: str) -> Any:
    """All of an output as JSON, or else its last line, after a log."""
    for part in (text, text.strip().rpartition("\n")[2]):
        try:
            return parse_json(part, Path("output"))
        except InputError:
            continue
    return None


def printed_times(text: str) -> Mapping[str, Sequence[float]]:
    """Microseconds by case: from a JSON timing report, lines of `name: 12.5 us`, or bare numbers."""
    document = _json(text)
    times: dict[str, list[float]] = defaultdict(list)
    reported = read_report(document, Path("benchmark")).timings
    for metric in ("device", "latency"):
        for timing in reported:
            if timing.metric == metric:
                times.setdefault(timing.case, list(timing.orders[0]))
    if not times:
        for found in filter(None, (_TIME_LINE.fullmatch(line.strip()) for line in text.splitlines())):
            times[found[1] or ""] += as_samples(found[2], MICROSECONDS.get(found[3], 1))
    if not times:
        times[""] += as_samples(text.split(), 1) or as_samples(document, 1)
    return {case: samples for case, samples in times.items() if samples}
