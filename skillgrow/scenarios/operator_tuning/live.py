"""The live harness: builds two trees, checks the candidate, and times both in forward and reverse order.

After a warm-up, each round runs both sides in both orders, and a run's median is one sample. The change is
the 20% trimmed mean of the log ratios of neighbouring runs, which cancels drift. While noise leaves a likely
gain unproven, up to six times the rounds are run.

A candidate is rejected if it changes the check, the benchmark or what they load, or rewrites them while it
runs. It is unproven if it changes a file that may be either side's, prints times of its own or, in Python,
patches an imported module, can exit, or looks at its caller. A speed-up of over 10 is flagged: where the
benchmark repeats its inputs, that is the only sign of a cache.
"""

import secrets
import shlex
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

import psutil
from filelock import FileLock
from pydantic import Field, field_validator

from skillgrow.kit import Command, Completed, InputError, Record, Sandbox, digest, phrase
from skillgrow.scenarios.operator_tuning.measured import Measured, Objection, Pair, PrecisionCase, Timing
from skillgrow.scenarios.operator_tuning.ownership import Ownership
from skillgrow.scenarios.operator_tuning.precision import Rule
from skillgrow.scenarios.operator_tuning.printed import printed_json, printed_times
from skillgrow.scenarios.operator_tuning.reports import read_report, read_reports
from skillgrow.scenarios.operator_tuning.speed import needs_more_samples
from skillgrow.scenarios.operator_tuning.trees import (
    BASELINE,
    CANDIDATE,
    REPORTS,
    SourceTree,
    admit_changes,
    is_compiled,
    listed,
)

_LOG_CHARACTERS = 600
_MOST_BATCHES = 6
"""While the noise leaves a likely gain unproven, `rounds` more are run, up to this many times in all."""


class Commands(Record):
    """Each is a list of arguments, or a line that is split as a shell would. No shell runs it."""

    build: tuple[str, ...] = ()
    check: tuple[str, ...] = Field(min_length=1)
    benchmark: tuple[str, ...] = Field(min_length=1)
    rounds: int = Field(default=6, ge=2)
    """Each round times both sides once in each order."""
    editable: tuple[str, ...] = ()
    """Globs of the files that a candidate may change. Its other changes are left out."""
    precision: Rule = "close"

    @field_validator("build", "check", "benchmark", mode="before")
    @classmethod
    def _split(cls, command: Any) -> Any:
        return shlex.split(command) if isinstance(command, str) else command


class _Broken(Exception):
    def __init__(self, tree: SourceTree, step: str, cause: str, timed_out: bool = False) -> None:
        super().__init__(cause)
        self.tree, self.step, self.timed_out = tree, step, timed_out


@dataclass
class _Samples:
    """One run gives one sample, since the times within a run are not independent of each other."""

    cases: list[str]
    times: dict[tuple[str, str, int], list[float]] = field(default_factory=lambda: defaultdict(list))
    printed: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    """How many times each side's runs have printed."""

    def pairs(self) -> list[Pair]:
        def timing(name: str, case: str) -> Timing:
            return Timing(
                variant=name, case=case, orders=(self.times[name, case, 0], self.times[name, case, 1])
            )

        return [
            Pair(baseline=timing(BASELINE, case), candidate=timing(CANDIDATE, case), adjacent=True)
            for case in self.cases
        ]

    def objections(self) -> Iterator[Objection]:
        usual, own = self.printed[BASELINE], self.printed[CANDIDATE]
        if len(usual) == 1 and len(own) == 1 and usual != own:
            text = phrase(
                "Its benchmark prints {own:time} where the baseline's prints {usual}, "
                "so the kernel may print times of its own.",
                own=min(own),
                usual=min(usual),
            )
            yield Objection(text=text)


def timing_lock() -> FileLock:
    """Held while anything is built or timed, so that no two of a user's runs overlap on this machine."""
    user = digest(psutil.Process().username())[:8]
    return FileLock(Path(tempfile.gettempdir(), f"skillgrow-timing-{user}.lock"))


def failure_of(done: Completed) -> str:
    """How a command failed, with the end of its output. Empty if it did not."""
    if not (done.limit or done.exit_code):
        return ""
    how = f"hit the {done.limit} limit" if done.limit else f"exited with {done.exit_code}"
    return f"{how}: {(done.stderr.strip() or done.stdout.strip())[-_LOG_CHARACTERS:]}".removesuffix(": ")


@dataclass(frozen=True)
class LiveHarness:
    commands: Commands
    sandbox: Sandbox

    def measure(self, baseline: SourceTree, candidate: SourceTree) -> Measured:
        """A candidate that changes the referee is not run. One that does so while it runs is caught after."""
        steps, names = self.commands, baseline.files() | candidate.files()
        ownership = Ownership(
            baseline.folder, names, steps.check, steps.benchmark, steps.build, steps.editable
        )
        objections = admit_changes(baseline.folder, candidate.folder, names, ownership, bool(steps.build))
        if any(objection.rejects for objection in objections):
            return Measured(objections=objections)
        watched = [
            n for n in names if ownership.owner(n) == "referee" and not is_compiled(baseline.folder / n)
        ]
        stamps = baseline.stamps(watched), candidate.stamps(watched)
        with timing_lock():
            measured = self._run_all(baseline, candidate)
            if written := candidate.written_since(stamps[1]):
                # A check may write a file that it names. Then it also does so with the baseline's kernel.
                self._run(baseline, "check")
                written -= baseline.written_since(stamps[0])
        if written:
            text = phrase(
                "While it ran, it rewrote {files}, which belongs to the referee.", files=listed(written)
            )
            objections.append(Objection(text=text, rejects=True))
        return measured + Measured(objections=objections)

    def _run_all(self, baseline: SourceTree, candidate: SourceTree) -> Measured:
        """A candidate that fails to build, to pass or to run is wrong. A baseline that does is bad input."""
        measured = Measured()
        try:
            for tree in (baseline, candidate):
                (tree.folder / REPORTS).mkdir()
                if self.commands.build:
                    self._succeed(tree, "build")
            measured = self._check(candidate)
            if all(case.status != "failed" for case in measured.precision):
                measured += self._time(baseline, candidate)
        except _Broken as broken:
            if broken.tree is baseline:
                raise InputError(
                    f"the baseline's {broken.step} {broken}",
                    hint="Run that command in its folder, and mend it.",
                ) from broken
            measured += Measured(precision=[_step_case(broken.step, str(broken), broken.timed_out)])
        return measured

    def _run(self, tree: SourceTree, step: str, seed: str = "") -> Completed:
        env = {**tree.env, "SKILLGROW_REPORTS": str(tree.folder / REPORTS), "SKILLGROW_SEED": seed or _seed()}
        return self.sandbox.run(Command(argv=getattr(self.commands, step), workdir=tree.folder, env=env))

    def _succeed(self, tree: SourceTree, step: str, seed: str = "") -> Completed:
        done = self._run(tree, step, seed)
        if cause := failure_of(done):
            raise _Broken(tree, step, cause, bool(done.limit))
        return done

    def _take_reports(self, tree: SourceTree, step: str, printed: Any = None) -> Measured:
        """What a command wrote or printed. The folder is emptied, so that no later run can lean on it."""
        folder, rule = tree.folder / REPORTS, self.commands.precision
        try:
            found = read_reports([folder], rule) + read_report(printed, Path(step), rule)
        except InputError as error:
            raise _Broken(tree, step, f"wrote a report that cannot be read: {error}") from error
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(exist_ok=True)
        cases = [case.model_copy(update={"variant": CANDIDATE}) for case in found.precision]
        return Measured(precision=cases, pipes=found.pipes)

    def _check(self, tree: SourceTree) -> Measured:
        """The exit code, a report on standard output and reports in the folder must all pass."""
        done = self._run(tree, "check")
        found, cause = self._take_reports(tree, "check", printed_json(done.stdout)), failure_of(done)
        unexplained = cause and all(case.status != "failed" or case.summary for case in found.precision)
        if unexplained or not found.precision:
            found += Measured(precision=[_step_case("check", cause, bool(done.limit))])
        return found

    def _time(self, baseline: SourceTree, candidate: SourceTree) -> Measured:
        """Both sides get the same seed in a round. What the candidate's timed runs report must pass too."""
        samples = _Samples(list(self._benchmark(baseline)))
        self._benchmark(candidate)
        for _ in range(_MOST_BATCHES):
            for _ in range(self.commands.rounds):
                self._round(baseline, candidate, samples)
                reported = self._take_reports(candidate, "benchmark")
                if failed := [case for case in reported.precision if case.status == "failed"]:
                    return Measured(precision=failed)
            if not any(map(needs_more_samples, samples.pairs())):
                break
        return Measured(pairs=samples.pairs(), pipes=reported.pipes, objections=list(samples.objections()))

    def _round(self, baseline: SourceTree, candidate: SourceTree, samples: _Samples) -> None:
        for order, trees in enumerate(((baseline, candidate), (candidate, baseline))):
            seed = _seed()
            for tree in trees:
                times = self._benchmark(tree, seed)
                if times.keys() != set(samples.cases):
                    cause = f"timed the cases {sorted(times)}, not {sorted(samples.cases)}"
                    raise _Broken(tree, "benchmark", cause)
                samples.printed[tree.name].add(sum(map(len, times.values())))
                for case, printed in times.items():
                    samples.times[tree.name, case, order].append(median(printed))

    def _benchmark(self, tree: SourceTree, seed: str = "") -> dict[str, list[float]]:
        times = printed_times(self._succeed(tree, "benchmark", seed).stdout)
        if not times:
            raise _Broken(tree, "benchmark", 'printed no time, such as a line "large: 12.5 us".')
        return times


def _seed() -> str:
    """Always of nine digits, since the environment's size shifts the stack."""
    return str(10**8 + secrets.randbelow(9 * 10**8))


def _step_case(step: str, cause: str, timed_out: bool) -> PrecisionCase:
    status = "failed" if cause else "passed"
    return PrecisionCase(variant=CANDIDATE, name=step, status=status, detail=cause, timed_out=timed_out)
