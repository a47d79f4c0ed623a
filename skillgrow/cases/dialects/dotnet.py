"""The eval.yaml of .NET's skill validator: a list of `scenarios`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from skillgrow.cases.dialects.builder import CaseBuilder, first, listed, mapping, truth
from skillgrow.cases.dialects.evals import read_entry
from skillgrow.cases.reading import CaseFile, numbered
from skillgrow.wording import phrase


def recognises(path: Path, data: Any) -> bool:
    return any("prompt" in mapping(entry) for entry in listed(mapping(data).get("scenarios")))


def read(file: CaseFile, data: Any) -> Iterator[CaseBuilder]:
    for number, (place, item) in enumerate(numbered(listed(data["scenarios"])), 1):
        entry = mapping(item)
        case = CaseBuilder(file, str(first(entry, ("id", "name")) or f"{file.path.stem}-{number}"), place)
        read_scenario(case, entry)
        set_up(case, mapping(entry.get("setup")))
        yield case


def read_scenario(case: CaseBuilder, entry: Mapping[str, Any], more_assertions: Sequence[Any] = ()) -> None:
    assertions = [_with_case(item) for item in (*listed(entry.get("assertions")), *more_assertions)]
    read_entry(case, {**entry, "assertions": assertions}, set(), ignore_case=True)
    for key in ("max_turns", "max_tokens"):
        if key in entry:
            case.cannot_check(key)


def _with_case(assertion: Any) -> Any:
    """The validator ignores case everywhere but in files."""
    in_file = str(mapping(assertion).get("type")).startswith("file")
    return {"case_sensitive": True} | assertion if in_file else assertion


def set_up(case: CaseBuilder, setup: Mapping[str, Any]) -> None:
    suite, skill = case.file.path, case.file.skill
    if truth(setup.get("copy_test_files")):
        for path in sorted(suite.parent.iterdir()):
            if path.name != suite.name and not path.match("eval.*y*ml"):
                case.fixtures.append({"path": path.name, "source": path.resolve()})
    for item in listed(setup.get("files")):
        case.add_file(item, [suite.parent, skill] if skill else [suite.parent])
    if setup.get("commands"):
        case.cannot_run(phrase("it needs setup commands, which are not run"))
    for name in map(str, listed(first(setup, ("additional_required_skills", "skills")))):
        folder = case.locate(name, [skill.parent] if skill and not name.startswith(".") else [suite.parent])
        if folder is None or not (folder / "SKILL.md").is_file():
            case.cannot_run(phrase('it needs the skill "{name}", which was not found', name=name))
        elif folder != skill and folder not in case.companions:
            case.companions.append(folder)
