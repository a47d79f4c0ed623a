"""The checks that run something, or that look at what the agent ran."""

import re
import shutil
from typing import Any

from skillgrow.cases.dialects.builder import CaseBuilder, first
from skillgrow.wording import phrase

_TOOLS = (
    "bash|shell|run|powershell|exec_command|run_shell_command|run_command",
    "view|read|read_file",
    "create|create_file|write|write_file|edit|edit_file|apply_patch",
)
"""Each agent has its own name for these tools."""
_ANCHORS = re.compile(r"^(?:\(\?i\))?\^?|(?<!\\)\$$")


def add_shell(case: CaseBuilder, shell: dict[str, Any], **options: Any) -> None:
    """The command runs in a copy of the execution's folder, which is what a suite's placeholders name."""
    run = re.sub(r"\{\{\s*(?:outputs?_dir|workspace|workdir)\s*\}\}", "{folder}", shell["run"])
    if unknown := re.search(r"\{\{\s*\w+\s*\}\}", run):
        case.cannot_check("command", phrase("{placeholder} has no value", placeholder=unknown[0]))
        return
    case.check("shell", shell | {"run": run}, **options | {"ignore_case": None})


def add_code(case: CaseBuilder, code: dict[str, Any], **options: Any) -> None:
    if code["language"] == "javascript" and not shutil.which("node"):
        case.cannot_check("javascript", phrase("Node.js is not installed"))
    else:
        case.check("code", code, **options)


def add_tool(case: CaseBuilder, tool: Any, **options: Any) -> None:
    """A tool that must be called: its name, a pattern of names, or `{tool, command_pattern}`."""
    entry = tool if isinstance(tool, dict) else {"tool": tool}
    name = str(first(entry, ("tool", "name")) or "")
    choices = {choice.strip("()") for choice in name.lower().split("|")}
    names = "|".join([name or r"\S+", *(group for group in _TOOLS if choices & set(group.split("|")))])
    arguments = first(entry, ("command_pattern", "path_pattern", "pattern"))
    pattern = rf"^(?:{names}) " + (f".*(?:{str(arguments).removeprefix('^')})" if arguments else "")
    case.check("tool_called", pattern, **options | {"ignore_case": True})


def searched_tool(name: str, arguments: list[Any]) -> dict[str, Any] | None:
    """For `add_tool`, from patterns that may match anywhere. None if it asks for several arguments."""
    if len(arguments) > 1 or any(isinstance(argument, dict | list) for argument in arguments):
        return None
    bare = _ANCHORS.sub("", name).replace(".*", r"\S*")
    return {
        "tool": bare if "^" in name else rf"{bare}|\S*(?:{bare})\S*",
        "pattern": _ANCHORS.sub("", str(arguments[0])) if arguments else None,
    }
