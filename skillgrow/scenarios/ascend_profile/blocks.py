"""Each analysis as tables and text, for the terminal and the dashboard alike."""

from collections.abc import Iterable, Iterator, Sequence

from skillgrow.records import TableBlock, TextBlock
from skillgrow.scenarios.ascend_profile.kernels import UNKNOWN
from skillgrow.scenarios.ascend_profile.mfu import Mfu
from skillgrow.scenarios.ascend_profile.ranks import Ranks
from skillgrow.scenarios.ascend_profile.rules import Finding
from skillgrow.scenarios.ascend_profile.totals import Total, Totals
from skillgrow.scenarios.ascend_profile.validation import Validation
from skillgrow.wording import count

Blocks = Iterator[TableBlock | TextBlock]

_TIME_COLUMNS = ("Core", "Calls", "Total (us)", "Mean (us)", "Longest (us)", "Of compute")


def totals_blocks(report: Totals, top: int = 20) -> Blocks:
    def cells(label: str, row: Total) -> tuple[str, ...]:
        times = (_figure(time, ",.3f") for time in (row.total_us, row.mean_us, row.max_us))
        return label, row.core, f"{row.count:,}", *times, _figure(row.share, ".1%")

    text = f"Compute {report.compute_us:,.1f} us"
    if report.communication_us:
        text += f"; communication {report.communication_us:,.1f} us, which may overlap it"
    origin = report.sources[0] if len(report.sources) == 1 else f"{len(report.sources)} files, added up"
    yield TextBlock(title="Device time", text=f"{text}. From {origin}.")
    if report.typed:
        rows = [cells(row.op_type, row) for row in report.totals]
        yield _table("By operator type", ("Type", *_TIME_COLUMNS), rows, top)
    if any(row.op_type == UNKNOWN for row in report.totals):
        rows = [cells(row.name, row) for row in report.by_name]
        yield _table("By kernel name", ("Name", *_TIME_COLUMNS), rows, top)
    yield from _findings(report.findings)


def mfu_blocks(report: Mfu, top: int = 20) -> Blocks:
    overall = "No overall figure" if report.mfu is None else f"{report.mfu:.1%} of the peak, weighted by time"
    yield TextBlock(title=f"MFU on {report.chip}", text=f"{overall}.")
    columns = ("Type", "Inputs", "Dtype", "Calls", "GFLOPs a call", "Total (us)", "TFLOPS", "Peak", "MFU")
    rows = [
        (
            group.op_type,
            group.input_shapes,
            group.dtype,
            f"{group.count:,}",
            _figure(group.flops and group.flops / 1e9, ",.3f"),
            _figure(group.total_us, ",.1f"),
            _figure(group.achieved_tflops, ".1f"),
            _figure(group.peak_tflops, "g"),
            _figure(group.mfu, ".1%"),
            group.note,
        )
        for group in report.groups
    ]
    yield _table("Matmul and attention", (*columns, "Note"), rows, top)
    yield from _findings(report.findings)


def ranks_blocks(report: Ranks, top: int = 32) -> Blocks:
    slow = ", ".join(map(str, report.slow_ranks)) or "None"
    text = f"{slow}, among {count(len(report.ranks), 'rank')} in {count(len(report.stages), 'stage')}."
    if all(len(stage) == 1 for stage in report.stages):
        text = "No rank has a peer in its stage to be compared with."
    yield TextBlock(title="Slow ranks", text=text)
    columns = ("Rank", "Stage", "Node", "Computing (us)", "Communication (us)", "Free (us)")
    rows = [
        (
            *map(str, (row.rank, row.stage, row.node)),
            *(_figure(time, ",.0f") for time in (row.computing_us, row.communication_us, row.free_us)),
            *(_figure(row.excess[cause], "+z.1%") for cause in ("compute", "communication", "host")),
            row.cause or "",
        )
        for row in sorted(report.ranks, key=lambda row: row.cause is None)
    ]
    title = "A mean step, and the excess over the stage's median"
    yield _table(title, (*columns, "Compute", "Comm.", "Host", "Slow in"), rows, top)
    if report.links:
        rows = [
            (link.link, link.transport, f"{link.megabytes:,.1f}", f"{link.gb_per_s:.2f}", "slow" * link.slow)
            for link in report.links
        ]
        yield _table("Links, the weakest first", ("Link", "Transport", "MB", "GB/s", ""), rows, top // 4)
    yield from _findings(report.findings)


def validation_blocks(report: Validation) -> Blocks:
    for profile in report.profiles:
        lines = [f"{reason.level}: {reason.evidence} {reason.suggestion}" for reason in profile.reasons]
        yield TextBlock(
            title=f"{profile.path}: {profile.status}", text="\n".join(lines) or "Nothing is missing."
        )


def _figure(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def _table(title: str, columns: tuple[str, ...], rows: Sequence[tuple[str, ...]], top: int) -> TableBlock:
    if len(rows) > top:
        title += f" (first {top} of {len(rows):,})"
    return TableBlock(title=title, columns=columns, rows=tuple(rows[:top]))


def _findings(findings: Iterable[Finding]) -> Blocks:
    for finding in findings:
        yield TextBlock(title=finding.summary, text=f"Evidence: {finding.evidence}.\n{finding.suggestion}")
