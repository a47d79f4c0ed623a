"""YAML, JSON and TOML, read within the limits and with errors that name the line."""

import datetime
import json
import math
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files.text import read_text, unfenced
from skillgrow.wording import phrase

if TYPE_CHECKING:
    from ruamel.yaml import YAML

_JSON_EXTRAS = re.compile(
    r"""(?P<text> "(?:[^"\\]++|\\.)*+"? )  # A text, which stays.
    | //[^\n]* | /\*.*?(?:\*/|\Z)        # Comments, which editors allow.
    | ,(?=\s*+[}\]])                      # A comma after the last item.
    """,
    re.VERBOSE | re.DOTALL,
)
_LEADING_ZERO = re.compile(r"[-+]?0[\dxob_]")


class Unquoted(str):
    """A number or a truth value that does not print as it was typed, such as `3.10` or `True`."""

    value: float | bool


def read_document(path: Path) -> Any:
    """Read a YAML, JSON or TOML file as plain data. The file's extension says which it is."""
    suffix = path.suffix.lower()
    if suffix == ".json":
        return parse_json(read_text(path), path)
    if suffix == ".toml":
        return _parse_toml(read_text(path), path)
    return parse_yaml(read_text(path, limits.YAML_FILE_BYTES), path)


def read_as_typed(path: Path) -> Any:
    """Read YAML or JSON with no value respelt: `007` and dates are text, and `3.10` is Unquoted.

    Several YAML documents in one file are read as one list.
    """
    if path.suffix.lower() == ".json":
        return parse_json(unfenced(read_text(path)), path, as_typed=True)
    return parse_yaml(unfenced(read_text(path, limits.YAML_FILE_BYTES)), path, as_typed=True)


def with_values(data: Any) -> Any:
    """The data with each Unquoted as the value that it stands for."""
    if isinstance(data, dict):
        return {key: with_values(value) for key, value in data.items()}
    if isinstance(data, list):
        return [with_values(item) for item in data]
    return data.value if isinstance(data, Unquoted) else data


def _as_typed(text: str, value: float | bool) -> Any:
    if json.dumps(value) == text:
        return value
    if _LEADING_ZERO.match(text) or (isinstance(value, float) and not math.isfinite(value)):
        return text
    typed = Unquoted(text)
    typed.value = value
    return typed


def _without_repeats(pairs: list[tuple[str, Any]], source: Path) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping and mapping[key] != value:
            cause = phrase('the key "{key}" occurs twice in one object.', key=key)
            raise InputError(cause, file=source, hint=phrase("Keep one, or make a list of the values."))
        mapping[key] = value
    return mapping


def parse_json(text: str, source: Path, first_line: int = 1, *, as_typed: bool = False) -> Any:
    hooks: dict[str, Any] = {}
    if as_typed:
        text = _JSON_EXTRAS.sub(lambda found: found["text"] or "\n" * found[0].count("\n"), text)
        hooks["parse_float"] = lambda number: _as_typed(number, float(number))
        hooks["object_pairs_hook"] = lambda pairs: _without_repeats(pairs, source)
    if not text.strip():
        raise InputError(
            phrase("it is empty, and so not valid JSON."), file=source, hint=phrase("Save it again.")
        )
    try:
        return _plain(json.loads(text, **hooks), source)
    except json.JSONDecodeError as error:
        raise InputError(
            phrase("this is not valid JSON ({cause}).", cause=error.msg),
            file=source,
            place=phrase("line {line}", line=str(error.lineno + first_line - 1)),
            hint=phrase("Correct that line."),
        ) from error
    except RecursionError as error:
        raise _too_deep(source) from error
    except ValueError as error:
        raise _bad_value(error, source) from error


def _too_deep(source: Path) -> InputError:
    cause = phrase("it is nested more than {n} levels deep.", n=limits.NESTING)
    return InputError(cause, file=source, hint=phrase("Use fewer levels."))


def _bad_value(error: Exception, source: Path) -> InputError:
    cause = phrase("a value cannot be read ({cause}).", cause=error)
    return InputError(cause, file=source, hint=phrase("Put it in quotes."))


def _parse_toml(text: str, source: Path) -> Any:
    try:
        return _plain(tomllib.loads(text), source)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"this is not valid TOML: {error}.", file=source, hint="Correct that line."
        ) from error
    except RecursionError as error:
        raise _too_deep(source) from error


def parse_yaml(text: str, source: Path, first_line: int = 1, *, as_typed: bool = False) -> Any:
    from ruamel.yaml.error import YAMLError

    try:
        loader = yaml_loader(text, source)
        data = _load_as_typed(loader, text) if as_typed else loader.load(text)
        return _plain(data, source, spare_nodes=len(text) + limits.YAML_ALIAS_NODES)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            phrase("this is not valid YAML ({cause}).", cause=getattr(error, "problem", None) or error),
            file=source,
            place=phrase("line {line}", line=str(mark.line + first_line)) if mark else "",
            hint=_yaml_hint(text.split("\n")[max(mark.line - 1, 0) : mark.line + 1] if mark else []),
        ) from error
    except (ValueError, TypeError) as error:
        raise _bad_value(error, source) from error


def _yaml_hint(lines: list[str]) -> str:
    """Two causes cannot be seen in an editor, so they are named."""
    if any("\xa0" in line for line in lines):
        return phrase("That line or the one above has a no-break space. Type an ordinary space in its place.")
    if any(line.lstrip(" ").startswith("\t") for line in lines):
        return phrase("YAML cannot be indented with tabs. Use spaces.")
    return phrase("Correct that line. Text that holds a colon needs quotes.")


def _load_as_typed(loader: "YAML", text: str) -> Any:
    loader.Constructor = _constructor_as_typed()
    documents = [document for document in loader.load_all(text) if document is not None]
    if len(documents) < 2:
        return documents[0] if documents else None
    return [
        item for document in documents for item in (document if isinstance(document, list) else [document])
    ]


@cache
def _constructor_as_typed() -> type:
    from ruamel.yaml.constructor import SafeConstructor

    class AsTyped(SafeConstructor):
        pass

    def keep_spelling(constructor: SafeConstructor, node: Any) -> Any:
        if _LEADING_ZERO.match(node.value):
            return node.value
        return _as_typed(node.value, SafeConstructor.yaml_constructors[node.tag](constructor, node))

    for kind in ("int", "float", "bool"):
        AsTyped.add_constructor(f"tag:yaml.org,2002:{kind}", keep_spelling)
    for kind in ("timestamp", "value", "merge"):  # The last two are a bare `=` and `<<`.
        AsTyped.add_constructor(f"tag:yaml.org,2002:{kind}", lambda constructor, node: node.value)
    return AsTyped


def yaml_loader(text: str, source: Path) -> "YAML":
    """The C loader where it accepts the text, else the slow one, which knows all of YAML 1.2.

    Depth is measured first, on a stream of events, because deep input would overflow the C stack.
    """
    from ruamel.yaml import YAML, events
    from ruamel.yaml.error import YAMLError

    def measured(pure: bool) -> YAML:
        depth = 0
        for event in YAML(typ="safe", pure=pure).parse(text):
            if isinstance(event, events.CollectionStartEvent):
                depth += 1
            elif isinstance(event, events.CollectionEndEvent):
                depth -= 1
            if depth > limits.NESTING:
                raise _too_deep(source)
        return YAML(typ="safe", pure=pure)

    try:
        return measured(pure=False)
    except YAMLError:
        return measured(pure=True)


def _plain(data: Any, source: Path, spare_nodes: float = float("inf")) -> Any:
    """Copy parsed data as JSON values. Counting the copy's nodes is what catches an alias bomb."""

    def copy(node: Any, depth: int) -> Any:
        nonlocal spare_nodes
        spare_nodes -= 1
        if depth > limits.NESTING:
            raise _too_deep(source)
        if spare_nodes < 0:
            raise InputError(
                f"its aliases expand to more than {limits.YAML_ALIAS_NODES:,} values.",
                file=source,
                hint="Remove the aliases that refer to other aliases.",
            )
        if isinstance(node, dict):
            return {str(key): copy(value, depth + 1) for key, value in node.items()}
        if isinstance(node, list | tuple | set):
            return [copy(item, depth + 1) for item in node]
        return node.isoformat() if isinstance(node, datetime.date | datetime.time) else node

    return copy(data, 0)
