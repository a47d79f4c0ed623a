"""The state of reading one file of cases, and the rules that every case must meet."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skillgrow.errors import InputError
from skillgrow.files.documents import parse_json, read_as_typed
from skillgrow.files.text import read_text, unfenced
from skillgrow.files.validation import validate
from skillgrow.records import Case, Expectation, Unreadable
from skillgrow.records.case import CodeCheck, ShellCheck
from skillgrow.wording import joined, phrase

JSON_LINES = (".jsonl", ".ndjson")
DOCUMENTS = (".yaml", ".yml", ".json", *JSON_LINES)

Placed = tuple[str, Any]
"""Where an entry is in its file, and its data."""


@dataclass
class CaseFile:
    """A file of cases, and what reading it has found so far."""

    path: Path
    skill: Path | None = None
    """The skill's folder, where it is known. Suites name files relative to it."""
    foreign: bool = False
    """Whether it is a suite in another tool's dialect."""
    understood: bool = True
    """False where it could be opened, but nothing in it looks like a case."""
    cases: list[Case] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    parts: list[Path] = field(default_factory=list)
    """Other files and folders that belong to it, such as a suite's tasks."""

    def refuse(self, name: str, error: InputError) -> None:
        self.unreadable.append(Unreadable(id=name, message=error.message))

    def warn(self, text: str) -> None:
        self.warnings.append(joined([str(self.path), text], ": "))

    def read_part(self, path: Path) -> Any:
        """The data in a file that this one names. If it is unreadable, that is recorded and this is None."""
        self.parts.append(path.resolve())
        try:
            if path.suffix.lower() in JSON_LINES:
                return [data for _, data in self.json_lines(path)]
            return read_as_typed(path)
        except InputError as error:
            self.refuse(path.name, error)
            return None

    def json_lines(self, path: Path) -> Iterator[Placed]:
        """An unreadable line is recorded, and stands as None so that later cases keep their numbers."""
        count, text = 0, unfenced(read_text(path))
        if text.lstrip().startswith("[") and text.rstrip().endswith("]") and "]\n[" not in text:
            yield from numbered(parse_json(text, path, as_typed=True))  # One list, despite the file's name.
            return
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip() and not line.lstrip().startswith(("//", "#")):
                count += 1
                place = phrase("line {line}", line=str(number))
                try:
                    yield place, parse_json(line, path, number, as_typed=True)
                except InputError as error:
                    self.refuse(f"{path.stem}-{count}", error)
                    yield place, None


def numbered(entries: list[Any]) -> list[Placed]:
    return [(phrase("case {n}", n=number), entry) for number, entry in enumerate(entries, 1)]


def verify(expectation: Expectation) -> None:
    """Refuse a bad pattern, schema, path or script now, while the message can still name its file."""
    patterns = [str(expectation.value)] if expectation.type in ("regex", "tool_called") else []
    if expectation.type == "shell":
        shell = validate(ShellCheck, expectation.value, "shell")
        patterns = [*shell.stdout, *shell.stderr]
    if expectation.type == "code":
        validate(CodeCheck, expectation.value, "code")
    for pattern in patterns:
        from skillgrow.files.patterns import compile_pattern

        compile_pattern(pattern)
    if expectation.type == "json_schema":
        from skillgrow.files.schemas import check_schema

        check_schema(expectation.value)
    if path := expectation.json_path:
        import jsonpath

        try:
            jsonpath.compile(path)
        except jsonpath.JSONPathError as error:
            cause = phrase('"{path}" is not a JSONPath ({cause}).', path=path, cause=error.message)
            raise InputError(cause, hint=phrase("Write it as $.a.b.")) from error


def checked_case(data: dict[str, Any], file: Path, place: str) -> Case:
    case = validate(Case, data, file, place)
    try:
        case.model_dump_json()
    except ValueError as error:
        cause = phrase("it holds half of a character, such as a cut emoji.")
        raise InputError(cause, file=file, place=place, hint=phrase("Remove or complete it.")) from error
    return case
