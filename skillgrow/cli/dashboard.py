"""`skillgrow dashboard`."""

import os
import sys
from typing import Annotated

import typer


def dashboard(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8501,
    address: Annotated[
        str,
        typer.Option(help="Beyond loopback, it is read-only unless SKILLGROW_DASHBOARD_PASSWORD is set."),
    ] = "127.0.0.1",
) -> None:
    """Open the review dashboard."""
    from skillgrow.files.bundled import BUNDLED
    from skillgrow.project.project import Project

    os.chdir(Project.require().root)  # The current folder may be a skill's, which an approval replaces.
    sys.path.insert(0, str(BUNDLED))
    from dashboard.server import serve

    serve(address, port)
