"""skill-up: an eval.yaml that names case files, each with `input.prompt`, `expect` and a `judge`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from skillgrow.cases.dialects.actions import add_tool
from skillgrow.cases.dialects.assertions import add_assertion, any_of
from skillgrow.cases.dialects.builder import CaseBuilder, first, keyword, listed, mapping
from skillgrow.cases.reading import CaseFile
from skillgrow.wording import phrase

_EXPECTED = {
    "must_contain": "contains",
    "must_not_contain": "not_contains",
    "files_exist": "file_exists",
    "files_not_exist": "file_not_exists",
}
_TEXT_RULES = ("output_contains", "output_matches")


def recognises(path: Path, data: Any) -> bool:
    return "files" in mapping(mapping(data).get("cases")) or _is_case(data)


def _is_case(data: Any) -> bool:
    entry = mapping(data)
    asks = mapping(entry.get("input")).keys() & {"prompt", "turns"}
    return bool(asks and entry.keys() & {"expect", "judge", "judges"})


def read(file: CaseFile, data: Any) -> Iterator[CaseBuilder]:
    if _is_case(data):
        yield _case(file, {}, data, file.path)
        return
    for name in map(str, listed(data["cases"]["files"])):
        if path := CaseBuilder(file, name).locate(name):
            yield _case(file, data, mapping(file.read_part(path)), path)
        else:
            file.warn(phrase('no file matches "{pattern}".', pattern=name))


def _case(file: CaseFile, suite: Mapping[str, Any], entry: Mapping[str, Any], path: Path) -> CaseBuilder:
    case = CaseBuilder(file, str(entry.get("id") or path.stem), path.name)
    given, context = mapping(entry.get("input")), mapping(entry.get("context"))
    case.input = given.get("prompt")
    if given.get("turns") or entry.get("user_simulator"):
        case.cannot_run(phrase("it has several turns"))
    if context.get("git") or mapping(suite.get("environment")).get("setup_steps"):
        case.cannot_run(phrase("it needs setup commands, which are not run"))
    if context.get("repo_fixture"):
        case.add_file({"source": context["repo_fixture"], "path": "."})
    for name, content in mapping(context.get("files")).items():
        case.add_file({"path": name, "content": content})
    defaults = mapping(mapping(suite.get("cases")).get("defaults"))
    for owner in (defaults, entry):
        _expect(case, mapping(owner.get("expect")))
    for judge in listed(first(entry, ("judge", "judges")) or first(suite, ("judge", "judges"))):
        _judge(case, mapping(judge))
    return case


def _expect(case: CaseBuilder, expect: Mapping[str, Any]) -> None:
    """These are gates: a case that fails one is not judged."""
    for key, value in expect.items():
        if key in _EXPECTED:
            for item in listed(value):
                add_assertion(case, {"type": _EXPECTED[key], "value": item, "required": True})
        elif key == "file_contains":
            for item in map(mapping, listed(value)):
                wanted = {"path": item.get("path"), "value": item.get("content"), "required": True}
                add_assertion(case, {"type": key} | wanted)
        elif not _is_clean_exit(key, value):
            case.cannot_check(key)


def _is_clean_exit(key: str, value: Any) -> bool:
    """An execution that ends otherwise fails anyway."""
    return key == "exit_code" and str(value) == "0"


def _judge(case: CaseBuilder, judge: Mapping[str, Any]) -> None:
    kind = keyword(judge.get("type"))
    if kind == "agent_judge":
        for criterion in listed(judge.get("criteria")):
            add_assertion(case, criterion)
    elif kind == "rule_based":
        for key in ("success", "failure"):
            for rule in listed(judge.get(key)):
                for name, value in mapping(rule).items():
                    _rule(case, name, value, forbidden=key == "failure")
    else:
        case.cannot_check(kind or "judge", judge.get("id"))


def _rule(case: CaseBuilder, name: str, value: Any, *, forbidden: bool) -> None:
    parts = mapping(value)
    # A failure rule with `all`, or with several parts, forbids only their combination.
    if name in _TEXT_RULES and not (forbidden and parts.keys() != {"any"}):
        for part, items in parts.items():
            texts = [str(item) for item in listed(items)]
            patterns = texts if name == "output_matches" else [any_of([text]) for text in texts]
            if part == "any":
                patterns = ["|".join(f"(?:{pattern})" for pattern in patterns)]
            for pattern in patterns:
                case.check("regex", pattern, negate=forbidden or part == "not", required=forbidden)
    elif name == "tool_called" and not parts.get("args"):
        add_tool(case, value, negate=forbidden)
    elif forbidden or not _is_clean_exit(name, value):
        case.cannot_check(name)
