"""A lesson: a few values put into the rules, the reason, and one line for whoever reads the skill."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import JsonValue

from skillgrow.kit import Add, Append, Edit, Replace, Set, phrase, read_document, read_text
from skillgrow.scenarios.financial_pdf.rules.model import Rules

_NOTES = "references/lessons.md"


class Change(NamedTuple):
    """Puts a value at a path that begins with the rule file's name."""

    path: tuple[str, ...]
    value: JsonValue
    position: int | None = None
    """Where in the list at that path it goes; -1 is the end. None sets the path itself."""


@dataclass(frozen=True)
class Lesson:
    subject: str
    """What its line is filed under. A later lesson on the same subject replaces the line."""
    line: str
    reason: str
    changes: tuple[Change, ...]
    causes: tuple[str, ...]
    """Of the diagnoses that it answers."""
    item: str | None = None


def changed(rules: Rules, changes: Sequence[Change]) -> Rules:
    for name in dict.fromkeys(change.path[0] for change in changes):
        file = getattr(rules, name)
        data = file.model_dump(mode="json")
        for change in changes:
            if change.path[0] == name:
                put(data, change)
        rules = rules.model_copy(update={name: type(file).model_validate(data)})
    return rules


def rule_edits(skill: Path, changes: Sequence[Change]) -> Iterator[Edit]:
    files: dict[str, Any] = {}
    for change in changes:
        path = f"rules/{change.path[0]}.yaml"
        if path not in files:
            files[path] = read_document(skill / path) or {}
        pointer = "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in change.path[1:])
        if change.position is None:
            yield Set(path=path, pointer=pointer, value=change.value)
        elif _at(files[path], change.path[1:]):
            yield Add(
                path=path,
                pointer=f"{pointer}/{'-' if change.position < 0 else change.position}",
                value=change.value,
            )
        else:
            yield Set(path=path, pointer=pointer, value=[change.value])
        put(files[path], change)


def note_edits(skill: Path, lesson: Lesson) -> list[Edit]:
    """Write the lesson's line, in place of the subject's last one."""
    path = _NOTES if (skill / _NOTES).is_file() else "SKILL.md"
    lead = f"- `{lesson.subject}`: "
    old = next((line for line in read_text(skill / path).splitlines() if line.startswith(lead)), None)
    new = lead + lesson.line
    if old is None:
        return [Append(path=path, text=new)]
    return [] if old == new else [Replace(path=path, old=old, new=new)]


def listing(texts: Sequence[str], most: int = 3) -> str:
    shown = ", ".join(f'"{text}"' for text in texts[:most])
    return phrase("{some} and {n} more", some=shown, n=len(texts) - most) if len(texts) > most else shown


def put(data: dict[str, Any], change: Change) -> None:
    """Make a change to a rule file's data."""
    *parents, last = change.path[1:]
    for key in parents:
        data = data.setdefault(key, {})
    if change.position is None:
        data[last] = change.value
    else:
        items = data[last] = list(data.get(last) or ())
        items.insert(len(items) if change.position < 0 else change.position, change.value)


def _at(data: Any, path: Sequence[str]) -> Any:
    for key in path:
        data = (data or {}).get(key)
    return data
