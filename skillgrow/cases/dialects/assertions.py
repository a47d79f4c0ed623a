"""Assertions, plain or typed. The dialects spell the same few types in many ways."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from skillgrow.cases.dialects.actions import add_shell, add_tool
from skillgrow.cases.dialects.builder import CaseBuilder, first, keyword, listed, truth
from skillgrow.cases.dialects.names import is_named, skill_names

_SENTENCES = ("text", "description", "assertion", "criterion", "criteria", "rubric", "check", "expectation")
_VALUES = (
    "value",
    "values",
    "phrase",
    "phrases",
    "contains",
    "substring",
    "needle",
    "keywords",
    "expected",
    "target",
)
_PATTERNS = ("pattern", "patterns", "regex")
_PATHS = ("path", "file", "glob", "filename", "file_path")
_COMMANDS = ("command", "cmd", "command_to_run", "run")
_REMARKS = {"id", "name", "type", "kind", "weight", "trap", "category", "critical", "required", "severity"}
_REMARKS |= {"note", "notes", "reason", "rationale", "priority", "passed", "evidence", "label", "tags"}
_UNDERSTOOD = {*_SENTENCES, *_VALUES, *_PATTERNS, *_PATHS, *_REMARKS, "config", "flags", "negate"}
_UNDERSTOOD |= {"case_sensitive", "ignore_case", "case_insensitive", "message", "comment", "why", "scope"}

_NEGATIONS = {"not", "no", "absent", "excludes"}
_FILLERS = {"output", "response", "text", "string", "must", "should", "does", "phrase", "keyword", "check"}
"""Words in a type's name that add nothing: `output_not_contains` is `contains`, negated."""

LIKE_A_SENTENCE = re.compile(r"[A-Z][a-z]*,? \S|(?:\S+\s+){5}|.*[\u3040-\u9fff]{6}")
"""An assertion's `text` describes it, or else is what to look for."""


@dataclass(frozen=True)
class _Assertion:
    case: CaseBuilder
    entry: Mapping[str, Any]
    options: dict[str, Any] = field(default_factory=dict)

    def add(self, kind: str, value: Any, **more: Any) -> None:
        self.case.check(kind, value, **self.options | more)

    def texts(self, keys: tuple[str, ...]) -> list[str]:
        found = first(self.entry, keys)
        if found == self.entry.get("target") and found in ("output", "response"):
            found = None  # It says where to look, not what for.
        if found is None and len(others := self.entry.keys() - _UNDERSTOOD) == 1:
            found = self.entry[others.pop()]  # Under a name of the author's own, such as `terms`.
        text = str(self.entry.get("text", ""))
        if found is None and not LIKE_A_SENTENCE.match(text):
            found = text
        return [str(item) for item in listed(found) if not isinstance(item, dict | list | bool)]

    def target(self) -> dict[str, Any]:
        path = first(self.entry, _PATHS)
        return {"file": str(path), "whole_folder": True} if path else {}


def add_assertion(case: CaseBuilder, item: Any, **options: Any) -> None:
    """`options` are the dialect's defaults, such as `ignore_case`."""
    if not isinstance(item, dict):
        for sentence in listed(item):
            case.check("rubric", str(sentence), negate=options.get("negate"), weight=options.get("weight"))
        return
    kind = keyword(first(item, ("type", "kind")))
    if not kind and len(item) == 1 and not re.fullmatch(r"[a-z_-]+", next(iter(item))):
        # YAML takes a sentence with a colon in it for a mapping.
        add_assertion(case, "{}: {}".format(*next(iter(item.items()))), **options)
        return
    if not kind:
        kind, item = _implied_type(item)
    name, negated = _canonical(kind)
    assertion = _Assertion(case, item, options | _options(item, negated != bool(options.get("negate"))))
    reader = _READERS.get(name)
    if reader and reader(assertion):
        return
    sentence = first(item, (*_SENTENCES, "name"))
    operands = item.keys() - _REMARKS - set(_SENTENCES)
    if isinstance(sentence, str) and (not kind or not operands):
        # The sentence says what must hold, so the type's own negation is already in it.
        assertion.add("rubric", sentence, negate=options.get("negate", False), ignore_case=None)
    elif demand := _demand(kind, item):
        assertion.add("rubric", demand, negate=options.get("negate", False), ignore_case=None)
    else:
        case.cannot_check(kind or ", ".join(item), first(item, ("id", "name", *_SENTENCES)))


def _demand(kind: str, item: Mapping[str, Any]) -> str | None:
    """A type that is itself a sentence, such as `must_ask_before_deleting`, with what it is about."""
    words, value = kind.split("_"), item.get("value", True)
    if words[0] not in ("must", "should") or len(words) < 3 or item.keys() - _REMARKS - {"value"}:
        return None
    if truth(value) is False or isinstance(value, dict | list) or is_type(kind):
        return None
    sentence = " ".join(words).capitalize()
    return sentence if truth(value) else f"{sentence}: {value}"


def _implied_type(item: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """With no type, `{pattern: x}` or `{not_contains: x}` still says what it is."""
    if is_type(str(item.get("check"))):
        return str(item["check"]), {key: value for key, value in item.items() if key != "check"}
    for key in item:
        if key not in _SENTENCES and is_type(key) and isinstance(item[key], str | list):
            return key, item | {"value": item[key]}
    return "", item


def is_type(name: str) -> bool:
    return _canonical(name)[0] in _READERS


def _canonical(kind: str) -> tuple[str, bool]:
    words = [word for word in re.split(r"[\s_-]+", kind.lower()) if word not in _FILLERS]
    name = "_".join(word for word in words if word not in _NEGATIONS)
    negated = any(word in _NEGATIONS for word in words)
    return name or ("contains" if negated or kind in ("keyword", "phrase", "string") else ""), negated


def _options(item: Mapping[str, Any], negated: bool) -> dict[str, Any]:
    name = first(item, ("id", "name"))
    options = {
        "id": None if name is None else str(name),
        "negate": negated or bool(truth(item.get("negate"))),
    }
    if "weight" in item:
        options["weight"] = item["weight"]
    if truth(first(item, ("required", "critical"))):
        options["required"] = True
    if (sensitive := truth(item.get("case_sensitive"))) is not None:
        options["ignore_case"] = not sensitive
    if truth(first(item, ("ignore_case", "case_insensitive"))) or "i" in str(item.get("flags", "")).lower():
        options["ignore_case"] = True
    return options


def _contains(assertion: _Assertion) -> bool:
    if first(assertion.entry, _VALUES) is None and first(assertion.entry, _PATTERNS):
        return _regex(assertion)
    texts = assertion.texts(_VALUES)
    for text in texts:
        assertion.add("contains", text, **assertion.target())
    return bool(texts)


def _contains_any(assertion: _Assertion) -> bool:
    if texts := assertion.texts(_VALUES):
        assertion.add("regex", any_of(texts), **assertion.target())
    return bool(texts)


def any_of(texts: list[str]) -> str:
    import regex

    return "|".join(regex.escape(text, literal_spaces=True) for text in texts)


def _regex(assertion: _Assertion) -> bool:
    patterns = assertion.texts((*_PATTERNS, *_VALUES))
    flags = "".join(flag for flag in "ms" if flag in str(assertion.entry.get("flags", "")))
    for pattern in patterns:
        assertion.add("regex", f"(?{flags}){pattern}" if flags else pattern, **assertion.target())
    return bool(patterns)


def _starts_with(assertion: _Assertion) -> bool:
    if texts := assertion.texts(_VALUES):
        assertion.add("regex", rf"\A\s*(?:{any_of(texts)})")
    return bool(texts)


def _equals(assertion: _Assertion) -> bool:
    if (value := first(assertion.entry, ("value", "expected"))) is not None:
        assertion.add("equals", value, **assertion.target())
    return value is not None


def _file_exists(assertion: _Assertion) -> bool:
    paths = assertion.texts((*_PATHS, "paths", *_VALUES, "pattern"))
    for path in paths:
        # An output does not record which inputs were deleted, so "absent" means "not written".
        assertion.add("file_exists", path, whole_folder=not assertion.options["negate"], ignore_case=None)
    return bool(paths)


def _in_file(reader: Callable[[_Assertion], bool]) -> Callable[[_Assertion], bool]:
    """With no path, any file that the execution wrote will do."""

    def read(assertion: _Assertion) -> bool:
        return reader(_Assertion(assertion.case, assertion.entry, assertion.options | {"file": "*"}))

    return read


def _is_json(assertion: _Assertion) -> bool:
    schema = first(assertion.entry, ("schema", "value")) or {}
    if isinstance(schema, dict):
        assertion.add("json_schema", schema, **assertion.target())
    return isinstance(schema, dict)


def _answers(assertion: _Assertion) -> bool:
    assertion.add("regex", r"\S")
    return True


def _command(assertion: _Assertion) -> bool:
    entry = assertion.entry
    command = first(entry, (*_COMMANDS, "value"))
    if not isinstance(command, str):
        return False
    shell: dict[str, Any] = {"run": f"{command} {entry.get('command_arguments') or ''}".strip()}
    for stream, name in (("stdout", "std_output"), ("stderr", "std_error")):
        texts = first(entry, (f"expected_{name}_contains", f"{stream}_contains", f"expect_{stream}_contains"))
        patterns = listed(first(entry, (f"expected_{name}_matches", f"{stream}_matches")))
        if wanted := [*(any_of([str(text)]) for text in listed(texts)), *map(str, patterns)]:
            shell[stream] = (
                [f"(?i){each}" for each in wanted] if assertion.options.get("ignore_case") else wanted
            )
    code = first(entry, ("expect_exit_code", "expected_exit_code", "exit_code"))
    if code is not None or len(shell) > 1:
        shell["exit_code"] = code
    add_shell(assertion.case, shell, **assertion.options)
    return True


def _tool(assertion: _Assertion) -> bool:
    tools = assertion.texts(("tool", "tools", *_VALUES))
    for tool in tools:
        add_tool(assertion.case, tool, **assertion.options)
    return bool(tools)


def _skill(assertion: _Assertion) -> bool:
    """Only this skill's loading is observed, so a demand for another skill means "not this one"."""
    case, skill = assertion.case, assertion.case.file.skill
    stated = first(assertion.entry, ("skill", *_VALUES))
    wanted = listed(stated) if truth(stated) is None else []
    is_ours = skill is None or not wanted or is_named(wanted, skill_names(skill))
    negated = assertion.options["negate"] != (truth(stated) is False)
    if negated and not is_ours:
        return False
    case.should_trigger = is_ours and not negated
    return True


def _rubric(assertion: _Assertion) -> bool:
    sentences = listed(first(assertion.entry, ("value", "prompt", *_SENTENCES)))
    for sentence in sentences:
        assertion.add("rubric", str(sentence), ignore_case=None)
    return bool(sentences)


_SPELLINGS: list[tuple[Callable[[_Assertion], bool], str]] = [
    (_contains, "contains contain includes include contains_all substring keywords"),
    (_contains_any, "contains_any contain_any includes_any any_of"),
    (_regex, "regex matches match pattern contains_pattern regex_match matches_regex matches_pattern"),
    (_starts_with, "starts_with"),
    (_equals, "equals exact exact_match"),
    (_file_exists, "file_exists file_exist file_created"),
    (_in_file(_contains), "file_contains file_contain"),
    (_in_file(_regex), "file_matches file_match file_regex"),
    (_is_json, "is_json valid_json json_valid json_schema"),
    (_answers, "exit_success"),
    (_command, "command shell run_command run_command_and_assert command_succeeds"),
    (_tool, "tool_called tool_used"),
    (_skill, "route_to_skill skill_invoked skill_triggered skill_used skill_activated"),
    (_rubric, "semantic llm llm_judge llm_rubric rubric judge g_eval model_graded_closedqa"),
]
_READERS = {name: reader for reader, names in _SPELLINGS for name in names.split()}
