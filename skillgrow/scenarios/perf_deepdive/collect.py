"""Collecting both sides' evidence on this machine, and reusing what still matches.

The builds take turns, process by process. A file is reused while its hash, the workload, the interpreter and
the JIT are unchanged, and is made again when its stage is sent back.
"""

import platform
import shutil
import tempfile
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from skillgrow.kit import (
    Command,
    Completed,
    InputError,
    SandboxConfig,
    digest,
    open_sandbox,
    read_bytes,
    read_text,
    warn,
    workflow,
)
from skillgrow.scenarios.perf_deepdive.plan import PLAN_FILE, Build, DivePlan
from skillgrow.scenarios.perf_deepdive.results import read_results
from skillgrow.scenarios.perf_deepdive.sides import load_rules

_DUMPS = ("dump-final-hir", "dump-hir-stats", "dump-lir", "dump-asm", "log-file=jit.log")
_SAMPLES_A_SECOND = 2000
# A rebuilt interpreter or JIT keeps its path and its version, so it is known by its bytes.
_IDENTIFY = """
import hashlib, pathlib, sys, _cinderx, pyperf
print([hashlib.sha256(pathlib.Path(p).read_bytes()).hexdigest() for p in (sys.executable, _cinderx.__file__)])
"""


def collect_evidence(skill: Path, run: Path, plan: DivePlan, redo: Collection[str]) -> None:
    if not (plan.base and plan.head and plan.workload and plan.function):
        raise InputError(
            '--collect needs "workload", "function", "base" and "head".',
            file=run / PLAN_FILE,
            hint="Add them, as the skill's references/collecting.md shows.",
        )
    collector = _Collector(skill, run, plan, plan.workload, plan.function, workflow.Artifacts(run, redo))
    builds = {"base": plan.base, "head": plan.head}
    collector.time({f"{side}/pyperf.json": build for side, build in builds.items()})
    means = {side: collector.mean(f"{side}/pyperf.json") for side in builds}
    slower = max(means, key=means.__getitem__)
    loops = max(1, round(plan.profile_seconds / means[slower]))
    for side, build in builds.items():
        collector.profile(side, build, loops)
        collector.count(side, build, loops, load_rules(skill).counters)
    for folder in ("trials", "repeats"):
        for name, build in plan.trials.items():
            collector.time(
                {f"{folder}/{name}/before.json": builds[slower], f"{folder}/{name}/after.json": build}
            )


class _Collector:
    def __init__(
        self, skill: Path, run: Path, plan: DivePlan, workload: str, function: str, made: workflow.Artifacts
    ) -> None:
        self._run, self._processes, self._made = run.resolve(), plan.processes, made
        self._scripts = ((skill / "scripts" / "drive.py").resolve(), self._run / workload)
        self._function = function
        self._benchmark = plan.benchmark or Path(workload).stem
        self._work = digest([read_bytes(path) for path in self._scripts], function, platform.node())
        self._sandbox = open_sandbox(SandboxConfig())
        self._perf = shutil.which("perf")

    def time(self, builds: dict[str, Build]) -> None:
        """The builds take turns, process by process, so that the machine's drift falls on both alike."""

        def make(scratch: Path) -> dict[str, str]:
            outs = {name: f"{index}.json" for index, name in enumerate(builds)}
            for turn in range(self._processes):
                for name in sorted(builds, reverse=turn % 2 == 1):
                    argv = self._drive(builds[name], "time", self._benchmark, outs[name])
                    self._require(builds[name], argv, scratch)
            return {name: read_text(scratch / out) for name, out in outs.items()}

        self._collect(list(builds), builds.values(), (self._benchmark, self._processes), make)

    def mean(self, name: str) -> float:
        results = read_results(read_bytes(self._run / name), self._run / name)
        if self._benchmark not in results:
            raise InputError(f'it has no "{self._benchmark}".', file=self._run / name, hint="Remove it.")
        return results[self._benchmark].mean

    def profile(self, side: str, build: Build, loops: int) -> None:
        """One process gives the log and the samples, since code addresses change from run to run."""
        argv = self._drive(build, "profile", str(loops), options=[f"cinderx-jit-{dump}" for dump in _DUMPS])

        def make(scratch: Path) -> dict[str, str]:
            record = [
                "record",
                "--no-buildid-cache",
                "-o",
                "perf.data",
                "-F",
                str(_SAMPLES_A_SECOND),
                "--",
                *argv,
            ]
            sampled = self._try_perf(build, record, scratch)
            done = sampled or self._require(build, argv, scratch)
            files = {"profile.json": done.stdout.splitlines()[-1], "jit.log": read_text(scratch / "jit.log")}
            reports = {"samples.txt": ["script", "-F", "ip,sym"], "sampling.txt": ["evlist"]}
            for name, arguments in reports.items():
                report = sampled and self._try_perf(build, [*arguments, "-i", "perf.data"], scratch)
                files[name] = report.stdout if report else ""
            return {f"{side}/{name}": text for name, text in files.items()}

        names = [f"{side}/{name}" for name in ("profile.json", "jit.log", "samples.txt", "sampling.txt")]
        self._collect(names, [build], loops, make)

    def count(self, side: str, build: Build, loops: int, events: Sequence[str]) -> None:
        name = f"{side}/stat.txt"

        def make(scratch: Path) -> dict[str, str]:
            stat = ["stat", "-x,", "-o", "stat.txt", "-e", ",".join(events), "--"]
            done = self._try_perf(build, [*stat, *self._drive(build, "profile", str(loops))], scratch)
            return {name: read_text(scratch / "stat.txt") if done else ""}

        self._collect([name], [build], (loops, events), make)

    def _collect(
        self, names: list[str], builds: Collection[Build], how: object, make: Callable[[Path], dict[str, str]]
    ) -> None:
        if foreign := self._made.foreign(names):
            warn(f"Not collecting {', '.join(names)}: someone else wrote {foreign[0]}. Remove it first.")
            return
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder).resolve()
            programs = [self._require(b, [self._python(b), "-c", _IDENTIFY], scratch).stdout for b in builds]
            recipe = (self._work, [build.model_dump() for build in builds], programs, how)
            reusable = self._made.match(names, recipe)
            warn(f"{'Reusing' if reusable else 'Collecting'} {', '.join(names)}", "dim")
            if not reusable:
                self._made.save(make(scratch), recipe)

    def _python(self, build: Build) -> str:
        # Not resolved: a virtual environment's interpreter is a link, and must be started as one.
        found = shutil.which(self._run / Path(build.python).expanduser()) or shutil.which(build.python)
        if not found:
            raise InputError(
                f"there is no program {build.python}.", file=self._run / PLAN_FILE, hint="Mend the path."
            )
        return str(found)

    def _drive(self, build: Build, *arguments: str, options: Sequence[str] = ()) -> list[str]:
        flags = [part for option in (*build.options, *options) for part in ("-X", option)]
        return [self._python(build), *flags, *map(str, self._scripts), self._function, *arguments]

    def _start(self, build: Build, argv: Sequence[str], scratch: Path) -> Completed:
        return self._sandbox.run(
            Command(argv=tuple(argv), workdir=scratch, readable=self._scripts, env=build.env)
        )

    def _require(self, build: Build, argv: Sequence[str], scratch: Path) -> Completed:
        done = self._start(build, argv, scratch)
        if done.exit_code:
            raise InputError(
                f"{build.python} failed: {_why(done)}",
                file=self._run / PLAN_FILE,
                hint="It needs cinderx and pyperf, and a workload that it can run.",
            )
        return done

    def _try_perf(self, build: Build, arguments: Sequence[str], scratch: Path) -> Completed | None:
        """Without perf the rest is still worth collecting, and the table names what is absent."""
        done = self._start(build, [self._perf, *arguments], scratch) if self._perf else None
        if done and not done.exit_code:
            return done
        warn(f"perf {arguments[0]} gave nothing: {_why(done) if done else 'perf is not installed.'}")
        return None


def _why(done: Completed) -> str:
    if done.limit:
        return f"it reached the {done.limit} limit."
    return "".join(done.stderr.strip().splitlines()[-1:]) or f"exit code {done.exit_code}."
