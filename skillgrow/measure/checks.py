"""The generic checks that need nothing but the output."""

import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files.folders import files_under
from skillgrow.files.patterns import search_pattern
from skillgrow.files.text import decode
from skillgrow.records import Case, Expectation, Output
from skillgrow.wording import phrase

_FENCED = re.compile(r"```\w*\s*(.*?)```", re.DOTALL)
_SPELLED = re.compile(r"[-+]?(?!0\d)(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_NUMBER = re.compile(
    r"(?<![\w.])[-+]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:[eE][-+]?\d{1,3})?", re.ASCII
)


class Absent(Exception):
    """The output lacks the thing to check. That is `missing`, which is less bad than `wrong`."""

    def __init__(self, why: str) -> None:
        super().__init__(why)
        self.why = why


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """The files that a name, a glob or a folder's name stands for. `**/` may be no folder at all."""
    name = pattern.removeprefix("./").rstrip("/")
    globs = {name, name.replace("**/", ""), f"{name}/*"}
    return [each for each in sorted(names) if each == name or any(fnmatchcase(each, glob) for glob in globs)]


def with_inputs(case: Case, output: Output, pattern: str) -> Output:
    """The output, with those of the case's unchanged input files that match."""
    inputs = dict(_input_files(case))
    fitting = (
        name for name in matching(pattern, inputs) if inputs[name].stat().st_size <= limits.OUTPUT_FILES_BYTES
    )
    return output.model_copy(
        update={"files": {name: inputs[name].read_bytes() for name in fitting} | output.files}
    )


def _input_files(case: Case) -> Iterator[tuple[str, Path]]:
    for source in case.files:
        for path in files_under(source, once=False) if source.is_dir() else [source]:
            if path.is_file():
                yield path.relative_to(source.parent).as_posix(), path


def tool_calls(output: Output) -> list[str]:
    """Each call as the tool's name and its arguments."""
    steps = output.trajectory.steps if output.trajectory else ()
    return [f"{step.tool} {as_text(step.arguments)}" for step in steps if step.kind == "tool"]


def as_spelled(expected: Any, spellings: Sequence[str]) -> Any:
    """The expected value, with each number that was typed as `3.10` or the like as that text."""
    if not spellings:
        return expected
    if isinstance(expected, dict):
        return {key: as_spelled(value, spellings) for key, value in expected.items()}
    if isinstance(expected, list):
        return [as_spelled(item, spellings) for item in expected]
    return next((text for text in spellings if _spells(text, expected)), expected)


def _spells(text: str, number: Any) -> bool:
    """Whether the text is this number, typed in another way than it prints: `12.50` for 12.5."""
    if isinstance(number, bool) or not isinstance(number, int | float) or not _SPELLED.fullmatch(text):
        return False
    value = float(text) if set(text) & set(".eE") else int(text)
    return value == number and json.dumps(value) != text


def subject(expectation: Expectation, output: Output) -> Any:
    """The part of an output that an expectation is about."""
    value: Any = output.value
    if expectation.type == "exit_code":
        return output.exit_code
    if expectation.type == "file_exists":
        return sorted(output.files)
    if expectation.type == "tool_called":
        return tool_calls(output)
    if expectation.type == "max_tool_calls":
        return len(tool_calls(output))
    if expectation.file is not None:
        if expectation.file not in output.files:
            raise Absent(phrase("the file {name} was not written", name=expectation.file))
        try:
            value = decode(output.files[expectation.file], Path(expectation.file))[0]
        except InputError as error:
            raise Absent(phrase("the file {name} is not text", name=expectation.file)) from error
    if path := expectation.json_path:
        import jsonpath

        found = jsonpath.findall(path, data) if isinstance(data := as_data(value), dict | list) else []
        if not found:
            raise Absent(phrase("nothing is at {path}", path=path))
        return found[0] if len(found) == 1 else found
    return value


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def as_data(value: Any) -> Any:
    """Text is read as JSON, bare or in a code fence."""
    if not isinstance(value, str):
        return value
    for text in (value, *_FENCED.findall(value)):
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            continue
    raise Absent(phrase("the output is not JSON"))


def _folded(expectation: Expectation, value: Any) -> str:
    text = as_text(value).replace("\r\n", "\n")
    return text.casefold() if expectation.ignore_case else text


def _equals(expectation: Expectation, actual: Any) -> float:
    if actual is None and expectation.value is not None:
        raise Absent(phrase("there is no output"))
    if isinstance(expectation.value, str):
        text = _folded(expectation, actual).strip()
        if not text and expectation.value.strip():
            raise Absent(phrase("the output is empty"))
        return text == _folded(expectation, expectation.value).strip() or _spells(expectation.value, actual)
    if isinstance(actual, str):
        try:
            actual = as_data(actual)
        except Absent:
            if not actual.strip():
                raise
            return str(actual).strip().lower() == as_text(expectation.value)
    return same(actual, expectation.value)


def same(a: Any, b: Any) -> bool:
    """JSON's equality of an output with what is expected, in which true is not 1."""
    if isinstance(b, str) and _spells(b, a):
        return True
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)


def _contains(expectation: Expectation, actual: Any) -> float:
    """A list of texts earns the share that is found."""
    wanted = expectation.value if isinstance(expectation.value, list) else [expectation.value]
    text = _folded(expectation, actual)
    return sum(_folded(expectation, part) in text for part in wanted) / len(wanted)


def _regex(expectation: Expectation, actual: Any) -> float:
    flags = "(?i)" if expectation.ignore_case else ""
    return search_pattern(f"{flags}{expectation.value}", as_text(actual)) is not None


def _number(expectation: Expectation, actual: Any) -> float:
    """In running text the last number counts, as that is where an answer stands."""
    text = as_text(actual).replace("−", "-")
    found = deque((match[0] for match in _NUMBER.finditer(text)), maxlen=1)
    if not found:
        raise Absent(phrase("there is no number"))
    wanted = Decimal(str(expectation.value))
    allowed = max(
        Decimal(str(expectation.tolerance)), abs(wanted) * Decimal(str(expectation.relative_tolerance))
    )
    return wanted - allowed <= Decimal(found[-1].replace(",", "")) <= wanted + allowed


def _json_schema(expectation: Expectation, actual: Any) -> float:
    from skillgrow.files.schemas import violation

    return violation(expectation.value, actual if expectation.path else as_data(actual)) is None


def _json_path(expectation: Expectation, actual: Any) -> float:
    if expectation.path is None or expectation.value is None:
        return True
    return _equals(expectation, actual) if isinstance(actual, str) else same(actual, expectation.value)


def _file_exists(expectation: Expectation, names: Any) -> float:
    pattern = str(expectation.value or expectation.file)
    if not matching(pattern, names):
        raise Absent(phrase("no file {name} was written", name=pattern))
    return True


def _tool_called(expectation: Expectation, calls: Any) -> float:
    if not any(_regex(expectation, call) for call in calls):
        raise Absent(phrase("no tool call matches {pattern}", pattern=expectation.value))
    return True


SCORES: dict[str, Callable[[Expectation, Any], float]] = {
    "equals": _equals,
    "contains": _contains,
    "regex": _regex,
    "number": _number,
    "json_schema": _json_schema,
    "json_path": _json_path,
    "file_exists": _file_exists,
    "exit_code": lambda expectation, code: (code or 0) == (expectation.value or 0),
    "tool_called": _tool_called,
    "max_tool_calls": lambda expectation, calls: calls <= expectation.value,
}
