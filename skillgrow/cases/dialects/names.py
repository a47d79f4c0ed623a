"""The names by which a suite may call a skill."""

import re
from pathlib import Path
from typing import Any

from skillgrow.errors import InputError
from skillgrow.files.text import read_text


def is_named(given: list[Any], names: set[str]) -> bool:
    """Whether one of these names the skill, perhaps after its plugin's name: `plugin:skill`."""
    return any(names & {str(name), str(name).rpartition(":")[2]} for name in given)


def skill_names(skill: Path) -> set[str]:
    """The folder's name, and the one in the frontmatter."""
    try:
        stated = re.findall(r"(?m)^name:[ \t]*['\"]?([^'\"\s]+)", read_text(skill / "SKILL.md"))
    except InputError:
        stated = []
    return {skill.name, *stated[:1]}
