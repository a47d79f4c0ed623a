"""The `cases` commands: seeing what was read, and adding more."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import typer

from skillgrow import terminal
from skillgrow.cli import drafts, options
from skillgrow.wording import count

if TYPE_CHECKING:
    from skillgrow.records import Case, CaseSet

app = typer.Typer(help="See a skill's cases, and draft more.", no_args_is_help=True)

_SHOWN = 50


@app.command("list")
def list_cases(
    skill: options.SkillArgument, cases: options.CasesOption = None, json: terminal.JsonFlag = False
) -> None:
    """Show the cases as they were read. Nothing is run."""
    from skillgrow.project.cases import read_cases
    from skillgrow.project.exposure import note_shown
    from skillgrow.project.project import Overrides, Project
    from skillgrow.project.suite import Suite, no_cases

    with Project.require() as project:
        subject = project.skill(skill, Overrides(cases=cases))
        found = read_cases(subject)
        if not found.cases and (found.unreadable or cases):
            raise no_cases(subject, Suite([], found.unreadable))
        note_shown(subject, [case.id for case in found.cases])
    if json:
        terminal.print_json(_document(found))
    elif found.cases:
        _print(found, has_scorer=subject.scenario_name is not None)
    else:
        terminal.say(f"{subject.name} has no cases. Draft some with: skillgrow cases suggest {subject.name}")


def _kinds(case: "Case") -> Counter[str]:
    stated = {"expected": case.expected, "trigger": case.should_trigger, "error": case.expect_error}
    return Counter(
        [*(key for key, value in stated.items() if value is not None), *(c.type for c in case.checks)]
    )


def _inputs(case: "Case") -> list[str]:
    return [*(path.name for path in case.files), *(fixture.path for fixture in case.fixtures)]


def _document(found: "CaseSet") -> dict[str, Any]:
    cases = [
        {
            "id": case.id,
            "checks": case.check_count,
            "kinds": dict(_kinds(case)),
            "input": case.input,
            "files": _inputs(case),
            "expected": case.expected,
            "should_trigger": case.should_trigger,
            "expectations": [check.model_dump(mode="json", exclude_defaults=True) for check in case.checks],
            "draft": case.draft,
            "runs": not (case.draft or case.obstacle),
        }
        for case in found.cases
    ]
    unsupported = [
        {"case": case.id, "what": what}
        for case in found.cases
        for what in (*case.unsupported, case.obstacle)
        if what
    ]
    notes = {"unreadable": found.unreadable, "warnings": found.warnings, "passed_over": found.passed_over}
    return {"cases": cases, "unsupported": unsupported} | notes


def _print(found: "CaseSet", *, has_scorer: bool) -> None:
    rows = [
        [
            f"{_brief(case.id)} (draft)" if case.draft else _brief(case.id),
            _brief(case.input),
            len(_inputs(case)) or None,
            _listed(_kinds(case)),
        ]
        for case in found.cases
    ]
    terminal.print_table(["case", "input", "files", "checks"], rows)
    terminal.say()
    terminal.say(summary(found))
    for case in found.cases:
        if case.obstacle:
            terminal.say(f"{case.id}: not run, as {case.obstacle}.", "yellow")
        elif not (case.check_count or has_scorer or case.draft):
            terminal.say(f"{case.id}: it has nothing to check.", "yellow")
        for what in case.unsupported:
            terminal.say(
                f"{case.id}: a check that cannot be run, and is left out of the score: {what}", "yellow"
            )
    for text in found.warnings:
        terminal.say(text, "yellow")
    for bad in found.unreadable:
        terminal.say(bad.message, "red")
    if found.passed_over:
        more = f", and {len(found.passed_over) - 10} more" if len(found.passed_over) > 10 else ""
        terminal.say(f"Passed over: {', '.join(found.passed_over[:10])}{more}.")


def summary(found: "CaseSet") -> str:
    """Such as `7 cases with 44 checks (40 rubric, 4 contains).`, and what of them cannot be used."""
    kinds = sum(map(_kinds, found.cases), Counter[str]())
    text = f"{count(len(found.cases), 'case')} with {count(kinds.total(), 'check')}"
    sentences = [f"{text} ({_listed(kinds)})." if kinds else f"{text}."]
    if unsupported := sum(len(case.unsupported) for case in found.cases):
        sentences.append(f"{count(unsupported, 'more check')} cannot be run.")
    if blocked := sum(bool(case.obstacle) for case in found.cases):
        sentences.append(f"{count(blocked, 'case')} cannot be run.")
    if found.unreadable:
        sentences.append(f"{len(found.unreadable)} more could not be read.")
    return " ".join(sentences)


def _listed(kinds: Counter[str]) -> str:
    return ", ".join(f"{number} {kind}" for kind, number in kinds.most_common())


def _brief(value: object) -> str:
    text = "" if value is None else " ".join(str(value)[: 10 * _SHOWN].split())
    return text if len(text) <= _SHOWN else f"{text[: _SHOWN - 1]}…"


app.command("suggest")(drafts.suggest)
app.command("confirm")(drafts.confirm)
