"""`skillgrow workflow`: the evidence table of one run, for whoever is in the middle of it."""

from pathlib import Path
from typing import Annotated

import typer

from skillgrow.terminal import JsonFlag, print_blocks, print_json

app = typer.Typer(no_args_is_help=True)


@app.callback()
def _group() -> None:
    """Check a staged skill's run against its gates."""


@app.command()
def check(
    skill: Annotated[Path, typer.Argument(help="The skill's folder.")],
    run: Annotated[Path, typer.Argument(help="The folder that holds the run's files.")],
    json: JsonFlag = False,
) -> None:
    """Print the evidence table and save it in the run. Exit 1 if a conclusion lacks its evidence."""
    from skillgrow.files.writing import write_atomic
    from skillgrow.workflow import RunFolder, build_table
    from skillgrow.workflow.spec import require_workflow
    from skillgrow.workflow.table import TABLE_FILE
    from skillgrow.workflow.view import table_blocks

    table = build_table(require_workflow(skill), RunFolder(run))
    write_atomic(run / TABLE_FILE, table.model_dump_json(indent=2))
    if json:
        print_json(table)
    else:
        print_blocks(table_blocks(table.rows))
    if any(row.refuted for row in table.rows):
        raise typer.Exit(1)
