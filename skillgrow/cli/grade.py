"""`skillgrow grade`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from skillgrow import terminal
from skillgrow.cli.options import SkillArgument
from skillgrow.errors import InputError
from skillgrow.wording import phrase

if TYPE_CHECKING:
    from skillgrow.project.project import Subject
    from skillgrow.records import CaseResult, Check


def grade(
    skill: SkillArgument,
    case: Annotated[str, typer.Argument(metavar="CASE", help="The case's id.")],
    check: Annotated[
        str | None, typer.Argument(metavar="CHECK", help="Which rubric, where the case has several.")
    ] = None,
    passed: Annotated[
        bool | None, typer.Option("--pass/--fail", help="Your own grade.", show_default=False)
    ] = None,
    note: Annotated[str, typer.Option(help="Why; it is stored with your grade.", show_default=False)] = "",
    version: Annotated[str, typer.Option(metavar="V", help="The version whose output is graded.")] = "live",
    json: terminal.JsonFlag = False,
) -> None:
    """Show, confirm or overrule a model's grade of a rubric."""
    from skillgrow.measure.checks import as_text
    from skillgrow.project.exposure import note_shown
    from skillgrow.project.project import Project
    from skillgrow.store.rulings import is_model_graded

    with Project.require() as project:
        subject = project.skill(skill)
        result = _latest_result(subject, version, case)
        note_shown(subject, [case])
        rulings = project.store.rulings(subject.name)
        graded = _chosen([each for each in result.checks if is_model_graded(each)], check, case)
        if passed is not None:
            if len(graded) > 1:
                raise InputError(f'case "{case}" has several rubrics.', hint=_name_one(graded))
            rulings.add(graded[0], passed, note)
        shown, agreement = rulings.applied(graded), rulings.agreement()
    if json:
        terminal.print_json({"case": case, "checks": shown, "agreement": agreement._asdict()})
        return
    if passed is None:
        terminal.say(as_text(result.output.value))
    terminal.print_table(("Check", "Rubric", "Grade", "Reason", "Quote"), map(_row, shown))
    if agreement.reviewed:
        terminal.say(
            phrase("The grader agreed with people on {agreed} of {reviewed:grade}.", **agreement._asdict())
        )


def _latest_result(subject: "Subject", version: str, case: str) -> "CaseResult":
    subject.live.sync()
    tree, store = subject.tree(version), subject.store
    for evaluation in reversed(store.evaluations.all(subject.name)):
        of_this_version = tree is not None and evaluation.digest == tree.digest
        if of_this_version and (result := store.evaluations.result(evaluation.id, case)):
            return result
    raise InputError(
        f'there is no result of case "{case}" on version {version}.',
        hint=f"Check the id, or make one with: skillgrow replay {subject.name} --version {version}",
    )


def _chosen(graded: list["Check"], name: str | None, case: str) -> list["Check"]:
    if not graded:
        raise InputError(
            f'no check of case "{case}" was graded by a model.',
            hint="Only a rubric's grade can be overruled.",
        )
    chosen = [check for check in graded if name in (None, check.id)]
    if not chosen:
        raise InputError(f'case "{case}" has no rubric "{name}".', hint=_name_one(graded))
    return chosen


def _name_one(checks: Sequence["Check"]) -> str:
    return f"Name one of: {', '.join(check.id for check in checks)}."


def _row(check: "Check") -> tuple[object, ...]:
    quote = check.evidence[0].quote if check.evidence else ""
    return check.id, check.expected, phrase("pass") if check.passed else phrase("fail"), check.message, quote
