"""Whether a skill can be followed without a shell."""

import re

from skillgrow.runners.agent.shelf import Installed

_SCRIPT_ENDINGS = (".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".ps1")
# An order to the agent, as in "1. Run `git log`", and not "tell the user to run `npm install`".
_CLAUSE_START = r"(?:^|[-*.:,。，：]|\b(?:then|first|always)|先|然后)[ \t]*"
_ORDER_TO_RUN = re.compile(rf"(?im){_CLAUSE_START}(?:run|execute|运行|执行):?[ \t]*`([^`\n]+)`")
_COMMAND_START = r"(?:\b(?:python3?|node|bash|sh|run) +|(?<![(.])\./)"


def command_needed(installed: Installed) -> str | None:
    """A script or command that the skill has its agent run, if there is one."""
    body = installed.skill.body
    for name in installed.files:
        is_script = name.startswith("scripts/") or name.endswith(_SCRIPT_ENDINGS)
        if is_script and _is_run(name, body):
            return name
    order = _ORDER_TO_RUN.search(body)
    return order[1] if order else None


def _is_run(name: str, body: str) -> bool:
    """A file in scripts/ is there to be run. Code elsewhere may be an example to read."""
    file = re.escape(name.rpartition("/")[2])
    if name.startswith("scripts/"):
        return bool(re.search(rf"(?<![\w.-]){file}\b", body))
    return bool(re.search(rf"(?i){_COMMAND_START}\S*{file}\b", body))
