"""`set`, `add` and `remove` on a YAML or JSON file: what they mean, and a check that the text agrees."""

import copy
from pathlib import Path
from typing import Any

from jsonpath import JSONPointer, JSONPointerError

from skillgrow.errors import InputError
from skillgrow.files.documents import parse_json, parse_yaml
from skillgrow.patch.splice import Key, Splicer
from skillgrow.records import Add, Remove, Set
from skillgrow.wording import phrase


def parse_rules(text: str, path: str) -> Any:
    return (parse_json if path.lower().endswith(".json") else parse_yaml)(text, Path(path))


def edit_rules(text: str, edit: Set | Add | Remove, newline: str) -> str:
    """Change the data, splice the same change into the text, and refuse unless the two agree."""
    data = parse_rules(text, edit.path)
    if data is None:
        if text and not text.endswith("\n"):
            text += newline
        text, data = text + "{}" + newline, {}
    wanted = [copy.deepcopy(data)]
    splicer = Splicer(text, edit.path, newline)
    try:
        edited = _change(wanted, edit, splicer)
        agreed = edited == text or parse_rules(edited, edit.path) == wanted[0]
    except (JSONPointerError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            phrase(
                'the pointer "{pointer}" is no place for this {op} ({error}).',
                pointer=edit.pointer,
                op=edit.op,
                error=error,
            ),
            file=edit.path,
            hint=phrase("Point at a key or item that fits, such as /labels/revenue."),
        ) from error
    except InputError:
        agreed = False
    if not agreed:
        raise InputError(
            phrase(
                '"{pointer}" cannot be changed alone; it may be shared through a YAML alias.',
                pointer=edit.pointer,
            ),
            file=edit.path,
            hint=phrase("Use a replace edit."),
        )
    return edited


def _change(holder: list[Any], edit: Set | Add | Remove, splicer: Splicer) -> str:
    """Apply the edit to `holder[0]`, and return the text with the same change."""
    parts = [str(part) for part in JSONPointer(edit.pointer, unicode_escape=False).parts]
    parent: Any = holder
    key: Key = 0
    keys: list[Key] = []
    while parts and _has(parent[key], parts[0]):
        parent, key = parent[key], int(parts[0]) if isinstance(parent[key], list) else parts[0]
        keys.append(key)
        parts.pop(0)
    if parts:
        if isinstance(edit, Remove):
            raise LookupError(f'there is no "{parts[0]}"')
        return _grow(parent, key, keys, parts, edit.value, splicer)
    node = parent[key]
    if isinstance(edit, Set):
        parent[key] = edit.value
        return splicer.text if node == edit.value else splicer.replace(keys, edit.value)
    if isinstance(edit, Remove):
        if edit.value is not None and isinstance(node, list) and edit.value != node:
            parent, key = node, node.index(edit.value)
            keys.append(key)
        if not keys or edit.value not in (None, parent[key]):
            raise ValueError("it holds something else")
        del parent[key]
        return splicer.delete(keys)
    if isinstance(node, list) or node is None:
        return _grow(parent, key, keys, ["-"], edit.value, splicer)
    if keys and isinstance(parent, list) and isinstance(key, int):
        parent.insert(key, edit.value)
        return splicer.insert(keys[:-1], key, edit.value)
    raise TypeError("it has a value already; use set")


def _grow(parent: Any, key: Key, keys: list[Key], missing: list[str], value: Any, splicer: Splicer) -> str:
    """Add a value under `parent[key]`, along with whatever is missing on the way to it."""
    for part in reversed(missing[1:]):
        value = [value] if part == "-" else {part: value}
    node, first = parent[key], missing[0]
    if node is None:
        parent[key] = [value] if first == "-" else {first: value}
        return splicer.replace(keys, parent[key])
    if isinstance(node, list) and first in ("-", str(len(node))):
        if value in node:
            return splicer.text
        node.append(value)
        return splicer.insert(keys, len(node) - 1, value)
    if not isinstance(node, dict) or first == "-":
        raise LookupError(f'there is no "{first}"')
    node[first] = value
    return splicer.insert(keys, first, value)


def _has(node: Any, part: str) -> bool:
    if isinstance(node, list):
        return part.isdecimal() and int(part) < len(node)
    return isinstance(node, dict) and part in node
