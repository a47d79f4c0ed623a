"""`skillgrow correct`."""

from typing import Annotated

import typer

from skillgrow import terminal
from skillgrow.cli.options import SkillArgument
from skillgrow.errors import InputError
from skillgrow.wording import phrase


def correct(
    skill: SkillArgument,
    case: Annotated[str, typer.Argument(metavar="CASE", help="The case's id.")],
    number: Annotated[
        int | None, typer.Argument(metavar="[N]", min=1, help="The expectation, by its number in the list.")
    ] = None,
    value: Annotated[str, typer.Option(help="The right value.", show_default=False)] = "",
    note: Annotated[
        str, typer.Option(help="Why; it is stored with the correction.", show_default=False)
    ] = "",
    json: terminal.JsonFlag = False,
) -> None:
    """List what a case expects, or correct one value. The case's file is left as it is."""
    from skillgrow.cases.corrections import describe, expectations
    from skillgrow.files.validation import suggest
    from skillgrow.measure.checks import as_text
    from skillgrow.project.cases import read_cases
    from skillgrow.project.corrections import correct_as_typed, read_corrections
    from skillgrow.project.exposure import note_shown
    from skillgrow.project.project import Project
    from skillgrow.records import CaseResult

    if value and number is None:
        raise InputError(
            phrase("--value needs the number of the value to correct."),
            hint=phrase("Run the command without --value to list them, then give the number after the case."),
        )
    with Project.require() as project:
        subject = project.skill(skill)
        cases = {each.id: each for each in read_cases(subject).cases}
        if case not in cases:
            raise InputError(phrase('there is no case "{name}".', name=case), hint=suggest(case, cases))
        note_shown(subject, [case])
        [current] = read_corrections(subject).applied([cases[case]])
        expected = list(expectations(current))
        if number is not None:
            if number > len(expected):
                raise InputError(phrase("it has only {n:expectation}.", n=len(expected)), file=case)
            place, old = expected[number - 1]
            unrun = CaseResult(case=cases[case], error="not run")
            expected[number - 1] = place, correct_as_typed(subject, unrun, place, old, value, note)
    rows = [(n, describe(place), now) for n, (place, now) in enumerate(expected, 1) if number in (None, n)]
    if json:
        terminal.print_json(
            {"expectations": [{"number": n, "name": name, "value": now} for n, name, now in rows]}
        )
    else:
        columns = "", phrase("Expectation"), phrase("Value")
        terminal.print_table(columns, ((n, name, as_text(now)) for n, name, now in rows))
