"""Putting one Case together from a suite's entry, and listing what in it cannot be run."""

import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from skillgrow.cases.reading import CaseFile, checked_case, verify
from skillgrow.errors import InputError
from skillgrow.files.documents import with_values
from skillgrow.files.validation import validate
from skillgrow.records import Case, Expectation
from skillgrow.wording import joined, phrase

_LEVELS_UP = 5
_EVAL_FOLDERS = ("evals", "eval", "evaluations", "fixtures", "files", "inputs")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def listed(value: Any) -> list[Any]:
    """One item where a list is expected is a list of one."""
    return [item for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def first(entry: Mapping[str, Any], keys: Iterable[str]) -> Any:
    """The value of the first of these keys that is filled in."""
    return next((entry[key] for key in keys if entry.get(key) not in (None, "", [], {})), None)


def keyword(value: Any) -> str:
    """A type's name, however it was capitalised or padded."""
    return unicodedata.normalize("NFKC", str(value or "")).strip().rstrip(".").lower()


def truth(value: Any) -> bool | None:
    return _TRUTHS.get(keyword(str(value)))


def _tails(name: str) -> list[str]:
    """What a path on its author's machine may be here: `/home/a/skill/evals/x.md` may be `evals/x.md`."""
    parts = PureWindowsPath(name).parts
    return ["/".join(parts[start:]) for start, part in enumerate(parts) if start and part in _EVAL_FOLDERS]


@dataclass
class CaseBuilder:
    file: CaseFile
    id: str
    place: str = ""
    input: Any = None
    should_trigger: bool | None = None
    critical: bool = False
    tags: list[str] = field(default_factory=list)
    checks: list[Expectation] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    companions: list[Path] = field(default_factory=list)
    fixtures: list[dict[str, Any]] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)

    def check(self, kind: str, value: Any, **options: Any) -> None:
        """Add a check of ours. One that is not valid, such as a pattern in another syntax, is unsupported."""
        given = {key: with_values(option) for key, option in options.items() if option is not None}
        value = str(value) if isinstance(value, str) else with_values(value)
        try:
            expectation = validate(Expectation, {"type": kind, "value": value} | given, kind)
            verify(expectation)
            self.checks.append(expectation)
        except InputError as error:
            self.cannot_check(kind, error.message.splitlines()[0].removeprefix(f"{kind}: "))

    def cannot_check(self, name: object, detail: object = None) -> None:
        self.unsupported.append(joined([str(name), str(detail or "")], ": "))

    def cannot_run(self, reason: str) -> None:
        self.obstacles.append(reason)

    def locate(self, name: str, nearest: Sequence[Path] = ()) -> Path | None:
        """Suites name files from their own folder, from the skill's, or from the top of the repository."""
        here = self.file.path.resolve().parent
        homes = [here.parent, here] if here.name == "evals" else [here]
        skill = [self.file.skill] if self.file.skill else []
        bases = [*nearest, *homes, *skill, here / "fixtures", here / "files", *here.parents[:_LEVELS_UP]]
        paths = (base / name.replace("\\", "/") for base in bases)
        # Path.exists would raise where the name is too long, as when it is really the file's text.
        return next((path.resolve() for path in paths if os.path.exists(path)), None)  # noqa: PTH110

    def required(self, name: str, nearest: Sequence[Path] = ()) -> Path | None:
        found = (self.locate(each, nearest) for each in (name, *_tails(name)))
        path = next(filter(None, found), None)
        if path is None:
            self.cannot_run(phrase('the input file "{name}" is missing', name=name[:200]))
        return path

    def add_file(self, item: Any, nearest: Sequence[Path] = ()) -> None:
        """An input that keeps its path: a name, `{path, content}` or `{path, source}`."""
        entry = item if isinstance(item, dict) else {"path": item}
        source = first(entry, ("source", "src", "from"))
        target = str(first(entry, ("dest", "destination", "target", "path", "name", "filename")) or source)
        if PureWindowsPath(target).anchor or ".." in PureWindowsPath(target).parts:
            source, target = source or target, PureWindowsPath(target).name
        if isinstance(entry.get("content"), str):
            self.fixtures.append({"path": target, "content": str(entry["content"])})
        elif path := self.required(str(source or target), nearest):
            self.fixtures.append(
                {"path": path.name if target == "." and path.is_file() else target, "source": path}
            )

    def build(self) -> Case:
        if self.input in (None, "") and not self.obstacles:
            hint = phrase('Put the task under "prompt".')
            raise InputError(phrase("it has no prompt."), file=self.file.path, place=self.place, hint=hint)
        if self.unsupported and not self.checks and self.should_trigger is None:
            self.cannot_run(phrase("none of its checks is supported"))
        data = {
            "id": self.id,
            "input": str(self.input) if isinstance(self.input, str) else with_values(self.input),
            "should_trigger": self.should_trigger,
            "critical": self.critical,
            "tags": self.tags,
            "checks": self.checks,
            "files": self.files,
            "companions": self.companions,
            "fixtures": self.fixtures,
            "unsupported": self.unsupported,
            "obstacle": joined(self.obstacles, "; ") or "",
        }
        return checked_case(data, self.file.path, self.place)
