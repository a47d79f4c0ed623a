"""promptfoo's prompts: templates over a test's variables, from which the skill's own text is left out."""

import json
import re
from collections.abc import Mapping
from typing import Any

from skillgrow.cases.dialects.builder import CaseBuilder, first, listed, mapping
from skillgrow.files.documents import with_values
from skillgrow.files.text import read_text
from skillgrow.wording import phrase

FILE = "file://"

_PLACEHOLDER = re.compile(r"\{\{-?\s*([\w.]+)\s*(?:\|\s*(?:trim|safe|dump)\s*)*-?\}\}")
_LOGIC = re.compile(r"\{%|\{\{")
_PROGRAM = re.compile(r"\.(?:py|[cm]?js|ts)(?::[\w.]+)?$")
_ABOUT_THE_SKILL = re.compile(r"(?i)skill|system")
_TASKS = ("prompt", "task", "query", "question", "input", "message", "request", "user_input", "user_prompt")


def variables(case: CaseBuilder, given: Mapping[str, Any]) -> dict[str, Any]:
    """With each `file://` read. The runner loads the version under test, so SKILL.md itself becomes empty."""
    found = {}
    for name, value in given.items():
        if isinstance(value, str) and value.endswith("SKILL.md"):
            value = ""
        elif isinstance(value, str) and value.startswith(FILE):
            value = _file_variable(case, name, value.removeprefix(FILE))
        found[name] = str(value) if isinstance(value, str) else with_values(value)
    return found


def _file_variable(case: CaseBuilder, name: str, reference: str) -> str:
    if _ABOUT_THE_SKILL.search(name):
        return ""
    path = case.required(reference)
    if path and path.suffix.lower() in (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"):
        case.files.append(path)
        return path.name
    if path and _PROGRAM.search(reference):
        case.cannot_run(phrase('its variable "{name}" is computed by a program', name=name))
    return read_text(path) if path else ""


def rendered(template: str, values: Mapping[str, Any]) -> str:
    def fill(match: re.Match[str]) -> str:
        value: Any = values
        for key in match[1].split("."):
            value = mapping(value).get(key, "")
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    return _PLACEHOLDER.sub(fill, template)


def has_logic(template: str) -> bool:
    """Whether it holds more than plain placeholders. Loops and filters are code, and are not run."""
    return bool(_LOGIC.search(_PLACEHOLDER.sub("", template)))


def names_in(template: str) -> set[str]:
    return {name.partition(".")[0] for name in _PLACEHOLDER.findall(template)}


def task(case: CaseBuilder, prompts: Any, values: Mapping[str, Any], answers: set[str]) -> str | None:
    """The first prompt that takes the test's variables, filled in; or else the variables themselves."""
    templates = [_template(case, prompt) for prompt in listed(prompts)]
    filled = {name: value for name, value in values.items() if value != ""}
    for template in templates:
        if not has_logic(template) and names_in(template) & filled.keys():
            return rendered(template, values).strip()
    if (named := first(filled, _TASKS)) is not None:
        return str(named)
    shown = {
        name: v
        for name, v in filled.items()
        if name not in answers and not name.startswith(("expected", "_"))
    }
    shown = {name: value for name, value in shown.items() if not _ABOUT_THE_SKILL.search(name)} or shown
    if len(shown) == 1:
        return str(next(iter(shown.values())))
    lines = [rendered(f"{name}: {{{{value}}}}", {"value": value}) for name, value in shown.items()]
    return "\n".join(lines) or next(filter(None, templates), None)


def _template(case: CaseBuilder, prompt: Any) -> str:
    """What the user says. It is empty for a prompt that is the skill itself, or that a program makes."""
    text = str(first(prompt, ("raw", "id")) or "") if isinstance(prompt, dict) else str(prompt)
    if text.endswith("SKILL.md") or _PROGRAM.search(text):
        return ""
    path = case.locate(text.removeprefix(FILE)) if text else None
    if path is None or not path.is_file():
        return "" if text.startswith(FILE) else _user_messages(text)
    if path.suffix.lower() in (".yaml", ".yml"):
        return _user_messages(json.dumps(case.file.read_part(path)))
    case.file.parts.append(path)
    return _user_messages(read_text(path))


def _user_messages(text: str) -> str:
    """A chat prompt is a JSON list of messages, in which a placeholder may stand without quotes."""
    quoted = re.sub(r':\s*(\{\{[^{}"]*\}\})(?=\s*[,}]\s*["\],{])', r': "\1"', text)
    for candidate in (text, quoted):
        try:
            messages = [mapping(message) for message in listed(json.loads(candidate))]
        except (ValueError, RecursionError):
            continue
        if any("role" in message for message in messages):
            return "\n\n".join(str(m.get("content", "")) for m in messages if m.get("role") == "user")
    return text
