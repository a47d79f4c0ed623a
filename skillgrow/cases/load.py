"""Reading every case under a path, whichever form or dialect each file is in."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from skillgrow.cases.dialects import read_suite
from skillgrow.cases.own import looks_like_case, read_own
from skillgrow.cases.reading import DOCUMENTS, JSON_LINES, CaseFile, Placed, numbered
from skillgrow.cases.tables import read_table
from skillgrow.errors import InputError
from skillgrow.files.documents import read_as_typed
from skillgrow.files.folders import files_under
from skillgrow.files.tables import TABLES
from skillgrow.records import Case, CaseSet, Unreadable
from skillgrow.wording import phrase

_NEVER_CASES = (".*", "~$*", "*.splits.json", "*.corrections.yaml", "node_modules", "__pycache__", "__MACOSX")
_BESIDE_SUITES = ("fixtures", "files", "results", "outputs", "*workspace", "iteration-*")
"""Folders in which other tools keep inputs and past runs. A past run repeats its suite's prompts."""
_LISTED_KEYS = {"checks", "defaults", "expected", "expectations"}


def load_cases(path: Path, skill: Path | None = None) -> CaseSet:
    """Read a file, or the case files under a folder. A bad case is set aside and the rest are read."""
    if not path.exists():
        hint = phrase("Add case files, or pass --cases PATH.")
        raise InputError(phrase("there are no cases here."), file=path, hint=hint)
    files = _read_folder(path, skill) if path.is_dir() else [read_file(path, skill)]
    return merged(
        [_case_set(file) for file in files], [file.path if file.foreign else None for file in files]
    )


def merged(sets: Sequence[CaseSet], suites: Sequence[Path | None]) -> CaseSet:
    """One set with no id twice. Suites number each file from 1, so their ids may take the file's name."""
    cases: dict[str, Case] = {}
    unreadable = [bad for found in sets for bad in found.unreadable]
    for found, suite in zip(sets, suites, strict=True):
        for case in found.cases:
            if suite:
                free = next(name for name in _other_ids(case.id, suite) if name not in cases)
                cases[free] = case.model_copy(update={"id": free})
            elif case.id in cases:
                cause = phrase('the id "{id}" is used twice.', id=case.id)
                file = found.sources[0] if found.sources else Path()
                error = InputError(cause, file=file, hint=phrase("Rename one."))
                unreadable.append(Unreadable(id=f"{case.id} ({file.name})", message=error.message))
            else:
                cases[case.id] = case
    return CaseSet(
        cases=tuple(cases.values()),
        unreadable=tuple(unreadable),
        warnings=tuple(text for found in sets for text in found.warnings),
        passed_over=tuple(text for found in sets for text in found.passed_over),
        sources=tuple(path for found in sets for path in found.sources),
    )


def _other_ids(name: str, suite: Path) -> Iterator[str]:
    yield name
    yield f"{suite.stem}-{name}"
    for number in range(2, 1 << 30):
        yield f"{suite.stem}-{name}-{number}"


def _case_set(file: CaseFile) -> CaseSet:
    return CaseSet(
        cases=tuple(file.cases),
        unreadable=tuple(file.unreadable),
        warnings=tuple(file.warnings),
        passed_over=tuple(file.passed_over),
        sources=(Path(os.path.realpath(file.path)), *file.parts),
    )


def read_file(path: Path, skill: Path | None = None) -> CaseFile:
    file = CaseFile(path, skill)
    try:
        if path.suffix.lower() in TABLES:
            read_table(file)
        elif path.suffix.lower() in JSON_LINES:
            lines = list(file.json_lines(path))
            _read_document(file, [data for _, data in lines], lines)
        else:
            data = read_as_typed(path)
            _read_document(file, data, _entries(file, data))
    except InputError as error:
        file.refuse(path.name, error)
    return file


def _read_document(file: CaseFile, data: Any, entries: Sequence[Placed]) -> None:
    file.foreign = read_suite(file, data)
    if not file.foreign:
        read_own(file, entries)
        file.understood = bool(file.cases) or any(looks_like_case(e) and "input" in e for _, e in entries)
    if not (file.cases or file.unreadable):
        file.warn(phrase("it holds no cases."))


def _entries(file: CaseFile, data: Any) -> list[Placed]:
    if isinstance(data, dict) and "cases" in data:
        for key in sorted(_LISTED_KEYS & data.keys()):
            file.warn(
                phrase('"{key}" stands beside "cases", so no case has it. Move it into the cases.', key=key)
            )
        data = data["cases"]
    return numbered(data) if isinstance(data, list) else [("", data)]


def _read_folder(folder: Path, skill: Path | None) -> list[CaseFile]:
    """Files nearer the top are read first, so that the inputs that they name are never opened."""
    files: list[CaseFile] = []
    owned: set[Path] = set()
    paths = filter(_may_hold_cases, files_under(folder, _NEVER_CASES))
    for path in sorted(paths, key=lambda path: (len(path.parts), path)):
        if not _within(path, owned):
            files.append(read_file(path, skill))
            owned |= _belongings(files[-1])
    has_suite = any(file.foreign and not _beside_suite(file.path, folder) for file in files)
    kept = []
    for file in sorted(files, key=lambda file: file.path):
        if _within(file.path, owned) and not (file.foreign and _within(file.path, _belongings(file))):
            continue
        is_own = bool(file.cases) and not file.foreign
        if has_suite and not is_own and (not file.understood or _beside_suite(file.path, folder)):
            file = CaseFile(file.path, passed_over=[file.path.relative_to(folder).as_posix()])
        elif not file.understood and file.path.suffix.lower() in TABLES and file.path.parent != folder:
            file = CaseFile(file.path)
            file.warn(phrase('it is not read: no column is headed "input", and no case names it as a file.'))
        kept.append(file)
    return kept


def _may_hold_cases(path: Path) -> bool:
    """A broken link may, and so it is reported."""
    return not path.exists() or (path.is_file() and path.suffix.lower() in (*DOCUMENTS, *TABLES))


def _belongings(file: CaseFile) -> set[Path]:
    inputs = {path for case in file.cases for path in (*case.files, *case.companions)}
    fixtures = {fixture.source for case in file.cases for fixture in case.fixtures if fixture.source}
    return inputs | fixtures | set(file.parts)


def _within(path: Path, owners: set[Path]) -> bool:
    real = Path(os.path.realpath(path))
    return not owners.isdisjoint((real, *real.parents))


def _beside_suite(path: Path, folder: Path) -> bool:
    folders = path.parent.relative_to(folder).parts
    return any(fnmatch(name, pattern) for name in folders for pattern in _BESIDE_SUITES)
