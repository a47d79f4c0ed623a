"""The `operator` commands that judge a candidate kernel."""

import typer

app = typer.Typer()
