"""YAML, JSON and TOML, read within the limits and with errors that name the line."""

import datetime
import json
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files.text import read_text

if TYPE_CHECKING:
    from ruamel.yaml import YAML

_TOO_DEEP = f"it is nested more than {limits.NESTING} levels deep."


def read_document(path: Path) -> Any:
    """Read a YAML, JSON or TOML file as plain data. The file's extension says which it is."""
    suffix = path.suffix.lower()
    if suffix == ".json":
        return parse_json(read_text(path), path)
    if suffix == ".toml":
        return _parse_toml(read_text(path), path)
    return parse_yaml(read_text(path, limits.YAML_FILE_BYTES), path)


def parse_json(text: str, source: Path, first_line: int = 1) -> Any:
    try:
        return _plain(json.loads(text), source)
    except json.JSONDecodeError as error:
        raise InputError(
            f"this is not valid JSON ({error.msg}).",
            file=source,
            place=f"line {error.lineno + first_line - 1}",
            hint="Mend that line.",
        ) from error
    except RecursionError as error:
        raise InputError(_TOO_DEEP, file=source, hint="Flatten it.") from error
    except ValueError as error:
        raise InputError(f"a value cannot be read ({error}).", file=source, hint="Quote it.") from error


def _parse_toml(text: str, source: Path) -> Any:
    try:
        return _plain(tomllib.loads(text), source)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"this is not valid TOML: {error}.", file=source, hint="Mend that line.") from error
    except RecursionError as error:
        raise InputError(_TOO_DEEP, file=source, hint="Flatten it.") from error


def parse_yaml(text: str, source: Path, first_line: int = 1) -> Any:
    from ruamel.yaml.error import YAMLError

    try:
        data = yaml_loader(text, source).load(text)
        return _plain(data, source, spare_nodes=len(text) + limits.YAML_ALIAS_NODES)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"this is not valid YAML ({getattr(error, 'problem', None) or error}).",
            file=source,
            place=f"line {mark.line + first_line}" if mark else "",
            hint="Mend that line; text that holds a colon needs quotes.",
        ) from error
    except (ValueError, TypeError) as error:
        raise InputError(f"a value cannot be read ({error}).", file=source, hint="Quote it.") from error


def yaml_loader(text: str, source: Path) -> "YAML":
    """The C loader where it accepts the text, else the slow one, which knows all of YAML 1.2.

    Depth is measured first, on a stream of events, because deep input would overflow the C stack.
    """
    from ruamel.yaml import YAML, events
    from ruamel.yaml.error import YAMLError

    def measured(pure: bool) -> YAML:
        depth = 0
        for event in YAML(typ="safe", pure=pure).parse(text):
            depth += isinstance(event, events.CollectionStartEvent) - isinstance(
                event, events.CollectionEndEvent
            )
            if depth > limits.NESTING:
                raise InputError(_TOO_DEEP, file=source, hint="Flatten it.")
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
            raise InputError(_TOO_DEEP, file=source, hint="Flatten it.")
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
