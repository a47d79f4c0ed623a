"""The `operator` commands that read a profiler dump."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillgrow.kit import JsonFlag, print_blocks, print_json, print_table, warn

if TYPE_CHECKING:
    from skillgrow.kit import Block, Record
    from skillgrow.scenarios.ascend_profile.rules import ProfileRules

app = typer.Typer(help="Analyse NPU and GPU profiles, and compare operators.")

_Paths = Annotated[list[Path], typer.Argument(help="Profile folders, or files from them.", metavar="PATH")]
_Skill = Annotated[
    Path | None,
    typer.Option(help="The skill whose rules to use. Default: the project's, else the bundled one."),
]
_Top = Annotated[int, typer.Option(min=1, help="The rows to show. JSON and exports hold all of them.")]


@app.command()
def validate(
    path: Annotated[Path, typer.Argument(help="A profile, or a folder of profiles.")],
    skill: _Skill = None,
    as_json: JsonFlag = False,
) -> None:
    """Say whether a profile is complete, unparsed or invalid, and why. Exits 1 unless it is complete."""
    from skillgrow.scenarios.ascend_profile.blocks import validation_blocks
    from skillgrow.scenarios.ascend_profile.validation import validate_profiles

    report = validate_profiles(path, _rules(skill))
    _show(report, validation_blocks(report), as_json)
    if report.status != "complete":
        raise typer.Exit(1)


@app.command()
def totals(
    paths: _Paths,
    table: Annotated[
        Path | None, typer.Option("--table", "--csv", help="Also write the totals to this CSV or XLSX file.")
    ] = None,
    top: _Top = 20,
    skill: _Skill = None,
    as_json: JsonFlag = False,
) -> None:
    """Add up device time by operator type or kernel name, and name the hot spots."""
    from skillgrow.kit import write_table
    from skillgrow.scenarios.ascend_profile import totals as analysis
    from skillgrow.scenarios.ascend_profile.blocks import totals_blocks

    report = analysis.totals(paths, _rules(skill))
    if table:
        if table.resolve() in {Path(source).resolve() for source in report.sources}:
            raise typer.BadParameter("that is the profile itself.", param_hint="--table")
        rows = [row.model_dump() for row in (report.totals if report.typed else report.by_name)]
        write_table(table, list(rows[0]), [list(row.values()) for row in rows])
        warn(f"Wrote {table}", "dim")
    _show(report, totals_blocks(report, top), as_json)


@app.command()
def mfu(
    paths: _Paths,
    chip: Annotated[
        str | None, typer.Option(help="Required, such as 910B3: a profile does not record it.")
    ] = None,
    peak: Annotated[
        float | None, typer.Option(min=0.001, help="Peak TFLOPS, in place of the rules'.")
    ] = None,
    layout: Annotated[
        str | None, typer.Option(help="Attention's layout: BNSD, BSND, BSH, SBH or TND. Default: inferred.")
    ] = None,
    sparse_mode: Annotated[
        int | None, typer.Option(min=0, max=3, help="Attention's sparse mode; 2 and 3 are causal.")
    ] = None,
    lengths: Annotated[str, typer.Option(help="For TND, each sample's length, as in 512,1024.")] = "",
    top: _Top = 20,
    skill: _Skill = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the FLOPs, time and share of the chip's peak of each matmul and attention kernel."""
    from skillgrow.kit import InputError
    from skillgrow.kit import validate as validated
    from skillgrow.scenarios.ascend_profile import mfu as analysis
    from skillgrow.scenarios.ascend_profile.blocks import mfu_blocks
    from skillgrow.scenarios.ascend_profile.flops import Attention

    rules = _rules(skill)
    known = f"one of {', '.join(rules.hardware.peaks)} (npu-smi info shows which)"
    if chip is None:
        raise InputError("a profile does not record its chip.", hint=f"Pass --chip with {known}.")
    if peak is None and analysis.known_chip(chip, rules) is None:
        raise InputError(f'no peak is known for the chip "{chip}".', hint=f"Name {known}, or pass --peak.")
    options = {
        "layout": layout and layout.upper(),
        "sparse_mode": sparse_mode,
        "lengths": lengths.replace(",", " ").split(),
    }
    report = analysis.mfu(paths, rules, chip, validated(Attention, options, "the options"), peak)
    _show(report, mfu_blocks(report, top), as_json)


@app.command()
def ranks(
    paths: _Paths,
    stages: Annotated[
        int | None, typer.Option(min=1, help="The number of pipeline stages. Default: as recorded.")
    ] = None,
    top: _Top = 32,
    skill: _Skill = None,
    as_json: JsonFlag = False,
) -> None:
    """Find slow ranks, nodes and links, and say whether host, compute or communication is the cause."""
    from skillgrow.scenarios.ascend_profile import ranks as analysis
    from skillgrow.scenarios.ascend_profile.blocks import ranks_blocks

    report = analysis.ranks(paths, _rules(skill), stages)
    _show(report, ranks_blocks(report, top), as_json)


@app.command()
def diff(
    base: Annotated[Path, typer.Argument(help="A profile, in any form that `totals` reads.")],
    head: Annotated[Path, typer.Argument(help="The profile to compare with it.")],
    by_name: Annotated[
        bool, typer.Option("--by-name", help="By kernel name, even where there are types.")
    ] = False,
    steps: Annotated[
        tuple[int, int], typer.Option(help="The steps that each profile covers, to compare one step of each.")
    ] = (1, 1),
    top: _Top = 20,
    skill: _Skill = None,
    as_json: JsonFlag = False,
) -> None:
    """Show which kernels account for the change in device time between two profiles."""
    from skillgrow.scenarios.ascend_profile.blocks import changes_blocks
    from skillgrow.scenarios.ascend_profile.changes import changes

    if min(steps) < 1:
        raise typer.BadParameter("each profile covers at least 1 step.", param_hint="--steps")
    report = changes(base, head, _rules(skill), by_name, steps)
    _show(report, changes_blocks(report, top), as_json)


@app.command()
def query(
    path: Annotated[Path, typer.Argument(help="A profiler's SQLite database, or the folder that holds it.")],
    sql: Annotated[
        str | None, typer.Argument(help="One SELECT. Default: list the tables and columns.")
    ] = None,
    rows: Annotated[int, typer.Option(min=1, max=100_000, help="The most rows to return.")] = 200,
    seconds: Annotated[float, typer.Option(min=0.01, max=3600, help="Stop the query after this long.")] = 10,
    as_json: JsonFlag = False,
) -> None:
    """Ask a profiler database a question in SQL. It is only read."""
    from skillgrow.scenarios.ascend_profile.query import query as ask

    answer = ask(path, sql, rows, seconds)
    if as_json:
        print_json(answer)
    else:
        print_table(answer.columns, answer.rows)
    if answer.truncated:
        warn(f"There are more than {rows:,} rows. Aggregate them, or raise --rows.")


def _rules(skill: Path | None) -> "ProfileRules":
    from skillgrow.kit import active_skill
    from skillgrow.scenarios.ascend_profile.rules import load_rules

    return load_rules(active_skill("ascend-profile", skill).folder)


def _show(report: "Record", blocks: Iterable["Block"], as_json: bool) -> None:
    if as_json:
        print_json(report)
    else:
        print_blocks(blocks)
