"""The generic checks that need nothing but the output."""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from skillgrow.errors import InputError
from skillgrow.files import patterns
from skillgrow.files.text import decode
from skillgrow.records import Expectation, Output

_FENCED = re.compile(r"```\w*\s*(.*?)```", re.DOTALL)
_NUMBER = re.compile(
    r"(?<![\w.])[-+]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:[eE][-+]?\d{1,3})?", re.ASCII
)


class Absent(Exception):
    """The output lacks the thing to check. That is `missing`, which is less bad than `wrong`."""


def subject(expectation: Expectation, output: Output) -> Any:
    """The part of an output that an expectation is about."""
    value: Any = output.value
    if expectation.type == "exit_code":
        return output.exit_code
    if expectation.type == "file_exists":
        return sorted(output.files)
    if expectation.file is not None:
        if expectation.file not in output.files:
            raise Absent(f"the file {expectation.file} was not written")
        try:
            value = decode(output.files[expectation.file], Path(expectation.file))[0]
        except InputError as error:
            raise Absent(f"the file {expectation.file} is not text") from error
    if path := expectation.json_path:
        import jsonpath

        found = jsonpath.findall(path, data) if isinstance(data := as_data(value), dict | list) else []
        if not found:
            raise Absent(f"nothing is at {path}")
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
    raise Absent("the output is not JSON")


def _folded(expectation: Expectation, value: Any) -> str:
    text = as_text(value).replace("\r\n", "\n")
    return text.casefold() if expectation.ignore_case else text


def _equals(expectation: Expectation, actual: Any) -> float:
    if actual is None and expectation.value is not None:
        raise Absent("there is no output")
    if isinstance(expectation.value, str):
        text = _folded(expectation, actual).strip()
        if not text and expectation.value.strip():
            raise Absent("the output is empty")
        return text == _folded(expectation, expectation.value).strip()
    if isinstance(actual, str):
        try:
            actual = as_data(actual)
        except Absent:
            if not actual.strip():
                raise
            return str(actual).strip().lower() == as_text(expectation.value)
    return _same(actual, expectation.value)


def _same(a: Any, b: Any) -> bool:
    """JSON's equality, in which true is not 1."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_same, a, b))
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)


def _contains(expectation: Expectation, actual: Any) -> float:
    """A list of texts earns the share that is found."""
    wanted = expectation.value if isinstance(expectation.value, list) else [expectation.value]
    text = _folded(expectation, actual)
    return sum(_folded(expectation, part) in text for part in wanted) / len(wanted)


def _regex(expectation: Expectation, actual: Any) -> float:
    flags = "(?i)" if expectation.ignore_case else ""
    return patterns.search(f"{flags}{expectation.value}", as_text(actual)) is not None


def _number(expectation: Expectation, actual: Any) -> float:
    """In running text the last number counts, as that is where an answer stands."""
    found = _NUMBER.findall(as_text(actual).replace("−", "-"))
    if not found:
        raise Absent("there is no number")
    wanted = Decimal(str(expectation.value))
    allowed = max(
        Decimal(str(expectation.tolerance)), abs(wanted) * Decimal(str(expectation.relative_tolerance))
    )
    return abs(Decimal(found[-1].replace(",", "")) - wanted) <= allowed


def _json_schema(expectation: Expectation, actual: Any) -> float:
    from skillgrow.files.schemas import violation

    return violation(expectation.value, actual if expectation.path else as_data(actual)) is None


def _json_path(expectation: Expectation, actual: Any) -> float:
    if expectation.path is None or expectation.value is None:
        return True
    return _equals(expectation, actual) if isinstance(actual, str) else _same(actual, expectation.value)


def _file_exists(expectation: Expectation, names: Any) -> float:
    pattern = str(expectation.value or expectation.file).removeprefix("./")
    if not any(name == pattern or fnmatchcase(name, pattern) for name in names):
        raise Absent(f"no file {pattern} was written")
    return True


SCORES: dict[str, Callable[[Expectation, Any], float]] = {
    "equals": _equals,
    "contains": _contains,
    "regex": _regex,
    "number": _number,
    "json_schema": _json_schema,
    "json_path": _json_path,
    "file_exists": _file_exists,
    "exit_code": lambda expectation, code: code == (expectation.value or 0),
}
