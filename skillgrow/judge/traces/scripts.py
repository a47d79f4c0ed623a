"""The skill's own files and examples: missing, crashing, or giving the agent nothing that it can use."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import PurePosixPath

from skillgrow.judge.traces.calls import (
    changes_files,
    command_of,
    complaint_of,
    only_looks,
    program_of,
    segments,
    signature_of,
    tokens_of,
    went_wrong,
)
from skillgrow.judge.traces.lines import naming
from skillgrow.judge.traces.sightings import Sighting, TracedRun
from skillgrow.records import Step
from skillgrow.wording import joined, phrase

_NO_FILE = re.compile(r"No such file|does not exist|can't open file|file not found|find module|ENOENT", re.I)
_PATH = re.compile(r"[\w.~/\\-]+\.\w+")
_BUNDLED = re.compile(r"(?:^|/)((?:scripts|references?|assets|templates|rules)/.+)")
_FRAME = re.compile(r'^ +File "([^"\n]+)", line (\d+).*(?:\n {4}(\S.*))?', re.M)
_SHORTEST_COPY = 20
_RERUNS = 3
_AFTERMATH = 6
"""How many steps after a failure are still about it."""


def is_our_script(run: TracedRun, step: Step) -> bool:
    program = program_of(step)
    if "." not in program or len(program) > 200 or not command_of(step):
        return False
    in_a_skill = any(token.startswith("<skill>") and token.endswith(program) for token in tokens_of(step))
    return in_a_skill or any((run.folder / folder / program).is_file() for folder in (".", "scripts"))


def missing_file(run: TracedRun, index: int) -> Sighting | None:
    """A script or reference that the agent expected the skill to have."""
    step = run.steps[index]
    named = _absent_path(step)
    path = _within_skill(run, named.replace("\\", "/")) if named else None
    if path is None:
        return None
    lines = naming(run.skill, path, PurePosixPath(path).name)
    if (run.folder / path).exists():
        cause = "wrong_path"
        summary = phrase("The agent looked for `{path}` in the wrong place.", path=path)
        advice = phrase("Say in SKILL.md that its paths are relative to the skill's folder.")
    else:
        cause = "missing_file"
        summary = phrase("The agent needed `{path}`, which the skill does not have.", path=path)
        advice = phrase("Add the file, or correct the lines that name it.")
    return Sighting("skill_files", cause, summary, advice, (index,), "skill", path, lines)


def script_failure(run: TracedRun, index: int) -> Sighting:
    step = run.steps[index]
    program, complaint = program_of(step), complaint_of(step)
    frames = [frame for frame in _FRAME.findall(step.text) if frame[0].endswith(program)]
    absent = _absent_path(step)
    said = [phrase('The skill\'s script `{script}` failed: "{error}".', script=program, error=complaint)]
    if frames and absent and PurePosixPath(absent).name not in command_of(step):
        advice = phrase(
            "The call did not name `{path}`: the script builds that path, at its line {line}. "
            "Correct it there, or make it an option and show that in SKILL.md.",
            path=absent,
            line=frames[-1][1],
        )
    elif frames:
        advice = phrase(
            "Mend line {line} of `{script}`, or say in SKILL.md which input it cannot take.",
            line=frames[-1][1],
            script=program,
        )
    else:
        advice = phrase("Run the call as SKILL.md shows it, and correct whichever of the two is wrong.")
    later = range(index + 1, min(index + _AFTERMATH, len(run.steps)))
    if any(only_looks(run.steps[i]) and _reads(run.steps[i], program) for i in later):
        said.append(phrase("The agent had to read its source."))
    remark = [i for i in later if run.steps[i].kind == "assistant" and run.calls[-1] > i][:1]
    key = f"{program} {signature_of(complaint)}"
    lines = naming(run.skill, program)
    return Sighting(
        "tool_error", "script_failed", joined(said), advice, (index, *remark), "skill", key, lines
    )


def crashed_example(run: TracedRun, index: int) -> Sighting | None:
    """The agent's code crashed on a line that it took from SKILL.md."""
    step = run.steps[index]
    typed = command_of(step).split("\n")
    for file, number, code in reversed(_FRAME.findall(step.text)):
        if file in ("<stdin>", "<string>") and not code:  # Python does not quote code that has no file.
            place = int(number) if file == "<stdin>" else int(number) - 1
            code = "".join(typed[place : place + 1]).strip()
        if len(code) >= _SHORTEST_COPY and (lines := naming(run.skill, code.strip())):
            summary = phrase(
                'The agent copied `{code}` from SKILL.md, and it crashed: "{error}".',
                code=code.strip(),
                error=complaint_of(step),
            )
            advice = phrase("Correct the example at line {line}, or say there what it needs.", line=lines[0])
            return Sighting("tool_error", "example_crashed", summary, advice, (index,), "skill", code, lines)
    return None


def reruns(run: TracedRun) -> Iterator[Sighting]:
    """A command of the skill's that worked, and that the agent ran again and again to see its output anew."""
    repeats: defaultdict[tuple[int, tuple[str, ...]], list[int]] = defaultdict(list)
    edits = 0
    for index in run.calls:
        step = run.steps[index]
        if changes_files(step):
            edits += 1
        elif command_of(step) and "\n" not in command_of(step) and not went_wrong(step):
            for last in segments(takewhile(lambda token: token != "|", tokens_of(step)))[-1:]:
                repeats[edits, tuple(last)].append(index)
    for (_, command), indexes in repeats.items():
        # The same command line every time is a loop, or else it polls something.
        is_varied = len({command_of(run.steps[index]) for index in indexes}) > 1
        if len(indexes) >= _RERUNS and is_varied and run.fault_at(indexes[0]) == "skill":
            step = run.steps[indexes[-1]]
            program = program_of(step)
            if (lines := naming(run.skill, program)) or is_our_script(run, step):
                yield _rerun(program, " ".join(command), indexes, lines)


def _rerun(program: str, command: str, indexes: list[int], lines: tuple[int, ...]) -> Sighting:
    summary = phrase(
        "`{program}` gave no error, yet the agent ran the same call {n:time} and only changed how it looked "
        "at the output. It did not find there what it expected.",
        program=program,
        n=len(indexes),
    )
    advice = phrase(
        "Run `{command}` yourself. If its output is wrong, mend it. If it is right, say in SKILL.md "
        "what it prints and how to tell that it worked.",
        command=command,
    )
    return Sighting(
        "tool_use", "unclear_output", summary, advice, tuple(indexes), "skill", program, lines[:1]
    )


def _reads(step: Step, program: str) -> bool:
    return program in command_of(step) and program_of(step) != program


def _absent_path(step: Step) -> str:
    complaint = next((line for line in reversed(step.text.splitlines()) if _NO_FILE.search(line)), "")[:500]
    if not complaint:
        return ""
    # A program's own name often opens its complaint, so the last path is the one that is missing.
    named: list[str] = _PATH.findall(complaint)[-1:] or _PATH.findall(str(step.arguments)[:500])[:1]
    return named[0] if named else ""


def _within_skill(run: TracedRun, path: str) -> str | None:
    if ".." in path or max(map(len, path.split("/"))) > 200:
        return None
    for name in (run.skill.name, run.skill.folder_name):
        if f"skills/{name}/" in path:
            return path.partition(f"skills/{name}/")[2].lstrip("/")
    if (bundled := _BUNDLED.search(path)) and bundled[1] in run.skill.text:
        return bundled[1]
    return next((link for link in run.skill.links if f"/{path}".endswith(f"/{link}")), None)
