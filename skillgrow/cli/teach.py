"""`skillgrow teach`."""

from pathlib import Path
from typing import Annotated

import typer

from skillgrow import terminal
from skillgrow.cli.options import SkillArgument
from skillgrow.errors import InputError
from skillgrow.wording import phrase


def teach(
    skill: SkillArgument,
    document: Annotated[
        Path,
        typer.Argument(metavar="DOCUMENT", help="It is copied to the skill's cases when you name a figure."),
    ],
    figure: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The figure to name, by its number in the list.")
    ] = None,
    name: Annotated[str, typer.Option(help="What it is, such as revenue.", show_default=False)] = "",
    period: Annotated[
        str, typer.Option(help="In place of the period that was read.", show_default=False)
    ] = "",
    json: terminal.JsonFlag = False,
) -> None:
    """List a document's figures, or name one for evolve to learn."""
    from skillgrow.project.project import Project
    from skillgrow.project.teaching import open_classroom

    if figure is None and (name or period):
        raise InputError(
            phrase("--name and --period need --figure."), hint=phrase("Give its number with --figure.")
        )
    with Project.require() as project:
        subject = project.skill(skill)
        classroom = open_classroom(subject)
        figures = classroom.teacher.read(subject.folder, document).figures
        if figure is not None:
            if figure > len(figures):
                raise InputError(phrase("it has only {n:figure}.", n=len(figures)), file=document)
            read = figures[figure - 1]
            named = read.model_copy(update={"name": name or read.name, "period": period or read.period})
            classroom.teach(classroom.add(document.name, document.read_bytes()), [named])
            figures = (named,)
    if json:
        terminal.print_json({"figures": figures})
    elif figure is None:
        columns = (
            "",
            phrase("Page"),
            phrase("Printed label"),
            phrase("Period"),
            phrase("Value"),
            phrase("Read as"),
        )
        rows = (
            (n, each.page, each.label, each.period, each.value, each.name)
            for n, each in enumerate(figures, 1)
        )
        terminal.print_table(columns, rows)
    else:
        said = phrase(
            "{name} is now expected to be {value} for {period}. The next evolve learns from it.",
            name=named.name,
            value=named.value,
            period=named.period,
        )
        terminal.say(said)
