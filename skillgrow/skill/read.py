"""SKILL.md, read leniently: over a third of the skills that people use break the letter of the spec."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from skillgrow.errors import InputError
from skillgrow.files.documents import parse_yaml
from skillgrow.files.text import read_text
from skillgrow.wording import phrase

SKILL_FILE = "SKILL.md"

_FRONTMATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_KEY_LINE = re.compile(r"^([\w-]+):(.*(?:\n(?:[ \t-].*|$))*)", re.MULTILINE)
_LINK = re.compile(r"\]\(\s*(?:<([^>\n]+)>|([^\s)]+))[^)\n]*\)|^\[[^\]\n]+\]:[ \t]*(\S+)", re.MULTILINE)
_CODE = re.compile(r"^[ \t]*```.*?^[ \t]*```|`[^`\n]*`", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Skill:
    folder_name: str
    text: str
    """The whole of SKILL.md."""
    body: str
    frontmatter: dict[str, Any]
    flaw: str | None = None
    """Why the frontmatter could not be read strictly, if it could not."""

    @property
    def name(self) -> str:
        return str(self.frontmatter.get("name") or "").strip() or self.folder_name

    @property
    def description(self) -> str:
        return str(self.frontmatter.get("description") or "").strip()

    @property
    def user_invocable(self) -> bool:
        """False for a skill that only the model can load, so that it has no slash command."""
        return str(self.frontmatter.get("user-invocable")).lower() != "false"

    @property
    def model_invocable(self) -> bool:
        """False for a skill that only the user can start, so that the model is never offered it."""
        return str(self.frontmatter.get("disable-model-invocation")).lower() != "true"

    @property
    def scenario(self) -> str | None:
        metadata = self.frontmatter.get("metadata")
        name = metadata.get("skillgrow-scenario") if isinstance(metadata, dict) else None
        return str(name) if name else None

    @property
    def links(self) -> list[str]:
        """The relative paths that the body links to."""
        targets = ("".join(groups).partition("#")[0] for groups in _LINK.findall(_CODE.sub("", self.body)))
        local = (unquote(t) for t in targets if t and ":" not in t and not t.startswith("/"))
        return list(dict.fromkeys(PurePosixPath(target).as_posix() for target in local))


def read_skill(folder: Path) -> Skill:
    if not (folder / SKILL_FILE).is_file():
        raise InputError(
            phrase("there is no SKILL.md here."),
            file=folder,
            hint=phrase("Name the folder that holds SKILL.md."),
        )
    return parse_skill(read_text(folder / SKILL_FILE), folder.resolve().name)


def parse_skill(text: str, folder_name: str) -> Skill:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    match = _FRONTMATTER.match(text)
    if not match:
        return Skill(folder_name, text, text, {}, phrase("there is no frontmatter between two --- lines"))
    frontmatter, flaw = _parse_frontmatter(match[1])
    return Skill(folder_name, text, text[match.end() :], frontmatter, flaw)


@lru_cache(maxsize=256)
def _parse_frontmatter(text: str) -> tuple[dict[str, Any], str | None]:
    try:
        data = parse_yaml(text, Path(SKILL_FILE), first_line=2)
    except InputError as error:
        flaw = phrase("the frontmatter cannot be parsed: {why}", why=str(error).splitlines()[0].rstrip("."))
        return {match[1]: _salvage(match) for match in _KEY_LINE.finditer(text)}, flaw
    return (data, None) if isinstance(data, dict) else ({}, phrase("the frontmatter is not a mapping"))


def _salvage(entry: re.Match[str]) -> Any:
    """One key of broken frontmatter: as YAML if it parses alone, else as the text that was typed."""
    try:
        return parse_yaml(entry[0], Path(SKILL_FILE))[entry[1]]
    except (InputError, TypeError, KeyError):
        return " ".join(entry[2].split())
