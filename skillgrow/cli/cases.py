"""The `cases` commands: seeing what was read."""

import typer

from skillgrow import terminal
from skillgrow.cli import drafts, options

app = typer.Typer(help="See a skill's cases, and draft more.", no_args_is_help=True)


@app.command("list")
def list_cases(
    skill: options.SkillArgument, cases: options.CasesOption = None, json: terminal.JsonFlag = False
) -> None:
    """Show the cases as they were read. Nothing is run."""
    from skillgrow.project.project import Overrides, Project
    from skillgrow.project.suite import read_cases

    with Project.require() as project:
        subject = project.skill(skill, Overrides(cases=cases))
        found = read_cases(subject, subject.cases_path)
    rows = [{"id": case.id, "checks": len(case.checks)} for case in found.cases]
    if json:
        terminal.print_json({"cases": rows, "unreadable": found.unreadable})
    else:
        terminal.print_table(["case", "checks"], [list(row.values()) for row in rows])


app.command("suggest")(drafts.suggest)
app.command("confirm")(drafts.confirm)
