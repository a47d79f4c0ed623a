"""A Tessl scenario: a folder with task.md, and a weighted checklist in criteria.json."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from skillgrow.cases.dialects.builder import CaseBuilder, first, listed, mapping
from skillgrow.cases.reading import CaseFile
from skillgrow.files.text import read_text
from skillgrow.wording import phrase

_INPUT_FOLDERS = ("inputs", "resources")


def recognises(path: Path, data: Any) -> bool:
    return path.name == "criteria.json" and (
        "checklist" in mapping(data) or path.with_name("task.md").is_file()
    )


def read(file: CaseFile, data: Any) -> Iterator[CaseBuilder]:
    folder = file.path.resolve().parent
    file.parts.append(folder)
    case = CaseBuilder(file, folder.name, input=read_text(folder / "task.md"))
    for item in listed(data if isinstance(data, list) else first(mapping(data), ("checklist", "criteria"))):
        entry = item if isinstance(item, dict) else {"description": item}
        name, weight = entry.get("name"), first(entry, ("max_score", "weight"))
        sentence = first(entry, ("description", "text", "name"))
        case.check("rubric", sentence, id=None if name is None else str(name), weight=weight)
    _set_up(case, folder)
    yield case


def _set_up(case: CaseBuilder, folder: Path) -> None:
    settings = folder / "scenario.json"
    scenario = mapping(case.file.read_part(settings)) if settings.is_file() else {}
    present = [name for name in _INPUT_FOLDERS if (folder / name).is_dir()]
    for name in (*present, *listed(scenario.get("include"))):
        case.add_file(name, [folder])
    for name, fixture in mapping(scenario.get("fixtures")).items():
        entry = mapping(fixture)
        if entry.get("type") == "directory":
            case.add_file({"source": entry.get("path"), "path": entry.get("installPath", ".")}, [folder])
        else:
            case.cannot_run(phrase('its fixture "{name}" is not a local folder', name=name))
    if scenario.get("setup") or (folder / "setup.sh").is_file():
        case.cannot_run(phrase("it needs setup commands, which are not run"))
