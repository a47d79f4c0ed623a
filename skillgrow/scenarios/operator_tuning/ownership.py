"""Whose each file is: the kernel's, which a candidate may change, or the referee's, which it may not.

The check and the benchmark import the kernel as they import their own helpers. The kernel is told apart
as the one module that both of them use. Where that leaves a doubt, the user must name the editable files.

A pattern among the editable files never takes a file from the referee. Only its exact name does, as a
program that holds both the kernel and its check needs.
"""

import re
import sys
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Literal

from skillgrow.scenarios.operator_tuning.references import CODE, MODULES, References, stem, suffix

Owner = Literal["kernel", "referee", "unknown"]

_REFEREE_WORDS = {
    *("check", "checker", "test", "bench", "benchmark", "harness", "eval", "verify", "validate"),
    *("ref", "reference", "golden", "expected", "oracle", "tolerance", "timer", "timing", "clock"),
}
_HELPER_WORDS = {"util", "common", "helper", "input", "data", "config", "setting", "case", "shape"}
_KERNEL_WORDS = {"kernel", "solution", "submission", "impl", "op"}
_START_UP_FILES = ("sitecustomize.*", "usercustomize.*", "conftest.py", "pytest.ini", "*.pth")
"""Python and pytest load these without being asked."""


class Ownership:
    def __init__(
        self,
        baseline: Path,
        names: Collection[str],
        check: Sequence[str],
        benchmark: Sequence[str],
        build: Sequence[str],
        editable: Sequence[str],
    ) -> None:
        self._baseline, self._editable = baseline, editable
        self._references = references = References(baseline, names)
        self._programs = references.programs(check) | references.programs(benchmark)
        starts = [references.programs(argv) | references.of_command(argv) for argv in (check, benchmark)]
        in_both = references.reached(starts[0]) & references.reached(starts[1])
        self._shared = {name for name in in_both - self._programs if not _has_word(name, _REFEREE_WORDS)}
        sides = [references.reached(start, stop=self._shared) for start in starts]
        self._used = sides[0] | sides[1]
        self._kernel = self._choose_kernel(self._shared & sides[0] & sides[1], names)
        self._used_by_kernel = references.reached(self._kernel)
        self._build_files = references.of_command(build)

    def is_editable(self, name: str) -> bool:
        return not self._editable or any(fnmatchcase(name, glob) for glob in self._editable)

    def owner(self, name: str) -> Owner:
        """A glob settles a doubt. Only a file's exact name takes it from the referee."""
        if name in self._editable:
            return "kernel"
        inferred = self._inferred(name)
        if inferred == "unknown" and self._editable:
            return "kernel" if self.is_editable(name) else "referee"
        return inferred

    def may_hold_kernel(self, name: str) -> bool:
        """Whether it is a program of the referee's, and no other file could be the kernel."""
        return name in self._programs and not self._shared and self._build_files <= self._programs

    def _inferred(self, name: str) -> Owner:
        if name in self._programs or self._loads_unasked(name):
            return "referee"
        if name in self._kernel:
            return "kernel"
        if name in self._used:
            if _has_word(name, _REFEREE_WORDS) or not (self._baseline / name).exists():
                return "referee"
            if self._kernel and name not in self._shared:
                return "referee"
            return "kernel" if _has_word(name, _KERNEL_WORDS) else "unknown"
        if name in self._used_by_kernel:
            return "kernel"
        builds_referee = name in self._build_files and self._references.of_file(name) & self._programs
        named_so = suffix(name) in CODE and _has_word(name, _REFEREE_WORDS)
        if builds_referee or (named_so and (self._baseline / name).exists()):
            return "unknown"
        return "kernel"

    def _choose_kernel(self, shared: Collection[str], names: Collection[str]) -> set[str]:
        """The shared sources that are named as a kernel, or else the only one not named as a helper."""
        sources = {name for name in shared if _is_source(name) and (self._baseline / name).exists()}
        if any(_is_source(name) and _is_kernel_named(name) for name in names):
            return set(filter(_is_kernel_named, sources))
        plain = {name for name in sources if not _has_word(name, _HELPER_WORDS)}
        modules = {stem(name) for name in plain if not name.endswith("__init__.py")}
        return plain if len(modules) <= 1 else set()

    def _loads_unasked(self, name: str) -> bool:
        """A start-up file, or a new module beside a program that takes the place of a standard one."""
        path = PurePosixPath(name)
        if any(fnmatchcase(path.name, pattern) for pattern in _START_UP_FILES):
            return True
        folder = path.parent.parent if path.name.startswith("__init__.") else path.parent
        on_path = {PurePosixPath(), *(PurePosixPath(program).parent for program in self._programs)}
        shadows = suffix(name) in MODULES and stem(name) in sys.stdlib_module_names and folder in on_path
        return shadows and not (self._baseline / name).exists()


def _is_source(name: str) -> bool:
    return suffix(name) in CODE or not suffix(name)


def _is_kernel_named(name: str) -> bool:
    return _has_word(name, _KERNEL_WORDS) and not _has_word(name, _REFEREE_WORDS | _HELPER_WORDS)


def _has_word(name: str, words: Collection[str]) -> bool:
    found = re.findall(r"[a-z]+", name.removesuffix(PurePosixPath(name).suffix).lower())
    return any(word in words or word.removesuffix("s") in words for word in found)
