"""`skillgrow mcp`."""

import os
from pathlib import Path
from typing import Annotated

import typer


def mcp(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="The project. By default, this one.")
    ] = Path(),
) -> None:
    """Serve SkillGrow to an MCP client. It speaks over standard input and output."""
    from skillgrow.mcp_server.server import build_server

    os.chdir(folder)
    build_server().run()
