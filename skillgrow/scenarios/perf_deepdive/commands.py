"""`skillgrow perf`: screen two benchmark results, then take one benchmark apart."""

from pathlib import Path
from typing import Annotated

import typer

from skillgrow.kit import JsonFlag, print_blocks, print_json, print_table, say, warn

app = typer.Typer(help="Compare benchmark results, and explain a gap in CPython.", no_args_is_help=True)

_NAMED = 8
_NOISE_HELP = "The gap, in percent, that still counts as noise."


@app.command()
def compare(
    base: Annotated[
        Path, typer.Argument(help="The JSON of pyperf, Google Benchmark, pytest-benchmark or KernelBench.")
    ],
    head: Annotated[Path, typer.Argument(help="The result to compare with it.")],
    noise_band: Annotated[float, typer.Option(min=0, help=_NOISE_HELP)] = 3,
    json: JsonFlag = False,
) -> None:
    """List the benchmarks that are worth a deep dive, the widest gap first."""
    from skillgrow.scenarios.perf_deepdive.screen import PYPERF, screen, screen_block

    result = screen(base, head, noise_band)
    if json:
        print_json(result)
        return
    block = screen_block(result)
    print_table(block.columns, block.rows)
    worth = sum(row.deep_dive for row in result.benchmarks)
    say(f"\nGeometric mean speedup (base / head): {result.geometric_mean:.4f}x", "bold")
    test = "between processes" if result.tool == PYPERF else "significantly"
    say(f"{worth} of {len(result.benchmarks)} differ {test}, by more than {noise_band:g}%.")
    if single := sum(min(row.base_samples, row.head_samples) < 2 for row in result.benchmarks):
        say(f"{single} have only one sample on a side, so they were not tested. Run them with repetitions.")
    for why in dict.fromkeys(result.skipped.values()):
        names = [name for name, reason in result.skipped.items() if reason == why]
        more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
        warn(f"Left out {', '.join(names[:_NAMED])}{more}: {why}.")


@app.command()
def deepdive(
    run: Annotated[Path, typer.Argument(help="A folder with the evidence in base/ and head/.")],
    benchmark: Annotated[str | None, typer.Option(help="Overrides the one in deepdive.yaml.")] = None,
    collect: Annotated[
        bool, typer.Option("--collect", help="First run the programs in deepdive.yaml to collect evidence.")
    ] = False,
    noise_band: Annotated[
        float | None, typer.Option(min=0, help=_NOISE_HELP, show_default="the skill's, 3")
    ] = None,
    skill: Annotated[Path | None, typer.Option(help="Use the skill in this folder.")] = None,
    json: JsonFlag = False,
) -> None:
    """Check one benchmark's evidence and rank the options. Exit 1 if a conclusion lacks its evidence."""
    from skillgrow.kit import active_skill
    from skillgrow.scenarios.perf_deepdive.dive import dive_folder
    from skillgrow.scenarios.perf_deepdive.report import report_blocks

    active = active_skill("perf-deepdive", skill)
    report = dive_folder(active.folder, run, benchmark=benchmark, noise_band=noise_band, collect=collect)
    if json:
        print_json(report)
    else:
        print_blocks(report_blocks(report))
        say(f"\nWrote {run / 'report.md'} and report.json, with the skill in {active.folder}.")
    if any(row.refuted for row in report.table.rows):
        raise typer.Exit(1)
