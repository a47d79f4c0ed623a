"""The `shell` and `code` checks. They come from suites, often other people's, so they run in isolation."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError, InputError
from skillgrow.files.hashing import digest, file_digest
from skillgrow.files.patterns import search_pattern
from skillgrow.measure.user_checks import folder_after, how_it_ended
from skillgrow.protocols import Sandbox
from skillgrow.records import Case, Command, Expectation, Output
from skillgrow.records.case import CodeCheck, ShellCheck
from skillgrow.runners.folder import scratch_folder
from skillgrow.sandboxes import open_sandbox
from skillgrow.wording import joined, phrase

TYPES = ("shell", "code")

_EVALUATORS = Path(__file__).with_name("evaluators")


class Unfinished(Exception):
    """The code gave no answer on this output."""

    def __init__(self, why: str) -> None:
        super().__init__(why)
        self.why = why


def isolating_sandbox(config: SandboxConfig) -> Sandbox:
    """The skill's own sandbox if it isolates or the user allows a shell without. Otherwise bubblewrap."""
    if config.type != "process" or "shell" in config.allow_unsandboxed:
        return open_sandbox(config)
    sandbox = open_sandbox(config.model_copy(update={"type": "bubblewrap"}))
    try:
        with scratch_folder() as folder:
            sandbox.run(Command(argv=("true",), workdir=folder))
    except HarnessError as error:
        raise InputError(
            phrase("some checks are code, which runs only in a sandbox, and bubblewrap does not work here."),
            hint=phrase(
                'Install bubblewrap, or set the sandbox\'s type to "docker". '
                'If you trust the suite, add "shell" to its allow_unsandboxed.'
            ),
        ) from error
    return sandbox


def fingerprint(expectation: Expectation) -> str:
    if expectation.type == "shell":
        files = list(ShellCheck.model_validate(expectation.value).readable)
    else:
        files = list(filter(None, [CodeCheck.model_validate(expectation.value).file]))
    return digest([file_digest(file) for file in files])


def run(
    expectation: Expectation, sandbox: Sandbox, case: Case, output: Output, text: str
) -> tuple[float, str]:
    """The score, and why it is not 1. `text` is the part of the output that the check is about."""
    with folder_after(case, output) as folder:
        if expectation.type == "shell":
            return _shell(ShellCheck.model_validate(expectation.value), sandbox, folder, text)
        code = CodeCheck.model_validate(expectation.value)
        return _code(code, sandbox, folder, _variables(case, output, text, code))


def _shell(check: ShellCheck, sandbox: Sandbox, folder: Path, text: str) -> tuple[float, str]:
    # `${folder}` is the shell's own variable.
    argv = ("sh", "-c", re.sub(r"(?<!\$)\{folder\}", lambda _: folder.as_posix(), check.run))
    done = sandbox.run(Command(argv=argv, workdir=folder, readable=check.readable, stdin=text))
    if done.limit:
        raise Unfinished(how_it_ended(done))
    if check.exit_code not in (None, done.exit_code):
        printed = (done.stdout + done.stderr).replace(folder.as_posix(), ".").strip()[-500:]
        ended = phrase(
            "`{command}` exited with code {code}",
            command=check.run.replace("{folder}", "."),
            code=str(done.exit_code),
        )
        return 0.0, joined([ended, printed], ": ")
    for wanted, printed in ((check.stdout, done.stdout), (check.stderr, done.stderr)):
        if lacking := next((pattern for pattern in wanted if not search_pattern(pattern, printed)), None):
            return 0.0, phrase("the check printed nothing that matches {pattern}", pattern=lacking)
    return 1.0, ""


def _variables(case: Case, output: Output, text: str, code: CodeCheck) -> dict[str, Any]:
    steps = output.trajectory.steps if output.trajectory else ()
    calls = [step for step in steps if step.kind == "tool"]
    return {
        "output": text,
        "context": {"vars": code.variables, "prompt": case.input},
        "transcript": [{"type": step.kind, "content": step.text} for step in steps],
        "tool_calls": [{"name": s.tool, "arguments": s.arguments, "success": not s.failed} for s in calls],
        "errors": [step.text for step in steps if step.failed and step.kind != "tool"],
    }


def _code(code: CodeCheck, sandbox: Sandbox, folder: Path, variables: dict[str, Any]) -> tuple[float, str]:
    argv: tuple[str, ...]
    if code.language == "python":
        argv = (sys.executable, "-I", "-X", "utf8", "-c", (_EVALUATORS / "evaluate.py").read_text("utf-8"))
    else:
        argv = ("node", "-e", (_EVALUATORS / "evaluate.js").read_text("utf-8"))
    request = json.dumps(code.model_dump(mode="json") | {"variables": variables})
    readable = (code.file,) if code.file else ()
    done = sandbox.run(Command(argv=argv, workdir=folder, readable=readable, stdin=request))
    try:
        reply = json.loads(done.stdout.rstrip().rpartition("\n")[2])
    except ValueError:
        reply = None
    if not isinstance(reply, dict) or done.limit:
        raise Unfinished(how_it_ended(done))
    if "raised" in reply:
        raise Unfinished(phrase("the check raised {error}", error=str(reply["raised"])[:500]))
    return _score(reply.get("result"), code.threshold)


def _score(result: Any, threshold: float | None) -> tuple[float, str]:
    """From a truth value, a number, or `{pass, score, reason}`."""
    reason = ""
    if isinstance(result, dict) and (keys := [key for key in ("pass", "pass_", "score") if key in result]):
        result, reason = result[keys[0]], str(result.get("reason") or "")
    if type(result) in (int, float):
        return float(result > 0 if threshold is None else result >= threshold), reason
    return float(bool(result)), reason
