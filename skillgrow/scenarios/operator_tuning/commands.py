"""The `operator` commands that judge a candidate kernel."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from skillgrow.kit import JsonFlag, print_blocks, print_json, warn

if TYPE_CHECKING:
    from skillgrow.scenarios.operator_tuning.comparison import TuningReport

app = typer.Typer()

_MinGain = Annotated[float, typer.Option(min=0, max=99, help="The smallest gain that counts, in percent.")]
_MaxSpeedup = Annotated[
    float, typer.Option(min=1, help="A larger speed-up than this is implausible, and so unproven.")
]
_Precision = Annotated[
    Literal["close", "relative"],
    typer.Option(help="The rule for floats: as numpy.isclose, or by relative error alone."),
]
_Strict = Annotated[bool, typer.Option("--strict", help="Exit 1 unless a candidate is kept.")]


@app.command()
def compare(
    paths: Annotated[
        list[Path], typer.Argument(help="One operator's reports, or folders of them.", metavar="PATH")
    ],
    baseline: Annotated[
        str | None,
        typer.Option(help="The implementation to beat. Default: baseline or torch, else the first."),
    ] = None,
    precision: _Precision = "close",
    min_gain: _MinGain = 0,
    max_speedup: _MaxSpeedup = 100,
    strict: _Strict = False,
    as_json: JsonFlag = False,
) -> None:
    """Decide from reports whether a candidate is correct and really faster."""
    from skillgrow.kit import InputError
    from skillgrow.scenarios.operator_tuning import comparison
    from skillgrow.scenarios.operator_tuning.reports import read_reports

    report = comparison.compare(read_reports(paths, precision), baseline, min_gain, max_speedup)
    if not (report.candidates or report.pipes):
        raise InputError(
            "no precision result, time or pipe ratio was found.",
            file=paths[0],
            hint="A time needs its unit in its key, as in median_us. Or write records of the form "
            "{name, baseline: [forward, reverse], candidate: [forward, reverse], correct}.",
        )
    _finish(report, as_json, strict)


@app.command()
def measure(
    baseline: Annotated[Path, typer.Argument(help="The source folder to beat. It is copied, never changed.")],
    candidate: Annotated[Path, typer.Argument(help="The changed source folder.")],
    check: Annotated[str, typer.Option(help="Exits 0 if the output is right. It may also give a report.")],
    benchmark: Annotated[str, typer.Option(help='Prints a time for each case, as in "large: 12.5 us".')],
    build: Annotated[str, typer.Option(help="Runs first, in each folder.")] = "",
    editable: Annotated[
        list[str] | None,
        typer.Option(help="A glob of the kernel's own files. Default: worked out from the commands."),
    ] = None,
    rounds: Annotated[
        int,
        typer.Option(min=2, help="Timed runs of each side in each order. Noise may take six times as many."),
    ] = 6,
    report: Annotated[Path | None, typer.Option(help="Write every sample and the verdict as JSON.")] = None,
    sandbox: Annotated[str, typer.Option(help="process, bubblewrap or docker.")] = "process",
    image: Annotated[str | None, typer.Option(help="The image for docker.")] = None,
    device: Annotated[
        list[str] | None, typer.Option(help="A device to pass in, such as /dev/davinci0.")
    ] = None,
    env: Annotated[list[str] | None, typer.Option(help="The name of a variable to pass in.")] = None,
    readable: Annotated[list[str] | None, typer.Option(help="A folder to show, such as a toolchain.")] = None,
    timeout: Annotated[float | None, typer.Option(help="Seconds for each command.")] = None,
    precision: _Precision = "close",
    min_gain: _MinGain = 0,
    max_speedup: _MaxSpeedup = 100,
    strict: _Strict = False,
    as_json: JsonFlag = False,
) -> None:
    """Build both folders, check the candidate, then time both in forward and reverse order."""
    from skillgrow.kit import SandboxConfig, open_sandbox, scratch_folder, validate
    from skillgrow.scenarios.operator_tuning import comparison, live
    from skillgrow.scenarios.operator_tuning.reports import write_report
    from skillgrow.scenarios.operator_tuning.trees import copy_trees

    steps = {
        "build": build,
        "check": check,
        "benchmark": benchmark,
        "rounds": rounds,
        "editable": editable or (),
        "precision": precision,
    }
    box = {
        "type": sandbox,
        "image": image,
        "devices": device,
        "env": env,
        "readable": readable,
        "timeout": timeout,
    }
    config = validate(SandboxConfig, {key: value for key, value in box.items() if value}, "the sandbox")
    harness = live.LiveHarness(validate(live.Commands, steps, "the commands"), open_sandbox(config))
    with scratch_folder() as scratch:
        measured = harness.measure(*copy_trees(scratch, baseline, candidate))
    result = comparison.compare(measured, min_gain=min_gain, max_speedup=max_speedup)
    if report:
        write_report(report, measured, result)
        warn(f"Wrote {report}", "dim")
    _finish(result, as_json, strict)


def _finish(report: "TuningReport", as_json: bool, strict: bool) -> None:
    from skillgrow.scenarios.operator_tuning.blocks import comparison_blocks

    if as_json:
        print_json(report)
    else:
        print_blocks(comparison_blocks(report))
    if strict and report.verdict != "kept":
        raise typer.Exit(1)
