"""`skillgrow compare`."""

from typing import Annotated

import typer

from skillgrow import terminal
from skillgrow.cli import options

_SIDE = "A version, `live`, a folder, git:REF, or `none` for no skill."


def compare(
    skill: options.SkillArgument,
    a: Annotated[str, typer.Argument(metavar="A", help=_SIDE)],
    b: Annotated[str, typer.Argument(metavar="B", help="What to measure against A, in the same forms.")],
    cases: options.CasesOption = None,
    budget: options.BudgetOption = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Sets the order of the cases.")] = 0,
    model_b: Annotated[str | None, typer.Option(metavar="NAME", help="Run B on this model instead.")] = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Do not reuse earlier executions.")] = False,
    dry_run: options.DryRunFlag = False,
    model: options.ModelOption = None,
    base_url: options.BaseUrlOption = None,
    api_key_env: options.ApiKeyEnvOption = None,
    workers: options.WorkersOption = None,
    scheduler: options.SchedulerOption = None,
    yes: options.YesFlag = False,
    blind: options.BlindFlag = False,
    json: terminal.JsonFlag = False,
) -> None:
    """Measure B against A. Use it for a hand edit, the skill against none, or another model."""
    from skillgrow import api
    from skillgrow.cli import display
    from skillgrow.cli.reader import for_reader
    from skillgrow.project.project import Overrides, Project
    from skillgrow.report.comparison import comparison_page

    with Project.require() as project, terminal.stdout_reserved(json):
        subject = project.skill(skill, Overrides(model, base_url, api_key_env, cases, workers, scheduler))
        plan = api.plan_comparison(subject, a, b, budget, seed, model_b)
        if dry_run:
            display.print_estimate(plan.estimate(), json)
            return
        with display.spending(plan.estimate(), yes) as observer:
            comparison = api.run_comparison(plan, observer, cached=not no_cache)
        comparison = for_reader(subject, comparison, blind)
        if json:
            terminal.print_json(comparison)
        else:
            display.print_page(comparison_page(comparison, brief=True))
