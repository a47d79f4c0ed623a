"""Vally: an eval.yaml of `stimuli`, with graders for the whole suite and for each stimulus."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from skillgrow.cases.dialects.actions import add_tool, searched_tool
from skillgrow.cases.dialects.builder import CaseBuilder, first, keyword, listed, mapping
from skillgrow.cases.dialects.dotnet import read_scenario, set_up
from skillgrow.cases.dialects.names import is_named, skill_names
from skillgrow.cases.reading import CaseFile, numbered

_ENVIRONMENTS = ("agent_environment", "environment")
_CALL_KEYS = {"name", "command", "path", "pattern", "args"}


def recognises(path: Path, data: Any) -> bool:
    return any("prompt" in mapping(entry) for entry in listed(mapping(data).get("stimuli")))


def read(file: CaseFile, data: Any) -> Iterator[CaseBuilder]:
    for number, (place, item) in enumerate(numbered(listed(data["stimuli"])), 1):
        entry = mapping(item) | mapping(mapping(item).get("constraints"))
        case = CaseBuilder(file, str(first(entry, ("id", "name")) or f"{file.path.stem}-{number}"), place)
        graders = [
            mapping(grader) for grader in (*listed(data.get("graders")), *listed(entry.get("graders")))
        ]
        routing = {
            "required": entry.pop("expect_skills", None),
            "disallowed": entry.pop("reject_skills", None),
        }
        read_scenario(case, entry | {"graders": None, "tags": _tags(entry.get("tags"))}, _plain(graders))
        if any(routing.values()):
            _skill_invocation(case, routing)
        for grader in graders:
            if reader := _GRADERS.get(keyword(grader.get("type"))):
                reader(case, mapping(grader.get("config")))
        for owner in (data, entry):
            set_up(case, mapping(first(owner, _ENVIRONMENTS)))
        yield case


def _tags(tags: Any) -> list[str]:
    if isinstance(tags, dict):
        return [f"{key}:{value}" for key, values in tags.items() for value in listed(values)]
    return [str(tag) for tag in listed(tags)]


def _plain(graders: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The graders that are ordinary assertions. A `prompt` with no text only asks for the rubric's grade."""
    assertions = []
    for grader in graders:
        kind, assertion = keyword(grader.get("type")), grader | mapping(grader.get("config"))
        if kind == "prompt":
            if text := first(assertion, ("prompt", "rubric")):
                assertions.append(assertion | {"type": "rubric", "value": text})
        elif kind not in _GRADERS:
            assertions.append(assertion)
    return assertions


def _skill_invocation(case: CaseBuilder, config: Mapping[str, Any]) -> None:
    """Only this skill's loading is observed, so a demand for another skill means "not this one"."""
    names = skill_names(case.file.skill) if case.file.skill else set()
    required, disallowed = listed(config.get("required")), listed(config.get("disallowed"))
    if is_named(disallowed, names):
        case.should_trigger = False
    elif required:
        case.should_trigger = not names or is_named(required, names)
    else:
        case.cannot_check("skill-invocation", ", ".join(map(str, disallowed)))


def _tool_calls(case: CaseBuilder, config: Mapping[str, Any]) -> None:
    for key, calls in config.items():
        for call in listed(calls):
            tool = _tool(call) if key in ("required", "disallowed") else None
            if tool:
                add_tool(case, tool, negate=key == "disallowed")
            else:
                case.cannot_check("tool-calls", key)


def _tool(call: Any) -> dict[str, Any] | None:
    """None if it asks for more than a name and one argument."""
    entry = call if isinstance(call, dict) else {"name": call}
    arguments = [entry[key] for key in ("command", "path", "pattern") if key in entry]
    arguments += mapping(entry.get("args")).values()
    return None if entry.keys() - _CALL_KEYS else searched_tool(str(entry.get("name", "")), arguments)


_GRADERS: dict[str, Callable[[CaseBuilder, Mapping[str, Any]], None]] = {
    "skill-invocation": _skill_invocation,
    "tool-calls": _tool_calls,
    "completed": lambda case, config: case.check("regex", r"\S", id="completed"),
    "diff-empty": lambda case, config: case.check("file_exists", "*", id="diff-empty", negate=True),
}
