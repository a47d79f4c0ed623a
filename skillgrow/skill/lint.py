"""A skill against the Agent Skills spec."""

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
from skillgrow.skill.find import find_skills
from skillgrow.skill.read import SKILL_FILE, Skill, parse_skill, read_skill

_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")
_MAX_LENGTHS = {"name": 64, "description": 1024, "compatibility": 500}
_ADVISED_LINES = 500


class Problem(Record):
    """An error breaks the spec. A warning is advice, or something that only strict readers refuse."""

    level: Literal["error", "warning"]
    message: str


class Linted(Record):
    path: Path
    name: str
    description: str
    problems: list[Problem]


def lint_path(path: Path) -> list[Linted]:
    """Every skill at or under a path. One that cannot be read has that as its error."""
    found = []
    for folder in [path.parent] if path.is_file() else find_skills(path, depth=6):
        try:
            skill = (
                parse_skill(read_text(path), folder.resolve().name) if path.is_file() else read_skill(folder)
            )
            problems = lint(skill, partial(_exists, folder))
            if not skill.flaw and not read_bytes(path if path.is_file() else folder / SKILL_FILE).startswith(
                b"---"
            ):
                message = "a byte-order mark or blank line before the first --- can stop it loading"
                problems.insert(0, Problem(level="error", message=message))
        except InputError as error:
            skill, problems = (
                parse_skill("", folder.resolve().name),
                [Problem(level="error", message=str(error))],
            )
        found.append(Linted(path=folder, name=skill.name, description=skill.description, problems=problems))
    return found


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
        yield f"{skill.flaw}; agents will not load the skill"
        if not fields:
            return
    for key in ("name", "description"):
        if not isinstance(fields.get(key), str) or not fields[key].strip():
            yield f'"{key}" is required, as text'
    for key, limit in _MAX_LENGTHS.items():
        if len(str(fields.get(key, "")).strip()) > limit:
            yield f'"{key}" is longer than {limit:,} characters'
    name = unicodedata.normalize("NFKC", skill.name)
    if name != name.lower() or not all(part.isalnum() for part in name.split("-")):
        yield f'the name "{name}" may hold only lowercase letters, digits and single hyphens'
    if name != unicodedata.normalize("NFKC", skill.folder_name):
        yield f'the name "{name}" differs from the folder\'s, "{skill.folder_name}"'
    for key in fields:
        if key not in _KEYS:
            nearest = suggest(key, _KEYS)
            yield f'"{key}" is not a key of the spec. ' + (
                nearest if nearest.endswith("?") else "Move it under metadata"
            )


def _warnings(skill: Skill, exists: Callable[[str], bool]) -> Iterator[str]:
    metadata = skill.frontmatter.get("metadata", {})
    if not isinstance(metadata, dict) or not all(isinstance(value, str) for value in metadata.values()):
        yield '"metadata" should map text to text'
    if (lines := skill.text.count("\n")) > _ADVISED_LINES:
        yield f"SKILL.md has {lines} lines; move detail to references/ to stay under {_ADVISED_LINES}"
    if not skill.body.strip():
        yield "there are no instructions after the frontmatter"
    for link in skill.links:
        if not exists(link):
            yield f'the link to "{link}" leads nowhere'
