"""Waza: an eval.yaml that names task files, with graders for the whole suite and for each task."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from glob import glob
from pathlib import Path
from typing import Any

from skillgrow.cases.dialects.actions import add_code, add_shell, add_tool, searched_tool
from skillgrow.cases.dialects.assertions import add_assertion
from skillgrow.cases.dialects.builder import CaseBuilder, first, keyword, listed, mapping, truth
from skillgrow.cases.reading import CaseFile
from skillgrow.errors import InputError
from skillgrow.files.text import read_text
from skillgrow.wording import phrase

_TEXT_RULES = {  # The type of assertion, and whether case is ignored.
    "contains": ("contains", True),
    "not_contains": ("not_contains", True),
    "contains_cs": ("contains", False),
    "not_contains_cs": ("not_contains", False),
    "must_contain": ("contains", True),
    "must_not_contain": ("not_contains", True),
    "output_contains": ("contains", True),
    "output_not_contains": ("not_contains", True),
    "output_excludes": ("not_contains", True),
    "output_contains_any": ("contains_any", True),
    "regex_match": ("regex", False),
    "regex_not_match": ("not_regex", False),
    "must_match": ("regex", False),
    "must_not_match": ("not_regex", False),
    "must_exist": ("file_exists", False),
    "must_not_exist": ("file_not_exists", False),
}
_UNKNOWN_VARIABLES = re.compile(
    r"(?<![\w'\".])(duration_ms|outcome|tool_events|command_invocations)\b(?!['\"])"
)
_ARGUMENT_PATTERNS = ("command_pattern", "path_pattern", "skill_pattern")
_NOT_CHECKS = {"type", "name", "weight", "config", "description", "path", "should_trigger"}
_NOT_CHECKS |= {"outcomes", "graders"}  # Both are read elsewhere.


def recognises(path: Path, data: Any) -> bool:
    suite = mapping(data)
    if "tasks" in suite or "tasks_from" in suite:
        named = all(
            isinstance(task, str) or _is_task(task) or "include" in mapping(task) for task in _tasks(suite)
        )
        return named and bool(suite.keys() & {"skill", "graders", "metrics", "config"})
    return _is_task(data)


def _tasks(suite: Mapping[str, Any]) -> list[Any]:
    return listed(suite.get("tasks"))


def _is_task(data: Any) -> bool:
    return bool(mapping(mapping(data).get("inputs")).keys() & {"prompt", "prompt_file"})


def read(file: CaseFile, data: Any) -> Iterator[CaseBuilder]:
    if _is_task(data):
        yield _case(file, {}, data, file.path)
        return
    if "tasks_from" in data:
        file.warn(phrase('the tasks under "tasks_from" are not read.'))
    folder, seen = file.path.parent, set()
    for item in _tasks(data):
        if _is_task(item):
            yield _case(file, data, item, file.path)
            continue
        pattern = str(mapping(item).get("include", item))
        names = sorted(glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207 (it may be absolute)
        if not names:
            file.warn(phrase('no file matches "{pattern}".', pattern=pattern))
        for path in (folder / name for name in names if name not in seen):
            for task in listed(file.read_part(path)):
                if truth(mapping(task).get("enabled")) is False:
                    file.passed_over.append(phrase("{file}, which is disabled", file=path.name))
                else:
                    yield _case(file, data, mapping(task), path)
        seen.update(names)


def _case(file: CaseFile, suite: Mapping[str, Any], task: Mapping[str, Any], path: Path) -> CaseBuilder:
    case = CaseBuilder(file, str(first(task, ("id", "name")) or path.stem), path.name)
    inputs, expected = mapping(task.get("inputs")), mapping(task.get("expected"))
    case.input, case.tags = inputs.get("prompt"), [str(tag) for tag in listed(task.get("tags"))]
    case.critical = bool(truth(task.get("golden")))
    if inputs.get("prompt_file") and (prompt := case.required(str(inputs["prompt_file"]), [path.parent])):
        case.input = read_text(prompt)
    if first(inputs, ("follow_up_prompts", "responder")):
        case.cannot_run(phrase("it has several turns"))
    context = case.locate(str(task.get("context_dir") or "fixtures"))
    for item in listed(inputs.get("files")):
        case.add_file(item, [context] if context else [])
    if fixture := mapping(inputs.get("context")).get("fixture"):
        case.add_file({"source": fixture, "path": "."})
    case.should_trigger = truth(expected.get("should_trigger"))
    _rules(case, expected, {})
    for outcome in listed(expected.get("outcomes")):
        # A task that does not complete fails whatever its checks are.
        if (kind := mapping(outcome).get("type", outcome)) != "task_completed":
            case.cannot_check("outcome", kind)
    for owner in (suite, task, expected):
        for grader in listed(owner.get("graders")):
            _grader(case, mapping(grader), str(suite.get("skill")))
    return case


def _grader(case: CaseBuilder, grader: Mapping[str, Any], skill: str) -> None:
    """A grader's weight is shared among the checks that it makes."""
    config = {**grader, **mapping(grader.get("config"))}
    kind = keyword(grader.get("type")) or ("code" if "assertions" in config else "prompt")
    name = str(grader.get("name") or kind)
    checks, unsupported = len(case.checks), len(case.unsupported)
    if kind == "trigger" and config.get("mode") in ("positive", "negative"):
        case.should_trigger = config["mode"] == "positive"
    elif kind == "skill_invocation" and listed(config.get("required_skills")) == [skill]:
        case.should_trigger = True
    elif kind == "skill_invocation" and listed(config.get("forbidden_skills")) == [skill]:
        case.should_trigger = False
    else:
        if reader := _GRADERS.get(kind):
            reader(case, config, {"id": name})
        if (len(case.checks), len(case.unsupported)) == (checks, unsupported):
            case.cannot_check(kind, grader.get("name"))
    if made := case.checks[checks:]:
        del case.checks[checks:]
        share = _weight(grader.get("weight")) / len(made)
        case.checks += [check.model_copy(update={"weight": share}) for check in made]


def _weight(value: Any) -> float:
    try:
        return float(value) if float(value) > 0 else 1
    except (TypeError, ValueError):
        return 1


def _rules(case: CaseBuilder, rules: Mapping[str, Any], options: dict[str, Any]) -> None:
    """The keys that `expected` and the text, file, behavior and tool graders share."""
    for key, value in rules.items():
        if key in _NOT_CHECKS or not listed(value):
            continue
        if key in _TEXT_RULES:
            _text_rule(case, key, listed(value), rules.get("path"), options)
        elif key in ("behavior", "tool_calls"):
            _rules(case, mapping(value), options)
        elif key == "content_patterns":
            for patterns in listed(value):
                _rules(case, mapping(patterns), options)
        elif key in ("max_tool_calls", "max_calls"):
            case.check("max_tool_calls", value, **options)
        elif key in (
            "required_tools",
            "expect_tools",
            "required",
            "forbidden_tools",
            "reject_tools",
            "forbidden",
        ):
            for tool in listed(value):
                _tool(case, key, tool, options | {"negate": key.startswith(("forbidden", "reject"))})
        else:
            case.cannot_check(key, options.get("id"))


def _tool(case: CaseBuilder, key: str, tool: Any, options: dict[str, Any]) -> None:
    """In a `{tool: PATTERN}` the pattern may match anywhere, so it finds a name after its server's."""
    if "tool" in mapping(tool):
        patterns = [tool[name] for name in _ARGUMENT_PATTERNS if tool.get(name)]
        tool = searched_tool(str(tool["tool"]), [*patterns, *mapping(tool.get("args")).values()])
    if tool is None:
        case.cannot_check(key, options.get("id"))
    else:
        add_tool(case, tool, **options)


def _text_rule(case: CaseBuilder, key: str, values: list[Any], path: Any, options: dict[str, Any]) -> None:
    kind, ignore_case = _TEXT_RULES[key]
    for value in [values] if kind == "contains_any" else values:
        # Authors also put patterns where text is expected, and this prefix shows it.
        meant = kind.replace("contains", "regex") if str(value).startswith("(?i)") else kind
        add_assertion(case, {"type": meant, "value": value, "path": path, **options}, ignore_case=ignore_case)


def _code(case: CaseBuilder, config: Mapping[str, Any], options: dict[str, Any]) -> None:
    for source in map(str, listed(config.get("assertions"))):
        if _UNKNOWN_VARIABLES.search(source):
            case.cannot_check("code", source)
        else:
            add_code(case, {"language": config.get("language", "python"), "source": source}, **options)


def _prompt(case: CaseBuilder, config: Mapping[str, Any], options: dict[str, Any]) -> None:
    if rubric := first(config, ("prompt", "rubric")):
        path = case.locate(str(rubric))
        try:
            case.check("rubric", read_text(path) if path else rubric, **options)
        except InputError as error:
            case.cannot_check("prompt", error.message.splitlines()[0])


def _json_schema(case: CaseBuilder, config: Mapping[str, Any], options: dict[str, Any]) -> None:
    path = case.locate(str(config["schema_file"])) if config.get("schema_file") else None
    if (schema := case.file.read_part(path) if path else config.get("schema")) is not None:
        case.check("json_schema", schema, **options)


def _diff(case: CaseBuilder, config: Mapping[str, Any], options: dict[str, Any]) -> None:
    """A file equals its snapshot, has each fragment, and lacks those that start with a minus."""
    context = case.locate(str(config.get("context_dir") or "fixtures"))
    for wanted in map(mapping, listed(config.get("expected_files"))):
        target = options | {"file": wanted.get("path"), "whole_folder": True}
        for fragment in map(str, listed(wanted.get("contains"))):
            text = fragment[1:].strip() if fragment.startswith(("+", "-")) else fragment
            case.check("contains", text, negate=fragment.startswith("-"), **target)
        if name := wanted.get("snapshot"):
            _snapshot(case, case.locate(str(name), [context] if context else []), target)


def _snapshot(case: CaseBuilder, path: Path | None, options: dict[str, Any]) -> None:
    if path is None:
        case.cannot_check("snapshot", options["file"])
        return
    try:
        case.check("equals", read_text(path), **options)
        case.file.parts.append(path)
    except InputError as error:
        case.cannot_check("snapshot", error.message.splitlines()[0])


def _action_sequence(case: CaseBuilder, config: Mapping[str, Any], options: dict[str, Any]) -> None:
    """Only where neither the order nor the number of the calls matters."""
    actions = [str(action) for action in listed(config.get("expected_actions"))]
    mode = config.get("matching_mode")
    unordered = mode == "any_order_match" or (mode == "in_order_match" and len(actions) == 1)
    if unordered and len(set(actions)) == len(actions):
        for action in actions:
            add_tool(case, action, **options)


def _program(case: CaseBuilder, config: Mapping[str, Any], options: dict[str, Any]) -> None:
    """Waza starts a program in the suite's folder, so the scripts that it names are found there."""
    words = [str(word) for word in (*listed(config.get("command")), *listed(config.get("args")))]
    scripts = {word: path for word in words if (path := case.locate(word)) and path.is_file()}
    case.file.parts += scripts.values()
    if words:
        run = shlex.join(str(scripts.get(word, word)) for word in words)
        shell = {
            "run": f'WAZA_WORKSPACE_DIR="{{folder}}" {run}',
            "readable": [str(p) for p in scripts.values()],
        }
        add_shell(case, shell, **options)


_GRADERS: dict[str, Callable[[CaseBuilder, Mapping[str, Any], dict[str, Any]], None]] = {
    **dict.fromkeys(
        ("text", "regex", "keyword", "file", "behavior", "tool_calls", "tool_constraint"), _rules
    ),
    "code": _code,
    "prompt": _prompt,
    "llm": _prompt,
    "json_schema": _json_schema,
    "program": _program,
    "diff": _diff,
    "action_sequence": _action_sequence,
}
