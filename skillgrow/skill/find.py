"""Finding skills under a folder."""

from pathlib import Path

from skillgrow.skill.read import SKILL_FILE


def find_skills(folder: Path, depth: int = 2) -> list[Path]:
    """The folder itself if it is a skill, else the skills in `<name>/` and `<category>/<name>/`."""
    if (folder / SKILL_FILE).is_file():
        return [folder]
    if depth == 0 or not folder.is_dir():
        return []
    children = (child for child in sorted(folder.iterdir()) if not child.name.startswith("."))
    return [skill for child in children for skill in find_skills(child, depth - 1)]
