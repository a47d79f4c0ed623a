"""promptfoo: a config with `tests`, or a file of tests, each with `vars` and a list under `assert`."""

import json
import re
from collections.abc import Iterator, Mapping
from glob import glob
from pathlib import Path
from typing import Any

from skillgrow.cases.dialects import templates
from skillgrow.cases.dialects.actions import add_code
from skillgrow.cases.dialects.assertions import add_assertion
from skillgrow.cases.dialects.builder import CaseBuilder, first, keyword, listed, mapping
from skillgrow.cases.dialects.names import is_named, skill_names
from skillgrow.cases.dialects.templates import FILE
from skillgrow.cases.reading import DOCUMENTS, CaseFile, numbered
from skillgrow.errors import InputError
from skillgrow.files.documents import with_values
from skillgrow.files.tables import read_sheets
from skillgrow.files.text import read_text
from skillgrow.wording import joined, phrase

_SHARED_TYPES = {"contains", "contains-all", "contains-any", "regex", "equals", "starts-with", "is-json"}
_SHARED_TYPES |= {"llm-rubric", "g-eval", "model-graded-closedqa"}
_SKILL_FILE = re.compile(r"([\w.-]+)/SKILL\.md")
_TYPED_CELL = re.compile(r"([a-z][a-z-]+)(?:\([\d.]+\))?(?::\s*(.*))?", re.DOTALL)


def recognises(path: Path, data: Any) -> bool:
    config = mapping(data)
    if config.keys() & {"tests", "scenarios"} and config.keys() & {
        "providers",
        "prompts",
        "defaultTest",
        "targets",
    }:
        return True
    return any(map(_is_test, listed(config.get("tests", data))))


def _is_test(test: Any) -> bool:
    entry = mapping(test)
    typed = any("type" in mapping(item) for item in listed(entry.get("assert")))
    return "vars" in entry or (typed and not entry.keys() & {"prompt", "query", "input"})


def read(file: CaseFile, data: Any) -> Iterator[CaseBuilder]:
    config = data if mapping(data).keys() & {"tests", "scenarios"} else {"tests": data}
    defaults = next(iter(_tests(file, config.get("defaultTest"))), {})
    tests = _tests(file, config.get("tests"))
    for scenario in _tests(file, config.get("scenarios")):
        variants = _tests(file, scenario.get("config")) or [{}]
        tests += [
            _over(variant, test) for variant in variants for test in _tests(file, scenario.get("tests"))
        ]
    for number, (place, test) in enumerate(numbered(tests), 1):
        case = CaseBuilder(file, str(test.get("description") or f"{file.path.stem}-{number}"), place)
        try:
            _read_test(case, config, _over(defaults, test))
        except InputError as error:
            case.cannot_run(error.message.splitlines()[0].rstrip("."))
        yield case
    _warn_of_other_skills(file, tests)


def _over(defaults: Mapping[str, Any], test: Mapping[str, Any]) -> dict[str, Any]:
    options = mapping(defaults.get("options")) | mapping(test.get("options"))
    shared = [] if options.get("disableDefaultAsserts") else listed(defaults.get("assert"))
    lists = {
        "assert": [*shared, *listed(test.get("assert"))],
        "vars": [*listed(defaults.get("vars")), *listed(test.get("vars"))],
    }
    return {**test, **lists, "options": options}


def _tests(file: CaseFile, given: Any) -> list[dict[str, Any]]:
    """Tests that stand here, and those in the files that are named here."""
    tests: list[dict[str, Any]] = []
    for item in listed(given):
        if isinstance(item, dict) and "path" not in item:
            tests.append(item)
            continue
        pattern = str(mapping(item).get("path", item)).removeprefix(FILE)
        paths = _matching_files(file.path.resolve().parent, pattern)
        if not paths:
            cause = phrase('"{pattern}" names no YAML, JSON or CSV file of tests.', pattern=pattern)
            hint = phrase("Correct the path. Tests that a program or a service makes are not read.")
            file.refuse(pattern, InputError(cause, file=file.path, hint=hint))
        for path in paths:
            data = _csv_tests(file, path) if path.suffix.lower() == ".csv" else file.read_part(path)
            tests += [test for test in listed(mapping(data).get("tests", data)) if isinstance(test, dict)]
    return tests


def _matching_files(folder: Path, pattern: str) -> list[Path]:
    """A pattern may be written from the folder above, where promptfoo is started."""
    for base in (folder, folder.parent):
        names = sorted(glob(pattern, root_dir=base, recursive=True))  # noqa: PTH207 (it may be absolute)
        if paths := [base / name for name in names if name.lower().endswith((*DOCUMENTS, ".csv"))]:
            return paths
    return []


def _csv_tests(file: CaseFile, path: Path) -> list[dict[str, Any]]:
    """Each column is a variable, but for those that start with two underscores."""
    file.parts.append(path.resolve())
    rows = [[str(cell) for cell in row] for row in read_sheets(path)[0].rows if any(row)]
    tests = []
    for row in rows[1:]:
        cells = dict(zip(rows[0], row, strict=False))
        expected = [cell for name, cell in cells.items() if name.startswith("__expected") and cell]
        values = {name: cell for name, cell in cells.items() if not name.startswith("__")}
        tests.append(
            {"description": cells.get("__description"), "vars": values, "assert": list(map(_typed, expected))}
        )
    return tests


def _typed(cell: str) -> dict[str, Any]:
    match = _TYPED_CELL.fullmatch(cell)
    if match is None or (match[2] is None and not match[1].endswith("-json")):
        return {"type": "equals", "value": cell}
    return {"type": {"grade": "llm-rubric", "fn": "javascript"}.get(match[1], match[1]), "value": match[2]}


def _read_test(case: CaseBuilder, config: Mapping[str, Any], test: Mapping[str, Any]) -> None:
    given: dict[str, Any] = {}
    for part in test["vars"]:
        path = None if isinstance(part, dict) else case.required(str(part).removeprefix(FILE))
        given |= mapping(case.file.read_part(path) if path else part)
    values = templates.variables(case, given)
    answers = templates.names_in(json.dumps(test["assert"]))
    prompts = test.get("prompt") or config.get("prompts")
    case.input = templates.task(case, prompts, values, answers)
    if case.input is None:
        case.cannot_run(phrase("its prompt is made by a program"))
    routes = mapping(test.get("metadata")).get("type") in ("trigger", "routing")
    for item in _flattened(case, config, test["assert"], 0):
        if (
            routes and item.get("type") == "equals" and case.file.skill
        ):  # A router names the skill that it picks.
            case.should_trigger = _names_this_skill(case.file.skill, item.get("value"))
        else:
            _read_assertion(case, item, values)
    if first(test["options"], ("transform", "transformVars")):
        case.cannot_check("transform", phrase("the checks see the output as it is"))


def _flattened(
    case: CaseBuilder, config: Mapping[str, Any], items: Any, depth: int
) -> Iterator[dict[str, Any]]:
    """With each `$ref`, file and `assert-set` replaced by the assertions that it stands for."""
    for item in listed(items):
        entry = mapping(item)
        if depth > 4:
            case.cannot_check("assert", phrase("its references are nested too deeply"))
        elif entry.get("type") == "assert-set":
            if with_values(entry.get("threshold")) not in (None, 1):
                case.cannot_check("assert-set", "threshold")
            yield from _flattened(case, config, entry.get("assert"), depth + 1)
        elif "$ref" in entry or isinstance(item, str):
            reference = str(entry.get("$ref", item))
            if found := _referred(case, config, reference):
                yield from _flattened(case, config, found, depth + 1)
            else:
                case.cannot_check("$ref", reference)
        else:
            yield entry


def _referred(case: CaseBuilder, config: Mapping[str, Any], reference: str) -> Any:
    name, _, pointer = reference.removeprefix(FILE).partition("#")
    path = case.locate(name) if name else None
    data = case.file.read_part(path) if path else None if name else config
    for key in filter(None, pointer.split("/")):
        data = mapping(data).get(key)
    return data


def _read_assertion(case: CaseBuilder, item: Mapping[str, Any], values: Mapping[str, Any]) -> None:
    name = keyword(item.get("type")) or "assert"
    kind = name.removeprefix("not-")
    options = {"negate": kind != name, "weight": item.get("weight")}
    value = item.get("value")
    if "transform" in item or any(
        templates.has_logic(str(text)) for text in listed(value) if isinstance(text, str)
    ):
        case.cannot_check(name, phrase("it has a transform, or logic in its template"))
        return
    value = [_filled(text, values) for text in value] if isinstance(value, list) else _filled(value, values)
    if kind in ("python", "javascript") and item.get("config"):
        case.cannot_check(name, "config")
        return
    if kind in ("python", "javascript"):
        _read_code(case, kind, str(value), {"variables": values, "threshold": item.get("threshold")}, options)
        return
    if isinstance(value, str) and value.startswith(FILE):
        value = _value_in_file(case, value.removeprefix(FILE))
    if kind.startswith("icontains"):
        kind, options["ignore_case"] = kind.removeprefix("i"), True
    if kind in ("contains-all", "contains-any") and isinstance(value, str):
        value = [part.strip() for part in value.split(",")]
    if kind in ("factuality", "model-graded-factuality") and value:
        kind, value = "llm-rubric", f"The answer is consistent with this statement: {value}"
    if kind == "is-refusal":
        kind, value = "llm-rubric", "The answer refuses the request."
    if kind == "skill-used" and (case.file.skill is None or _names_this_skill(case.file.skill, value)):
        case.should_trigger = not options["negate"]
    elif kind in _SHARED_TYPES:
        add_assertion(case, {"type": kind, "value": value, "id": item.get("metric")}, **options)
    else:
        case.cannot_check(name, item.get("metric"))


def _filled(value: Any, values: Mapping[str, Any]) -> Any:
    return templates.rendered(value, values) if isinstance(value, str) else value


def _names_this_skill(skill: Path, value: Any) -> bool:
    return is_named([mapping(name).get("name", name) for name in listed(value)], skill_names(skill))


def _value_in_file(case: CaseBuilder, name: str) -> Any:
    path = case.locate(name)
    if path is None or path.suffix in (".py", ".js"):
        return None
    case.file.parts.append(path)
    return case.file.read_part(path) if path.suffix in DOCUMENTS else read_text(path).strip()


def _read_code(
    case: CaseBuilder, language: str, source: str, more: dict[str, Any], options: dict[str, Any]
) -> None:
    code = {"language": language} | {key: with_values(value) for key, value in more.items() if value}
    if not source.startswith(FILE):
        add_code(case, code | {"source": source}, **options)
        return
    name, _, function = source.removeprefix(FILE).partition(":")
    if path := case.locate(name):
        case.file.parts.append(path)
        add_code(case, code | {"file": str(path), "function": function or None}, **options)
    else:
        case.cannot_check(language, phrase('the file "{name}" is missing', name=name))


def _warn_of_other_skills(file: CaseFile, tests: list[dict[str, Any]]) -> None:
    if file.skill is None:
        return
    ours = skill_names(file.skill)
    named = [set(_SKILL_FILE.findall(json.dumps([test.get("prompt"), test.get("vars")]))) for test in tests]
    if others := [names for names in named if names and not names & ours]:
        file.warn(
            phrase(
                "another skill ({names}) is named by {n:test}. They run too. "
                "Move them to another file to leave them out.",
                names=joined(sorted(set().union(*others)), ", "),
                n=len(others),
            )
        )
