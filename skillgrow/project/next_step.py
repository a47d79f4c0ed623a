"""The one command that a skill needs next, with which `init` and `doctor` end."""

import shlex
from collections.abc import Sequence

from skillgrow.project.cases import read_cases
from skillgrow.project.project import Subject

_ANY_MODEL = " --model NAME --base-url URL"


def next_command(subject: Subject, agents: Sequence[str] = (), *, has_traces: bool = False) -> str:
    """`agents` are the coding agents that could be set up, where the step needs a model and there is none."""
    name = shlex.quote(subject.name)
    if subject.scenario_name:  # Its cases may be slow to read, and it needs no model.
        return f"skillgrow evolve {name}" if subject.case_paths else f"skillgrow doctor {name}"
    found = read_cases(subject)
    ready = [case for case in found.cases if not (case.draft or case.obstacle)]
    if ready:
        has_rubric = any(check.type == "rubric" for case in ready for check in case.checks)
        can_run = subject.config.runner is not None or subject.model("run") is not None
        command, lacks_model = "evolve", not can_run or (has_rubric and not subject.model("judge"))
    elif any(case.draft for case in found.cases):
        return f"skillgrow cases confirm {name}"
    elif found.cases or found.unreadable:
        return f"skillgrow cases list {name}"
    elif has_traces:
        command, lacks_model = "evolve", False
    else:
        command, lacks_model = "cases suggest", not (subject.model("propose") or subject.model("judge"))
    if lacks_model and agents:
        return f"skillgrow init . --agent {agents[0]}"
    return f"skillgrow {command} {name}{_ANY_MODEL if lacks_model else subject.overrides.model_flags}"
