"""Allow rules: `TOOL` or `TOOL(PATTERN)`, where `*` stands for any text."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from skillgrow.errors import InputError
from skillgrow.files.validation import suggest
from skillgrow.wording import phrase

_RULE = re.compile(r"([\w*-]+)(?:\((.+)\))?", re.DOTALL)
_OWN_TOOLS = ("write", "shell")
# Whatever lets one command line run a second command or write a file. A plain $NAME does not.
_COMPOUND = re.compile(r"[;&|<>`()\n\r]|\$(?![A-Za-z_])")


class AllowRules:
    def __init__(self, rules: Iterable[str]) -> None:
        self._rules = [_parse(rule.strip()) for rule in rules]

    def allow(self, tool: str, subject: str) -> bool:
        """`write` covers `edit`. A pattern with `*` never covers a compound command."""
        tool = "write" if tool == "edit" else tool
        plain = tool != "shell" or not _COMPOUND.search(subject)
        return any(
            pattern in {None, subject} or (plain and fnmatchcase(subject, _stars_only(pattern or "")))
            for name, pattern in self._rules
            if fnmatchcase(tool, name)
        )


def _parse(rule: str) -> tuple[str, str | None]:
    match = _RULE.fullmatch(rule)
    if not match:
        raise InputError(
            phrase('"{rule}" is not a valid allow rule.', rule=rule),
            hint=phrase("Write it like write(out/*) or shell(ls *)."),
        )
    name = match[1]
    if not (name.startswith("mcp__") or any(fnmatchcase(tool, name) for tool in _OWN_TOOLS)):
        raise InputError(
            phrase('the rule "{rule}" names no tool that needs approval.', rule=rule),
            hint=suggest(name, [*_OWN_TOOLS, "mcp__SERVER__TOOL"]),
        )
    return name, match[2]


def _stars_only(pattern: str) -> str:
    return re.sub(r"[\[?]", r"[\g<0>]", pattern)
