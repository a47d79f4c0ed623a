"""A skill against the Agent Skills spec, and the keys that Claude Code adds to it."""

import os
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from skillgrow.errors import InputError
from skillgrow.files.text import read_bytes, read_text
from skillgrow.files.validation import suggest
from skillgrow.records import Record
from skillgrow.records.base import Sentence
from skillgrow.skill.find import find_skills
from skillgrow.skill.read import SKILL_FILE, Skill, parse_skill
from skillgrow.wording import phrase

_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")
_CLAUDE_CODE_SWITCHES = ("disable-model-invocation", "user-invocable")
_CLAUDE_CODE_KEYS = (
    *_CLAUDE_CODE_SWITCHES,
    *("argument-hint", "arguments", "when_to_use", "disallowed-tools", "model", "effort"),
    *("context", "agent", "hooks", "paths", "shell"),
)
_MAX_LENGTHS = {"name": 64, "description": 1024, "compatibility": 500}
_ADVISED_LINES = 500


class Problem(Record):
    """An error breaks the spec. A warning is advice, or something that only strict readers refuse."""

    level: Literal["error", "warning"]
    message: Sentence


class Linted(Record):
    path: Path
    name: str
    description: str
    problems: list[Problem]


def lint_path(path: Path) -> list[Linted]:
    """Every skill at or under a path. One that cannot be read has that as its error."""
    if path.is_file():
        return [_lint_file(path)]
    return [_lint_file(folder / SKILL_FILE) for folder in find_skills(path, depth=6)]


def _lint_file(file: Path) -> Linted:
    folder = file.parent
    try:
        skill = parse_skill(read_text(file), folder.resolve().name)
    except InputError as error:
        unreadable = Problem(level="error", message=error.message)
        return Linted(path=folder, name=folder.resolve().name, description="", problems=[unreadable])
    problems = lint(skill, partial(_exists, folder))
    if not skill.flaw and not read_bytes(file).startswith(b"---"):
        message = phrase("a byte-order mark or blank line before the first --- can stop it loading")
        problems.insert(0, Problem(level="error", message=message))
    return Linted(path=folder, name=skill.name, description=skill.description, problems=problems)


def _exists(folder: Path, link: str) -> bool:
    return os.path.exists(folder / link)  # noqa: PTH110 (Path.exists raises on a name that is too long)


def lint(skill: Skill, exists: Callable[[str], bool]) -> list[Problem]:
    """`exists` says whether a path relative to the skill's folder is there."""
    return [
        *(Problem(level="error", message=message) for message in _errors(skill)),
        *(Problem(level="warning", message=message) for message in _warnings(skill, exists)),
    ]


def _errors(skill: Skill) -> Iterator[str]:
    fields = skill.frontmatter
    if skill.flaw:
        yield phrase("{flaw}; agents will not load the skill", flaw=skill.flaw)
        if not fields:
            return
    for key in ("name", "description"):
        if not isinstance(fields.get(key), str) or not fields[key].strip():
            yield phrase('"{key}" is required, as text', key=key)
    for key, limit in _MAX_LENGTHS.items():
        if len(str(fields.get(key, "")).strip()) > limit:
            yield phrase('"{key}" is longer than {n:character}', key=key, n=limit)
    name = unicodedata.normalize("NFKC", skill.name)
    if name != name.lower() or not all(part.isalnum() for part in name.split("-")):
        yield phrase(
            'the name "{name}" may hold only lowercase letters, digits and single hyphens', name=name
        )
    if name != unicodedata.normalize("NFKC", skill.folder_name):
        yield phrase(
            'the name "{name}" differs from the folder\'s, "{folder}"', name=name, folder=skill.folder_name
        )
    for key in fields:
        if key not in _KEYS + _CLAUDE_CODE_KEYS:
            nearest = suggest(str(key), _KEYS + _CLAUDE_CODE_KEYS)
            advice = nearest if nearest.endswith("?") else phrase("Move it under metadata")
            yield phrase('"{key}" is not a key of the spec. {advice}', key=key, advice=advice)


def _warnings(skill: Skill, exists: Callable[[str], bool]) -> Iterator[str]:
    fields = skill.frontmatter
    if keys := [key for key in fields if key in _CLAUDE_CODE_KEYS]:
        yield phrase(
            "only Claude Code reads {keys}; a strict validator of the spec will object", keys=", ".join(keys)
        )
    for key in _CLAUDE_CODE_SWITCHES:
        if key in fields and str(fields[key]).lower() not in ("true", "false"):
            yield phrase('"{key}" should be true or false', key=key)
    if not (skill.user_invocable or skill.model_invocable):
        yield phrase("neither the user nor the model may invoke it, so Claude Code never loads it")
    metadata = fields.get("metadata", {})
    if not isinstance(metadata, dict) or not all(isinstance(value, str) for value in metadata.values()):
        yield phrase('"metadata" should map text to text')
    if (lines := skill.text.count("\n")) > _ADVISED_LINES:
        yield phrase(
            "SKILL.md has {n:line}; move detail to references/ to stay under {most}",
            n=lines,
            most=_ADVISED_LINES,
        )
    if not skill.body.strip():
        yield phrase("there are no instructions after the frontmatter")
    for link in skill.links:
        if not exists(link):
            yield phrase('the link to "{link}" leads nowhere', link=link)
