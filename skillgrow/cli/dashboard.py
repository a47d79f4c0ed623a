"""`skillgrow dashboard`."""

import os
import sys
from typing import Annotated

import typer


def dashboard(port: Annotated[int, typer.Option(min=1, max=65535)] = 8501) -> None:
    """Open the review dashboard."""
    from skillgrow.evolution.project import Project
    from skillgrow.files.bundled import BUNDLED

    os.chdir(Project.require().root)
    flags = [
        "--server.address",
        "127.0.0.1",
        "--server.headless",
        "true",
        "--browser.gatherUsageStats",
        "false",
    ]
    app = str(BUNDLED / "dashboard" / "app.py")
    os.execv(
        sys.executable, [sys.executable, "-m", "streamlit", "run", app, "--server.port", str(port), *flags]
    )
