"""The `operator` commands that read a profiler dump."""

import typer

app = typer.Typer(help="Analyse Ascend profiles, and compare operators for precision and speed.")
