"""Finding the suites that a skill's author keeps, inside its folder or elsewhere in its repository."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

from skillgrow.cases.dialects.names import skill_names
from skillgrow.cases.dialects.templates import FILE
from skillgrow.cases.load import load_cases, read_file
from skillgrow.cases.reading import DOCUMENTS
from skillgrow.errors import InputError
from skillgrow.files.text import read_text

_EVAL_FOLDERS = ("evals", "eval", "evaluations", "evaluation", ".evals")
_TEST_FOLDERS = ("tests", "test", "testing")
_SCENARIO_FOLDERS = (*_TEST_FOLDERS, "scenarios")
_NOT_SUITES = ("assets", "templates", "examples", "skills", "node_modules", "venv")
"""A suite here is a sample that the skill hands out, or another skill's."""
_SUITE_NAME = re.compile("eval|trigger|promptfoo|cases|scenario|test")
_ABOUT_A_SKILL = re.compile(r"should_trigger|SKILL\.md")
"""Without this, a suite beside a skill may be for the repository's own program."""
_STATES_A_SKILL = re.compile(r"""\bskill(?:_name)?["']?\s*:|[\w-]/SKILL\.md""")
_LEVELS_UP = 5
_PLUGIN_LEVELS = 2
"""A plugin keeps its skills in NAME/ or in skills/NAME/."""


def find_suites(skill: Path) -> list[Path]:
    """The files and folders that hold this skill's cases. Nothing above its repository is looked at."""
    found, names = suites_inside(skill), skill_names(skill)
    for level, folder in enumerate(_folders_above(skill), 1):
        for path in (
            *_named_after(folder, names),
            *_shared(folder, names, is_plugin=level <= _PLUGIN_LEVELS),
            *(_of_main_skill(folder, skill, names) if level <= _PLUGIN_LEVELS else ()),
        ):
            overlaps = any(path.is_relative_to(old) or old.is_relative_to(path) for old in (*found, skill))
            if not overlaps and _holds_cases(path, skill):
                found.append(path)
    return _without_parts(found, skill)


def suites_inside(skill: Path) -> list[Path]:
    """In a folder that is not meant for evals, only a suite in a known dialect counts."""
    found = [
        skill / name
        for name in _EVAL_FOLDERS
        if (skill / name).is_dir() and _holds_cases(skill / name, skill)
    ]
    others = (
        path for path in _children(skill) if path.is_dir() and path.name not in (*_EVAL_FOLDERS, *_NOT_SUITES)
    )
    inner = [path for path in others if not (path.name.startswith(".") or (path / "SKILL.md").exists())]
    for folder in inner:
        found += [folder / name for name in _EVAL_FOLDERS if _holds_cases(folder / name, skill)]
        if folder.name in _SCENARIO_FOLDERS:
            found += sorted(path.parent for path in folder.glob("*/criteria.json"))
    for path in (path for folder in (skill, *inner) for path in _suite_files(folder)):
        file = read_file(path, skill)
        if file.foreign and any(case.check_count for case in file.cases):
            found.append(path)
    return found


def _folders_above(skill: Path) -> Iterator[Path]:
    inner = skill
    for folder in islice(skill.parents, _LEVELS_UP):
        if (inner / ".git").exists() or folder in (Path.home(), folder.parent):
            return
        yield folder
        inner = folder


def _named_after(folder: Path, names: set[str]) -> Iterator[Path]:
    """Such as tests/NAME, tests/PLUGIN/NAME and evals/NAME.json. NAME may lack the skill's prefix."""
    short = {name.partition("-")[2] for name in names if name.count("-") > 1}
    for home in (folder / name for name in (*_EVAL_FOLDERS, *_TEST_FOLDERS)):
        children = _children(home)
        for path in (*children, *(inner for child in children for inner in _children(child))):
            if path.name.partition(".")[0] in names | short and (path.is_dir() or path.suffix in DOCUMENTS):
                yield path


def _shared(folder: Path, names: set[str], *, is_plugin: bool) -> Iterator[Path]:
    """Suites not filed under a skill's name: a plugin's scenarios, or a file that names the skill."""
    homes = [folder / name for name in _EVAL_FOLDERS]
    if is_plugin:
        yield from (home for home in homes if any(home.glob("*/criteria.json")))
    tests = [folder / name for name in _TEST_FOLDERS] if is_plugin else []
    for path in (path for home in (folder, *homes, *tests) for path in _suite_files(home)):
        try:
            if _mentions(path, names) and read_file(path).foreign:
                yield path
        except InputError:
            continue


def _mentions(suite: Path, names: set[str]) -> bool:
    """A promptfoo config may leave it to its files of tests to name the skill."""
    texts = [read_text(suite)]
    if FILE in texts[0]:
        texts += [read_text(part) for part in read_file(suite).parts if part.suffix in DOCUMENTS]
    return any(name in text for name in names for text in texts)


def _of_main_skill(plugin: Path, skill: Path, names: set[str]) -> Iterator[Path]:
    """A plugin's suite that names no skill is for its only skill, or for the one that bears its name."""
    others = [path for path in _children(skill.parent) if path != skill and (path / "SKILL.md").is_file()]
    if others and plugin.name not in names:
        return
    for path in (path for name in _EVAL_FOLDERS for path in _suite_files(plugin / name)):
        try:
            text = read_text(path)
        except InputError:
            continue
        is_for_a_skill = path.name == "evals.json" or _ABOUT_A_SKILL.search(text)
        names_another = any(other.name in path.name for other in others) or _STATES_A_SKILL.search(text)
        if is_for_a_skill and not names_another and read_file(path).foreign:
            yield path


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def _suite_files(folder: Path) -> list[Path]:
    """A folder of a skill may hold a great many files, so only their names are looked at."""
    try:
        names = [name for name in os.listdir(folder) if name.endswith(DOCUMENTS) and _SUITE_NAME.search(name)]  # noqa: PTH208
    except OSError:
        return []
    return [folder / name for name in sorted(names) if (folder / name).is_file()]


def _holds_cases(path: Path, skill: Path) -> bool:
    if not path.exists():
        return False
    found = load_cases(path, skill)
    # A suite with a syntax error is found too, so that the error is shown.
    broken = path.name in _EVAL_FOLDERS and any(fnmatch(bad.id, "eval*.*") for bad in found.unreadable)
    return bool(found.cases) or broken


def _without_parts(suites: list[Path], skill: Path) -> list[Path]:
    """A config that reads a file of tests which was found anyway would give its cases twice."""
    if len(suites) < 2:
        return suites
    kept: list[Path] = []
    read: set[Path] = set()
    for suite in suites:
        sources = set(load_cases(suite, skill).sources)
        if read.isdisjoint(sources):
            kept.append(suite)
            read |= sources
    return kept


def answer_paths(place: Path, skill: Path) -> set[Path]:
    """What to hide of a skill that keeps cases at `place`: that, and the files that its suites read."""
    sources = load_cases(place, skill).sources if place.exists() else ()
    outside = [path for path in sources if place == skill or not path.is_relative_to(place)]
    paths = {path for path in (place, *outside) if path.is_relative_to(skill)}
    return paths - {skill, skill / "SKILL.md"}
