"""`skillgrow diagnose`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillgrow import terminal
from skillgrow.cli import options
from skillgrow.wording import count

if TYPE_CHECKING:
    from skillgrow.records import Diagnosis

_SHOWN, _QUOTES = 25, 3


def diagnose(
    skill: options.SkillArgument,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="TRACE", help="Transcripts, or a scenario's own inputs."),
    ] = None,
    cases: options.CasesOption = None,
    model: options.ModelOption = None,
    base_url: options.BaseUrlOption = None,
    api_key_env: options.ApiKeyEnvOption = None,
    yes: options.YesFlag = False,
    json: terminal.JsonFlag = False,
) -> None:
    """Explain why a skill fails, from its train cases or from traces."""
    from skillgrow.cli import display
    from skillgrow.evolution.diagnose import run_diagnosis
    from skillgrow.project.parts import Parts
    from skillgrow.project.project import Overrides, Project

    with Project.require() as project, terminal.stdout_reserved(json):
        subject = project.skill(skill, Overrides(model, base_url, api_key_env, cases))
        parts = Parts(subject)
        found = run_diagnosis(parts, paths or (), lambda n: display.progress(parts.price * n, n, yes))
        for problem in found.problems:
            terminal.warn(problem)
        if json:
            terminal.print_json(
                {**vars(found), "diagnoses": [{"id": d.id, **dict(d)} for d in found.diagnoses]}
            )
            return
        lines = subject.skill.text.split("\n")
    for diagnosis in found.diagnoses[:_SHOWN]:
        _print(diagnosis, lines)
    for remark in found.remarks:
        terminal.say(remark)
    more = f" The first {_SHOWN} are shown; --json has all." if len(found.diagnoses) > _SHOWN else ""
    sources = {"train case": found.cases, "trace": found.traces}
    read = " and ".join(count(number, noun) for noun, number in sources.items() if number) or "0 cases"
    terminal.say(f"{count(len(found.diagnoses), 'cause')} of failure in {read}.{more}", "bold")


def _print(diagnosis: "Diagnosis", lines: list[str]) -> None:
    from skillgrow.report.sections import place
    from skillgrow.wording import shorten

    explained = count(len(diagnosis.cases), "failure")
    blame = "" if diagnosis.fault == "skill" else f"; the {diagnosis.fault} is at fault, so no patch is made"
    terminal.say(f"{diagnosis.category} / {diagnosis.cause} (explains {explained}{blame})", "bold")
    terminal.say(f"  {diagnosis.summary}")
    for evidence in diagnosis.evidence[:_QUOTES]:
        terminal.say(f"  {place(evidence)}: {shorten(evidence.quote)}", "dim")
    for number in diagnosis.skill_lines:
        terminal.say(f"  SKILL.md, line {number}: {shorten(''.join(lines[number - 1 : number]))}")
    if diagnosis.suggestion:
        terminal.say(f"  Try: {diagnosis.suggestion}")
    terminal.say()
