"""Starting a project: its folders and settings, a bundled example, or an existing skill."""

import os
import shutil
from pathlib import Path

import tomlkit

from skillgrow.cases import load_cases
from skillgrow.cases.discovery import find_suites
from skillgrow.config.project import CONFIG_FILE
from skillgrow.errors import InputError
from skillgrow.files.bundled import BUNDLED
from skillgrow.files.text import read_text
from skillgrow.files.validation import suggest
from skillgrow.files.writing import write_atomic
from skillgrow.project.plugins import scenario_class, scenario_names
from skillgrow.project.project import Project, init_command
from skillgrow.records import CaseSet
from skillgrow.skill import SKILL_FILE, find_skills, read_skill

_TEMPLATE = """\
# Every setting is optional. Skills are found in skills/, and their cases in replay_cases/NAME/.

# A model, for skills that one executes, and as judge and proposer. Any OpenAI-compatible endpoint will do.
# [models.default]
# name = "qwen3"
# base_url = "http://127.0.0.1:11434/v1"
# api_key_env = "MY_API_KEY"

# A skill that a program executes. The input goes to standard input, and the output is checked.
# [skills.NAME]
# budget = 600
# runner = { command = ["{python}", "{skill}/scripts/main.py"], deterministic = true }
"""


def create_project(root: Path) -> None:
    """Whatever exists already is left as it is."""
    if (root / SKILL_FILE).exists():
        raise InputError(
            "this is a skill's own folder, and a project cannot lie inside its skill.",
            file=root.resolve(),
            hint=f"Start one beside the skill: {init_command(root)}",
        )
    for folder in ("skills", "replay_cases", "workspaces"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    if not (root / CONFIG_FILE).exists():
        write_atomic(root / CONFIG_FILE, _TEMPLATE)
    if not any((root / "workspaces").iterdir()):
        write_atomic(root / "workspaces" / ".gitignore", "*\n")


def example_names() -> list[str]:
    return sorted({*scenario_names(), *(folder.name for folder in find_skills(BUNDLED / "skills"))})


def example_source(name: str) -> Path:
    """The folder that holds `skills/<name>` and `replay_cases/<name>`."""
    source = scenario_class(name).example if name in scenario_names() else BUNDLED
    if not (source / "skills" / name / SKILL_FILE).is_file():
        raise InputError(f'there is no example "{name}".', hint=suggest(name, set(example_names()) - {name}))
    return source


def install_example(source: Path, root: Path, name: str) -> None:
    for folder in ("skills", "replay_cases"):
        if (source / folder / name).is_dir() and not (root / folder / name).exists():
            shutil.copytree(
                source / folder / name, root / folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )


def skill_folder(path: Path) -> Path:
    folder = (path.parent if path.name == SKILL_FILE else path).resolve()
    read_skill(folder)
    return folder


def adopt_skill(root: Path, folder: Path) -> str:
    """Point the project at a skill where it is, so that `apply` changes the copy that agents load."""
    with Project(root) as project:
        name = project.skill(folder).name
        if name in project.skills():
            return name
    _set(project.root, name, "path", _as_setting(folder, project.root))
    return name


def adopt_suites(root: Path, name: str) -> dict[Path, CaseSet]:
    """Find the skill's eval suites and record them, unless its settings say where its cases are."""
    with Project(root) as project:
        subject = project.skill(name)
    if subject.config.suites is not None:
        suites = [path for path in subject.suites if path.exists()]
    elif subject.config.cases:
        suites = []
    elif suites := find_suites(subject.folder):
        _set(project.root, name, "suites", [_as_setting(path, project.root) for path in suites])
    return {path: load_cases(path, subject.folder) for path in suites}


def _as_setting(path: Path, root: Path) -> str:
    """Relative where it is near, so that a clone of both still works."""
    return Path(os.path.relpath(path, root) if path.is_relative_to(root.parent) else path).as_posix()


def _set(root: Path, skill: str, key: str, value: str | list[str]) -> None:
    document = tomlkit.parse(read_text(root / CONFIG_FILE))
    skills = document.setdefault("skills", tomlkit.table(is_super_table=True))
    skills.setdefault(skill, tomlkit.table())[key] = value
    write_atomic(root / CONFIG_FILE, tomlkit.dumps(document))
