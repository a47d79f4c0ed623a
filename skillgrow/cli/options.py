"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

SkillArgument = Annotated[str, typer.Argument(metavar="SKILL", help="The skill's name, or its folder.")]
CasesOption = Annotated[
    Path | None,
    typer.Option("--cases", metavar="PATH", help="Use this file or folder of cases, not the skill's own."),
]
ModelOption = Annotated[
    str | None, typer.Option("--model", metavar="NAME", help="A model for running, judging and proposing.")
]
BaseUrlOption = Annotated[
    str | None, typer.Option("--base-url", metavar="URL", help="The model's OpenAI-compatible endpoint.")
]
ApiKeyEnvOption = Annotated[
    str | None,
    typer.Option("--api-key-env", metavar="NAME", help="The environment variable with the model's key."),
]
WorkersOption = Annotated[
    int | None, typer.Option("--workers", min=1, metavar="N", help="Executions to run at once.")
]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Execute on this Dask cluster.")
]
YesFlag = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before spending money.")]
BudgetOption = Annotated[
    int | None,
    typer.Option("--budget", min=1, metavar="N", help="Stop after this many executions, retries included."),
]
BlindFlag = Annotated[
    bool, typer.Option("--blind", help="Print nothing of a held-out case, for whoever writes the patches.")
]
DryRunFlag = Annotated[bool, typer.Option("--dry-run", help="Estimate the cost, and execute nothing.")]
