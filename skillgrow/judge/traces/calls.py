"""Reading a tool step: its command, the program that it ran, and the line that says what went wrong."""

import json
import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from itertools import dropwhile, groupby

from skillgrow.records import Step

_WRAPPER = re.compile(r"(?:\S*/)?(?:ba|z)?sh -l?c ")
_SCRIPTED = re.compile(r"""exec_command\(\{\s*"?cmd"?:\s*(?:("(?:[^"\\]|\\.)*")|'([^'\\]*)')""")
"""In its code mode, Codex wraps a command in JavaScript."""
_TOKEN = re.compile(r"""(?:[^\s"';]|"[^"]*"|'[^']*'|["'])+|;""")
_SKILL_FOLDER = re.compile(r"""(?<![^\s"'=])[^\s"'=]{0,300}skills/[\w.-]+(?=/)""")
_SETS_UP = ("mkdir", "export", "source", ".", "set")
_SEPARATORS = ("&&", "||", ";", "|")
_INTERPRETER = re.compile(r"python[\d.]*|node|bash|sh|uv|run|npx|ruby|sudo|env|timeout|\d+|-\w|\w+=.*")
_LOOKS_AROUND = re.compile(
    r"cd|ls|cat|head|tail|sed|nl|grep|rg|find|which|pwd|echo|wc|file|stat|diff|test|tree"
)
_TRACEBACK = re.compile(r"^Traceback \(most recent call last\):", re.M)
_EXIT = re.compile(
    r"^\W?(?:The )?(?:Command (?:exited|failed|completed|finished) with (?:exit )?code|Exit code:?) [1-9]"
    r"|^Script failed$|^<exited with exit code [1-9]",
    re.M | re.I,
)
_REPORTED = re.compile(r"(?:\w+ ?)?Error: ")
_EDITS = re.compile(r"write|edit|patch|replace|create|file_change", re.I)
_OWN_TOOL = re.compile(
    r"(?:multi|notebook)?(?:read|write|edit|view|create|replace)(?:_file|_many_files|_todos)?"  # Files.
    r"|apply_patch|file_change|str_replace\w*|glob|grep\w*|ls|list_dir\w*|search_file_content"
    r"|(?:get_|activate_)?skill|toolsearch|todo_?write|update_plan|task|agent",  # Planning and delegating.
    re.I,
)
_NOISE = re.compile(
    r"</?\w+>|\x1b\[[\d;]*\w|^(?:Exit [Cc]ode:? |<returncode>)-?\d+"  # Tags, colours and exit codes.
    r"|^Output: (?:\(empty\))?|^[\w ]+: \(none\)$|^Process Group PGID: \d+",  # Gemini CLI's labels.
    re.M,
)
_EXCEPTION = re.compile(r"[\w.]*(?:Error|Exception)\b")
_COMPLAINT = re.compile(r"error|fatal|fail|not found|no such|denied|cannot|can't|invalid|错误|失败", re.I)
_PARTICULAR = re.compile(r"""'[^']*'|"[^"]*"|[^\s'"]*(?:[/\d]|\w\.\w)[^\s'"]*""")


def command_of(step: Step) -> str:
    """The shell command of a call, or nothing when it is another kind of call."""
    if isinstance(step.arguments, str) and (scripted := _SCRIPTED.search(step.arguments)):
        with suppress(ValueError):
            return str(json.loads(scripted[1]) if scripted[1] else scripted[2]).strip()
    arguments = step.arguments if isinstance(step.arguments, dict) else {}
    command = arguments.get("command") or arguments.get("cmd") or arguments.get("keystrokes")
    if "path" in arguments or not isinstance(command, str | list):
        return ""
    command = command if isinstance(command, str) else shlex.join(map(str, command))
    if _WRAPPER.match(command):
        with suppress(ValueError, IndexError):
            command = shlex.split(command)[2]
    return command.strip()


def tokens_of(step: Step) -> list[str]:
    """The words of a command's first line, or a call's arguments as `name=value`."""
    if command := command_of(step):
        line = command.replace("\\\n", " ").partition("\n")[0][:2000]
        words = _TOKEN.findall(_SKILL_FOLDER.sub("<skill>", line))
        return [word for word in words if word != "2>&1"]
    arguments = step.arguments if isinstance(step.arguments, dict) else {"input": step.arguments}
    return [f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in sorted(arguments.items())]


def segments(tokens: Iterable[str]) -> list[list[str]]:
    """The simple commands of a line that do more than look around."""
    parts = [list(part) for is_gap, part in groupby(tokens, _SEPARATORS.__contains__) if not is_gap]
    return [part for part in parts if not _LOOKS_AROUND.fullmatch(part[0])]


def only_looks(step: Step) -> bool:
    tokens = tokens_of(step)
    if not command_of(step) or any(token.startswith(">") or token == "-i" for token in tokens):
        return False
    return not segments(tokens) or "--help" in tokens


def is_own_tool(step: Step) -> bool:
    """One that every coding agent has, and whose use no skill needs to explain."""
    return bool(_OWN_TOOL.fullmatch(step.tool or "")) and not command_of(step)


def changes_files(step: Step) -> bool:
    if not command_of(step):
        return bool(_EDITS.search(step.tool or ""))
    return any(token in (">", ">>", "-i", "tee") for token in tokens_of(step))


def program_of(step: Step) -> str:
    """The script or program that a command runs, or else the tool's name."""
    tokens = tokens_of(step) if command_of(step) else []
    if not tokens:
        return step.tool or ""
    acts = [part for part in segments(tokens) if part[0] not in _SETS_UP] or segments(tokens) or [tokens]
    names = [word.strip("\"'").rpartition("/")[2] for word in acts[0]]
    name = next(dropwhile(_INTERPRETER.fullmatch, names), "")
    is_inline = "-c" in names[: names.index(name)] if name else True
    return name if not is_inline and re.fullmatch(r"\w[\w.+-]*", name) else names[0]


def went_wrong(step: Step) -> bool:
    """Also a crash whose exit code a pipe hid, and not a search that merely found nothing."""
    if step.failed:
        return not (only_looks(step) and not _NOISE.sub("", step.text).strip())
    if not command_of(step):
        return bool(_REPORTED.match(step.text)) and not is_own_tool(step)
    return bool(_TRACEBACK.search(step.text) or _EXIT.search(step.text)) and not only_looks(step)


def complaint_of(step: Step) -> str:
    """The one line of a failed call's output that a person would quote."""
    lines = [line.strip() for line in _NOISE.sub("", step.text).splitlines() if line.strip()]
    raised = [line for line in lines if _EXCEPTION.match(line)]
    complaints = [line for line in lines if _COMPLAINT.search(line) and not _EXIT.match(line)]
    line = next(iter(raised[-1:] + complaints + lines[-1:]), "no message")
    if line.endswith(":"):
        line = " ".join(lines[lines.index(line) :][:2])
    return shorten(line, 160)


def signature_of(complaint: str) -> str:
    """A complaint without the paths, numbers and values that differ from one run to the next."""
    return _PARTICULAR.sub("…", complaint)[:80]


def describe(step: Step) -> str:
    """A step on one line, for evidence."""
    if step.kind != "tool":
        return shorten(step.text, 240)
    tokens = shorten(" ".join(tokens_of(step)), 140 if command_of(step) else 70)
    call = tokens if command_of(step) else f"{step.tool}({tokens})"
    return f"{call} → {complaint_of(step)}" if went_wrong(step) else call


def shorten(text: str, size: int) -> str:
    text = " ".join(text[: size * 4].split())
    return text if len(text) <= size else text[: size - 1] + "…"
