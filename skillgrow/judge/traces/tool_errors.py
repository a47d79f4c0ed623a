"""Calls that failed. Only those that say something about the skill are reported."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skillgrow.judge.traces import scripts
from skillgrow.judge.traces.calls import (
    command_of,
    complaint_of,
    is_own_tool,
    only_looks,
    program_of,
    signature_of,
    tokens_of,
    went_wrong,
)
from skillgrow.judge.traces.conduct import REFUSED
from skillgrow.judge.traces.lines import naming, nearest, text_at
from skillgrow.judge.traces.recovery import Recovery, find_recovery
from skillgrow.judge.traces.sightings import Sighting, TracedRun
from skillgrow.wording import phrase


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I)


_MISUSE = _any_of(
    "InputValidationError",
    "schema_error",
    "(?:no such|unknown|not a valid) tool",
    "unknown skill",
    "failed to parse function",
    "Validation failed for tool",
    "Error invoking tool",
    "Your proposed edit",
    "No replacement was performed",
)
_OUTSIDE = _any_of(
    "could not resolve host|name resolution|network is unreachable|connection (?:refused|reset)",
    "rate.?limit|quota|service unavailable|no space left",
    "requires? approval|approval policy|requested permissions|permission_denied",
)
_DEPENDENCY = _any_of(
    r"No module named '?([\w-]+)",
    r"Cannot find (?:module|package) '([\w@][^']*)'",
    r"command not found: ([\w.+-]+)",
    r"(?<![\w./+-])([\w.+-]+): (?:command not found|not found$)",
)
_BAD_USAGE = _any_of(
    r"(?:unknown|unrecognized|invalid|illegal|unexpected|no|no such) (?:option|flag|argument|choice|command)",
    r"(?:unknown|unrecognized|unsupported|invalid)\b.* ['\"`]?--\w",
    r"^usage:|arguments are required|missing (?:required )?(?:option|argument)",
)
_TOO_LARGE = _any_of(
    "exceeds? (?:the )?maximum allowed", "file (?:is )?too (?:large|big)", "file size exceeds"
)
_OPTION = re.compile(r"(?<![\w-])--?[a-z][\w-]*", re.I)


def tool_errors(run: TracedRun) -> Iterator[Sighting]:
    preparing: Recovery | None = None
    for place, index in enumerate(run.calls):
        step = run.steps[index]
        if not went_wrong(step) or REFUSED.search(step.text[:300]) or _MISUSE.search(step.text[:300]):
            continue
        # A first attempt at the command that mended an earlier failure is part of that failure.
        if preparing and index < preparing.step and program_of(step) in preparing.before:
            continue
        recovery = find_recovery(run.steps, index, run.calls[place + 1 : place + 50])
        if sighting := _sight(run, index, recovery):
            preparing = recovery
            steps = (index, recovery.step) if recovery else sighting.steps
            yield replace(sighting, steps=steps, recovery=recovery)


def _sight(run: TracedRun, index: int, recovery: Recovery | None) -> Sighting | None:
    step, fault = run.steps[index], run.fault_at(index)
    complaint = complaint_of(step)
    if fault == "environment" or run.lacked_skill or (recovery and recovery.retried):
        return None
    if _OUTSIDE.search(complaint):
        return None if recovery or run.trace.outcome == "passed" else _blocked(run, index)
    if fault != "skill":
        return None
    if missing := scripts.missing_file(run, index):
        return missing
    if is_own_tool(step) or only_looks(step):
        return _oversized(run, index) if _TOO_LARGE.search(complaint) else None
    if needed := _DEPENDENCY.search(complaint):
        return _dependency(run, index, next(filter(None, needed.groups())), recovery)
    if command_of(step) and _BAD_USAGE.search(complaint) and (misled := _bad_usage(run, index)):
        return misled
    if scripts.is_our_script(run, step):
        # A checker that passes once the agent has reworked its output has done its job.
        is_checking = recovery and not recovery.advice and "Traceback (most" not in step.text
        return None if is_checking else scripts.script_failure(run, index)
    if "Traceback (most" in step.text and _is_own_code(run, index):
        return scripts.crashed_example(run, index) or _own_crash(run, index)
    return _failed_command(run, index, recovery) if command_of(step) else _broken_rule(run, index, recovery)


def _failed(run: TracedRun, index: int, cause: str, advice: str, lines: tuple[int, ...]) -> Sighting:
    program, complaint = program_of(run.steps[index]), complaint_of(run.steps[index])
    summary = phrase('`{program}` failed: "{error}".', program=program, error=complaint.rstrip("."))
    key = f"{program} {signature_of(complaint)}"
    return Sighting("tool_error", cause, summary, advice, (index,), "skill", key, lines)


def _blocked(run: TracedRun, index: int) -> Sighting:
    advice = phrase(
        "The machine, the network or a permission stopped the call. Allow it and run again, "
        "or say in SKILL.md what to do without it."
    )
    return replace(_failed(run, index, "blocked", advice, ()), fault="environment")


def _oversized(run: TracedRun, index: int) -> Sighting:
    count = sum(run.steps[i].failed and bool(_TOO_LARGE.search(run.steps[i].text[:300])) for i in run.calls)
    return Sighting(
        "tool_error",
        "oversized_input",
        phrase("The agent tried {n:time} to read files that are too large for its file reader.", n=count),
        phrase(
            "Say early in SKILL.md that the inputs are too large to read, and give a command or script "
            "that prints their structure and a few records."
        ),
        (index,),
        "skill",
        tells="always" if count > 1 else "if_repeated",
    )


def _dependency(run: TracedRun, index: int, name: str, recovery: Recovery | None) -> Sighting:
    step, lines = run.steps[index], naming(run.skill, name)
    is_ours = bool(lines) or scripts.is_our_script(run, step)
    if is_ours:
        summary = phrase("The skill relies on `{name}`, which was not installed.", name=name)
    else:
        summary = phrase("The agent reached for `{name}`, which was not installed.", name=name)
    advice = phrase("Say in SKILL.md how to get `{name}`, or what to use without it.", name=name)
    lines = lines or (naming(run.skill, program_of(step)) if is_ours else ())
    sighting = Sighting("tool_error", "missing_dependency", summary, advice, (index,), "skill", name, lines)
    return sighting if is_ours or (recovery and recovery.before) else replace(sighting, tells="if_repeated")


def _bad_usage(run: TracedRun, index: int) -> Sighting | None:
    """A program refused the way in which SKILL.md says to call it."""
    step = run.steps[index]
    program = program_of(step)
    if not (lines := naming(run.skill, program)):
        return None
    cause = "script_failed" if scripts.is_our_script(run, step) else "call_failed"
    for option in _OPTION.findall(complaint_of(step)):
        if option in tokens_of(step) and (showing := naming(run.skill, option)):
            showing = tuple(line for line in showing if program in text_at(run.skill, line)) or showing
            advice = phrase(
                "Line {line} says `{option}`, which `{program}` refuses. Correct it from the program's help.",
                line=showing[0],
                option=option,
                program=program,
            )
            return _failed(run, index, cause, advice, showing)
    advice = phrase("At line {line}, show the whole call with every option that it needs.", line=lines[0])
    return _failed(run, index, cause, advice, lines)


def _own_crash(run: TracedRun, index: int) -> Sighting:
    complaint = complaint_of(run.steps[index])
    return Sighting(
        "tool_error",
        "own_code_crashed",
        phrase(
            'In several runs, code that the agent wrote crashed in the same way: "{error}".', error=complaint
        ),
        phrase("Warn of this pitfall in SKILL.md, or give the skill a tested script for that step."),
        (index,),
        "skill",
        signature_of(complaint),
        nearest(run.skill, complaint, least=2),
        tells="if_repeated",
    )


def _failed_command(run: TracedRun, index: int, recovery: Recovery | None) -> Sighting | None:
    """A command that passes once the agent has reworked its own code, as a test does, is ordinary work."""
    step = run.steps[index]
    if recovery and not recovery.advice:
        return None
    advice = phrase(
        "No run found a way round this. Say in SKILL.md what `{program}` needs, or what to use instead.",
        program=program_of(step),
    )
    if recovery:
        advice = phrase("Each run got round this differently. Show one call that works in SKILL.md.")
    sighting = _failed(run, index, "call_failed", advice, naming(run.skill, program_of(step)))
    return sighting if recovery and recovery.is_certain else replace(sighting, tells="if_repeated")


def _broken_rule(run: TracedRun, index: int, recovery: Recovery | None) -> Sighting:
    """A tool of the task refused a call. Its message states a rule that the agent did not keep to."""
    step = run.steps[index]
    tool = program_of(step)
    lines = nearest(run.skill, complaint_of(step), least=2) or naming(run.skill, tool)
    if lines:
        advice = phrase(
            "Line {line} comes nearest to this rule, and it did not prevent the call. "
            "State the rule there as something to check before calling `{tool}`.",
            line=lines[0],
            tool=tool,
        )
    else:
        advice = phrase(
            "State this rule in SKILL.md, as a check before calling `{tool}`.",
            tool=tool,
        )
    sighting = _failed(run, index, "call_failed", advice, lines)
    is_telling = recovery.is_certain if recovery else run.trace.outcome != "passed"
    return sighting if is_telling else replace(sighting, tells="if_repeated")


def _is_own_code(run: TracedRun, index: int) -> bool:
    step = run.steps[index]
    if "\n" in command_of(step) or "-c" in tokens_of(step):
        return True
    program = program_of(step)
    earlier = (run.steps[call] for call in run.calls if call < index)
    return any(
        program in str(other.arguments) and program_of(other) != program and not only_looks(other)
        for other in earlier
    )
