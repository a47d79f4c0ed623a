"""One side's evidence, found by the skill's collection rules and parsed on use."""

from collections import Counter
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import Field

from skillgrow.kit import InputError, Record, decode, parse_json, read_document, validate, workflow
from skillgrow.scenarios.perf_deepdive.dumps import Compiled, read_dumps
from skillgrow.scenarios.perf_deepdive.perf_text import PerfSample, read_counters, read_samples
from skillgrow.scenarios.perf_deepdive.results import PyperfResult, read_results

RULES_FILE = "rules/collection.yaml"

Kind = Literal["pyperf", "jit", "profile", "samples", "stat", "sampling"]
KINDS: dict[Kind, str] = {
    "pyperf": "pyperf result",
    "jit": "CinderX log",
    "profile": "record of calls and wall clock",
    "samples": "output of perf script",
    "stat": "output of perf stat",
    "sampling": "output of perf evlist",
}
_SNIFFED_BYTES = 1 << 16


class CollectionRules(Record):
    files: dict[Kind, tuple[str, ...]]
    """Glob patterns, relative to a side's folder."""
    counters: tuple[str, ...] = Field(min_length=1)
    """The events that `--collect` asks `perf stat` for."""


class SampledProcess(Record):
    """The process that was sampled, in its own words."""

    function: str
    bytecode: tuple[str, ...]
    calls: int = Field(gt=0)
    wall_seconds: float = Field(gt=0)
    """Of those calls."""
    process_seconds: float = Field(gt=0)
    """CPU time of the whole process, which is what the samples cover."""


class Stray(Record):
    """A file that looks like evidence which its side lacks, and that no rule collects."""

    side: str
    name: str
    kind: Kind


def load_rules(skill: Path) -> CollectionRules:
    return validate(CollectionRules, read_document(skill / RULES_FILE), skill / RULES_FILE)


class SideEvidence:
    def __init__(self, name: str, files: workflow.RunFiles, rules: CollectionRules) -> None:
        self.name = name
        self._files = files
        self._own = sorted(path for path in files if path.startswith(f"{name}/"))
        self._rules = rules

    def paths(self, kind: Kind) -> list[str]:
        """A log may be in several files. Of any other kind, the first pattern that matches decides."""
        matches = [
            [path for path in self._own if fnmatchcase(path.partition("/")[2], pattern)]
            for pattern in self._rules.files.get(kind, ())
        ]
        if kind == "jit":
            return sorted({path for paths in matches for path in paths})
        found = next(filter(None, matches), [])
        if len(found) > 1:
            raise InputError(
                f"{' and '.join(found)} could each be the {KINDS[kind]}.",
                hint=f"Keep one, or narrow the patterns for {kind} in the skill's {RULES_FILE}.",
            )
        return found

    def text(self, kind: Kind) -> str:
        return "\n".join(self._text(path) for path in self.paths(kind))

    def _text(self, path: str) -> str:
        return decode(self._files[path], Path(path))[0].replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def results(self) -> dict[str, PyperfResult]:
        (path,) = self.paths("pyperf")
        return read_results(self._files[path], Path(path))

    @cached_property
    def dumps(self) -> dict[str, Compiled]:
        return read_dumps(self.text("jit"))

    @cached_property
    def samples(self) -> Counter[PerfSample]:
        return read_samples(self.text("samples"))

    @cached_property
    def profile(self) -> SampledProcess:
        source = Path(self.paths("profile")[0])
        return validate(SampledProcess, parse_json(self.text("profile"), source), source)

    @cached_property
    def strays(self) -> list[Stray]:
        lacking = {kind for kind in KINDS if not self.paths(kind)}
        collected = {path for kind in KINDS for path in self.paths(kind)}
        kinds = {path: self._sniff(path) for path in self._own if lacking and path not in collected}
        return [
            Stray(side=self.name, name=path.partition("/")[2], kind=kind)
            for path, kind in kinds.items()
            if kind and kind in lacking
        ]

    def _sniff(self, path: str) -> Kind | None:
        try:
            data = self._files[path]
            if b'"wall_seconds"' in data:
                return "profile"
            if path.endswith((".json", ".gz")):
                return "pyperf" if read_results(data, Path(path)) else None
            text = self._text(path)[:_SNIFFED_BYTES]
        except InputError:
            return None
        if read_dumps(text):
            return "jit"
        if {"task-clock", "cycles", "instructions"} & read_counters(text).keys():
            return "stat"
        return "samples" if read_samples(text).total() > max(10, text.count("\n") / 2) else None
