"""evals.json and its relatives: a list of entries, each with a prompt and what is expected of the answer.

They differ only in the names of keys, so this also reads NVIDIA's form, trigger lists and routing lines.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from skillgrow.cases.dialects import own_keys
from skillgrow.cases.dialects.actions import add_tool
from skillgrow.cases.dialects.assertions import LIKE_A_SENTENCE, add_assertion, any_of, is_type
from skillgrow.cases.dialects.builder import CaseBuilder, first, listed, mapping, truth
from skillgrow.cases.dialects.entry import Entry
from skillgrow.cases.dialects.names import is_named, skill_names
from skillgrow.cases.reading import CaseFile, numbered
from skillgrow.wording import phrase

_LISTS = (
    "positive_cases",
    "negative_cases",
    "evals",
    "cases",
    "tests",
    "test_cases",
    "evaluations",
    "scenarios",
    "queries",
    "trigger_evals",
    "trigger_queries",
    "tasks",
)
_GROUPS = ("iterations", "groups", "suites", "categories")
_PROMPTS = ("prompt", "query", "question", "task", "intent", "user_prompt", "user_message", "request")
_ASSERTIONS = (
    "expectations",
    "assertions",
    "expected_behavior",
    "expected_behaviors",
    "expected_behaviour",
    "assert",
    "rubric",
    "criteria",
    "success_criteria",
    "evaluation_criteria",
    "assertion",
    "scorers",
    "graders",
    "checks",
)
_FORBIDDEN = ("forbidden_behavior", "forbidden_behaviors", "anti_patterns", "must_not")
_TYPED = {
    **dict.fromkeys(
        ("must_contain", "must_include", "expected_contains", "expected_output_contains"), "contains"
    ),
    **dict.fromkeys(("must_not_contain", "must_not_include", "must_avoid"), "not_contains"),
}
_ANSWERS = ("expected_output", "ground_truth", "expected", "expected_result", "expected_outcome")
_TRIGGERS = ("should_trigger", "expect_activation", "expected_trigger", "should_activate", "trigger")
_ROUTES = ("expected_skill", "expect_skill", "expected_skills")
_FILES = ("files", "input_files", "fixtures")
_KNOWN = {*_ASSERTIONS, *_FORBIDDEN, *_TYPED, *_ANSWERS, *_TRIGGERS, "expected_skill", "expected_script"}
_KNOWN |= {"should_not_trigger", "expect_tools"}
_TURNS = ("turns", "follow_ups", "follow_up_prompts")
_MORE_ASSERTIONS = re.compile(r"(?!neg|anti|forbid|fail|must_not|should_not)\w+_(?:assertions|expectations)")
_MARKS = {*_PROMPTS, "assertions", "expected_behavior", "expected_output", "expected_skill"}
"""No case in our own form has any of these keys."""


def recognises(path: Path, data: Any) -> bool:
    if isinstance(mapping(data).get("evals"), list):
        return True
    entries = [mapping(entry) for entry in _entries(data)]
    marked = any(_MARKS.intersection(map(_snake_case, entry)) for entry in entries)
    return marked and not any(map(_is_our_own, entries))


def _is_our_own(entry: Mapping[str, Any]) -> bool:
    return "input" in entry and not entry.keys() & (_MARKS - set(_PROMPTS))


def _entries(data: Any) -> list[Any]:
    if not isinstance(data, dict):
        return data if isinstance(data, list) else []
    named = {_snake_case(key): value for key, value in data.items()}
    lists = [named[key] for key in _LISTS if isinstance(named.get(key), list)]
    groups = (mapping(group) for key in _GROUPS for group in listed(named.get(key)))
    lists += [group[key] for group in groups for key in _LISTS if isinstance(group.get(key), list)]
    return [entry for entries in lists for entry in entries] if lists else [data]


def read(file: CaseFile, data: Any) -> Iterator[CaseBuilder]:
    entries = _entries(data)
    names = _skill_names(file, data, entries)
    routes = is_named([_skill_in(mapping(entry)) for entry in entries], names)
    unread: set[str] = set()
    for number, (place, entry) in enumerate(numbered(entries), 1):
        if entry is None or (mapping(entry) and all(key.startswith(("_", "//", "$")) for key in entry)):
            continue  # An unreadable line, which is reported already, or a comment.
        default_id = file.path.stem if entry is data else f"{file.path.stem}-{number}"
        name = first(mapping(entry), ["id"])
        case = CaseBuilder(file, default_id if name is None else str(name), place)
        unread |= read_entry(case, _as_route(mapping(entry), names) if routes else mapping(entry), names)
        yield case
    if any(entry.get("setup") or _is_prose(entry.get("fixture")) for entry in map(mapping, entries)):
        file.warn(phrase('the "setup" of its cases is not carried out. Give them input files instead.'))
    warn_of_unread(file, unread - {"setup"})


def warn_of_unread(file: CaseFile, unread: set[str]) -> None:
    if keys := ", ".join(sorted(unread)):
        file.warn(phrase('these keys are not read: {keys}. Put any checks under "assertions".', keys=keys))


def _skill_in(entry: Mapping[str, Any]) -> Any:
    """A suite of several skills names the one to be chosen, in `should_trigger` or beside it."""
    stated = _flattened(entry).get("should_trigger")
    return stated if truth(stated) is None else entry.get("skill") if truth(stated) else None


def _as_route(entry: dict[str, Any], names: set[str]) -> dict[str, Any]:
    skill = _skill_in(entry)
    if skill is None:
        return entry
    return _flattened(entry) | {"should_trigger": is_named(listed(skill), names)}


def read_entry(case: CaseBuilder, given: Mapping[str, Any], names: set[str], **options: Any) -> set[str]:
    """Returns the keys that may hold checks and were not read. `names` are what the suite calls the skill."""
    entry = Entry(_flattened(given))
    case.input = first(entry, (*_PROMPTS, "input", "scenario"))
    if first(entry, _TURNS):
        case.cannot_run(phrase("it has several turns"))
    case.tags = [str(tag) for tag in (*listed(entry.get("tags")), *listed(entry.get("category")))]
    _read_files(case, first(entry, _FILES))
    _read_fixture(case, first(entry, ("fixture", "fixture_dir")))
    _read_trigger(case, entry, names)
    assertion_keys = [*_ASSERTIONS, *filter(_MORE_ASSERTIONS.fullmatch, sorted(entry.keys() - _KNOWN))]
    for key in assertion_keys:
        for item in _items(entry.get(key)):
            add_assertion(case, item, **options)
    # The expected output sums the assertions up, except in NVIDIA's form, which grades both.
    if not (case.checks or case.unsupported) or {"ground_truth", "expected_skill"} & entry.keys():
        for item in _items(first(entry, _ANSWERS)):
            add_assertion(case, item)
    if not case.checks and isinstance(aim := given.get("tests"), str) and LIKE_A_SENTENCE.match(aim):
        add_assertion(case, aim)
    for item in (item for key in _FORBIDDEN for item in _items(entry.get(key))):
        add_assertion(case, item, negate=True)
    for key in (key for key in _TYPED if entry.get(key)):
        add_assertion(case, {"type": _TYPED[key], "value": entry[key]}, **options)
    for script in listed(entry.get("expected_script")):
        case.check("tool_called", any_of([PureWindowsPath(str(script)).name]), id="expected_script")
    for tool in listed(entry.get("expect_tools")):
        add_tool(case, tool)
    for tool in listed(entry.get("reject_tools")):
        add_tool(case, tool, negate=True)
    for key in entry:
        unread = key not in _KNOWN and key not in assertion_keys
        if unread and own_keys.LIKE_A_CHECK.match(key) and first(entry, [key]) is not None:
            own_keys.add_checks(case, key, listed(entry[key]))
    return set(entry.unread())


def _flattened(entry: Mapping[str, Any]) -> dict[str, Any]:
    """With keys in snake case, and with the checks under `expected` and the like moved up."""
    flat = {_snake_case(key): value for key, value in entry.items()}
    if other := next((key for key in _ROUTES if key in flat), None):
        flat["expected_skill"] = flat.pop(other)
    for name in ("expected", "expect", "execution", "grading"):
        inner = {_snake_case(key): value for key, value in mapping(flat.get(name)).items()}
        if inner.keys() & _KNOWN and inner.keys().isdisjoint(flat):
            del flat[name]
            flat |= {key if key in _KNOWN else f"expected_{key}": value for key, value in inner.items()}
    return flat


def _snake_case(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", key).lower()


def _items(value: Any) -> list[Any]:
    """Assertions may be keyed by their names, or by their types, as in `{contains: [a, b]}`."""
    if not isinstance(value, dict) or value.keys() & {"type", "text", "description"}:
        return listed(value)
    return [
        {"id": key, "text": item} if isinstance(item, str) and not is_type(key) else {key: item}
        for key, item in value.items()
        if item not in (None, "", [])
    ]


def _read_trigger(case: CaseBuilder, entry: Mapping[str, Any], names: set[str]) -> None:
    stated = first(entry, _TRIGGERS)
    case.should_trigger = truth(stated)
    routed = "expected_skill" in entry and (case.should_trigger is None or entry["expected_skill"])
    if routed and case.should_trigger is not False:
        case.should_trigger = is_named(listed(entry["expected_skill"]), names)
    elif case.should_trigger is None and truth(entry.get("should_not_trigger")) is not None:
        case.should_trigger = not truth(entry["should_not_trigger"])
    elif case.should_trigger is None and stated is not None:
        case.cannot_check("should_trigger", stated)
    elif case.should_trigger is None and entry.get("skills") == []:
        case.should_trigger = False


def _skill_names(file: CaseFile, data: Any, entries: list[Any]) -> set[str]:
    """A suite that only ever expects one skill means this one, even if it has been renamed since."""
    routes = (_flattened(mapping(entry)).get("expected_skill") for entry in entries)
    expected = {str(name) for route in routes for name in listed(route)}
    names = {str(name) for key in ("skill_name", "skill") for name in listed(mapping(data).get(key))}
    names |= (
        skill_names(file.skill) if file.skill else {folder.name for folder in file.path.resolve().parents}
    )
    siblings = {folder.name for folder in file.skill.parent.iterdir()} if file.skill else set()
    return names | (expected - siblings if len(expected) == 1 else set())


def _is_prose(fixture: Any) -> bool:
    """It describes a set-up, and names no file."""
    return isinstance(fixture, str) and len(fixture.split()) > (2 if re.search(r"[./\\]", fixture) else 1)


def _read_fixture(case: CaseBuilder, fixture: Any) -> None:
    """One file, or a folder whose contents are the working folder."""
    source = mapping(fixture).get("path") if isinstance(fixture, dict) else fixture
    if first(mapping(fixture), ("invocation", "command", "script")):
        case.cannot_run(phrase("it needs setup commands, which are not run"))
    elif source and not _is_prose(source):
        case.add_file({"source": source, "path": "."})
    elif fixture and not source:
        case.cannot_run(phrase('its fixture "{name}" is not a local folder', name=", ".join(fixture)))


def _read_files(case: CaseBuilder, files: Any) -> None:
    """A file lies in the execution's folder under its own name, unless the prompt calls it by its path.

    Files in a folder and its subfolders are a project, and keep their layout.
    """
    if isinstance(files, dict) and not files.keys() & {"path", "source"}:
        files = [{"path": path, "content": content} for path, content in files.items()]
    items = listed(files)
    names = [PureWindowsPath(item).name for item in items if isinstance(item, str)]
    folders = {PureWindowsPath(item).parent for item in items if isinstance(item, str)}
    top = next((top for top in folders if all(folder.is_relative_to(top) for folder in folders)), None)
    for item in items:
        name = PureWindowsPath(item).name if isinstance(item, str) else None
        if name is None or names.count(name) > 1 or (item.rstrip("/") != name and item in str(case.input)):
            case.add_file(item)
        elif top and top.name and PureWindowsPath(item).parent != top:
            case.add_file({"source": item, "path": PureWindowsPath(item).relative_to(top).as_posix()})
        elif path := case.required(item):
            case.files.append(path)
