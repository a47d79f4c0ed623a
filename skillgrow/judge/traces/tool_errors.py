"""Calls that failed: whose fault each was, and what the agent did about it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from skillgrow.judge.traces.calls import (
    command_of,
    complaint_of,
    only_looks,
    program_of,
    signature_of,
    tokens_of,
    went_wrong,
)
from skillgrow.judge.traces.conduct import REFUSED
from skillgrow.judge.traces.findings import Finding, Run
from skillgrow.judge.traces.recovery import find_recovery
from skillgrow.records import Step

_OWN_TOOL = re.compile(
    r"(?:multi|notebook)?(?:read|write|edit)(?:_file)?|glob|grep|ls|skill|get_skill|toolsearch|todo_?write"
    r"|update_plan|apply_patch|file_change|str_replace\w*|task|agent",
    re.I,
)
_MISUSE = re.compile(
    r"InputValidationError|schema_error|No such tool|unknown tool|not a valid tool|failed to parse function"
    r"|Validation failed for tool|Error invoking tool|Your proposed edit|No replacement was performed",
    re.I,
)
_OUTSIDE = re.compile(
    r"could not resolve host|name resolution|network is unreachable|connection (?:refused|reset)|rate.?limit"
    r"|no space left|requires? approval|requested permissions|permission_denied|service unavailable|quota",
    re.I,
)
_DEPENDENCY = re.compile(
    r"No module named '?([\w-]+)|Cannot find (?:module|package) '([\w@][^']*)'|command not found: ([\w.+-]+)"
    r"|(?<![\w./+-])([\w.+-]+): (?:command not found|not found$)"
)
_NO_FILE = re.compile(r"No such file|does not exist|can't open file|file not found|find module|ENOENT", re.I)
_PATH = re.compile(r"[\w.~/\\-]+\.\w+")
_BUNDLED = re.compile(r"(?:^|/)((?:scripts|references?|assets|templates|rules)/.+)")


def tool_errors(run: Run) -> Iterator[Finding]:
    steps = run.trace.steps
    for place, index in enumerate(run.calls):
        step = steps[index]
        if (
            not went_wrong(step)
            or REFUSED.search(step.text[:300])
            or "unknown skill" in step.text[:99].lower()
        ):
            continue
        finding = _missing_file(run, index) or _classify(run, index)
        if finding.fault == "environment" and finding.cause != "blocked":
            yield _under_another_skill(finding, step)
        elif recovery := find_recovery(steps, index, run.calls[place + 1 : place + 50]):
            if recovery.retried and finding.fault == "skill":
                finding = replace(
                    finding, fault="environment", suggestion="Nothing in the skill need change."
                )
            yield replace(finding, steps=(index, recovery.step), recovery=recovery)
        else:
            yield finding


def _classify(run: Run, index: int) -> Finding:
    step = run.trace.steps[index]
    program, complaint = program_of(step), complaint_of(step)
    failed = partial(
        Finding,
        category="tool_error",
        summary=f'`{program}` failed: "{complaint}"',
        steps=(index,),
        key=f"{program} {signature_of(complaint)}",
    )
    if _MISUSE.search(step.text[:300]) or (_OWN_TOOL.fullmatch(step.tool or "") and not command_of(step)):
        advice = "The agent misused one of its own tools. That is no lesson for the skill."
        return failed(cause="own_tool_misused", suggestion=advice, fault="agent", key=program)
    if _OUTSIDE.search(complaint):
        advice = "The machine, the network or a permission stopped the call, and not the skill."
        return failed(cause="blocked", suggestion=advice, fault="environment")
    fault = run.fault_at(index)
    if needed := _DEPENDENCY.search(complaint):
        name = next(filter(None, needed.groups()))
        return failed(
            cause="missing_dependency",
            summary=f'`{name}` is not installed: "{complaint}"',
            suggestion=f"Say in SKILL.md how to get `{name}`, or what to use without it.",
            fault=fault,
            key=name,
            terms=(name,),
        )
    if _is_our_script(run, step, program):
        return failed(
            cause="script_failed",
            summary=f'The skill\'s script `{program}` failed: "{complaint}"',
            suggestion="Mend the script, or the way that SKILL.md says to call it.",
            fault=fault,
            terms=(program,),
        )
    if only_looks(step):
        advice = "The agent was only looking around. That is no lesson for the skill."
        return failed(cause="own_tool_misused", suggestion=advice, fault="agent", key="looking")
    if "Traceback (most" in step.text and _is_own_code(run, index, program):
        return failed(
            cause="own_code_crashed",
            summary=f'Code that the agent wrote crashed: "{complaint}"',
            suggestion="If that keeps happening, give the skill a tested script or a note on the pitfall.",
            fault="agent" if fault == "skill" else fault,
            key=signature_of(complaint),
        )
    advice = "Say in SKILL.md what this call needs." if fault == "skill" else "No skill was active yet."
    return failed(cause="call_failed", suggestion=advice, fault=fault, terms=(program,), about=complaint)


def _is_own_code(run: Run, index: int, program: str) -> bool:
    step = run.trace.steps[index]
    if "\n" in command_of(step) or "-c" in tokens_of(step):
        return True
    earlier = (run.trace.steps[call] for call in run.calls if call < index)
    return any(
        program in str(other.arguments) and program_of(other) != program and not only_looks(other)
        for other in earlier
    )


def _is_our_script(run: Run, step: Step, program: str) -> bool:
    return "." in program and (
        any(token.startswith("<skill>") and token.endswith(program) for token in tokens_of(step))
        or any((run.folder / folder / program).is_file() for folder in (".", "scripts"))
    )


def _missing_file(run: Run, index: int) -> Finding | None:
    """A script or reference that the agent expected the skill to have."""
    step = run.trace.steps[index]
    complaint = next((line for line in reversed(step.text.splitlines()) if _NO_FILE.search(line)), "")[:500]
    if not complaint or _MISUSE.search(step.text[:300]):
        return None
    # A program's own name often opens its complaint, so the last path is the one that is missing.
    named = _PATH.findall(complaint)[-1:] or _PATH.findall(str(step.arguments)[:500])[:1]
    path = _within_skill(run, named[0].replace("\\", "/")) if named else None
    if path is None:
        return None
    if (run.folder / path).exists():
        cause, summary = "wrong_path", f"The agent looked for `{path}` in the wrong place."
        advice = "Say in SKILL.md that its paths are relative to the skill's folder."
    else:
        cause, summary = "missing_file", f"The agent needed `{path}`, which the skill does not have."
        advice = "Add the file, or correct the lines that name it."
    terms = (path, PurePosixPath(path).name)
    return Finding(
        "skill_files", cause, summary, advice, (index,), run.fault_at(index), key=path, terms=terms
    )


def _within_skill(run: Run, path: str) -> str | None:
    if ".." in path or max(map(len, path.split("/"))) > 200:
        return None
    for name in (run.skill.name, run.skill.folder_name):
        if f"skills/{name}/" in path:
            return path.partition(f"skills/{name}/")[2].lstrip("/")
    if (bundled := _BUNDLED.search(path)) and bundled[1] in run.skill.text:
        return bundled[1]
    return next((link for link in run.skill.links if f"/{path}".endswith(f"/{link}")), None)


def _under_another_skill(finding: Finding, step: Step) -> Finding:
    return Finding(
        "tool_error",
        "under_another_skill",
        f"While {step.skill} was active: {finding.summary}",
        f"Diagnose {step.skill} with the same traces.",
        finding.steps,
        "environment",
        key=step.skill or "",
    )
