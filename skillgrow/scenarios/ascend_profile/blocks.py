"""Each analysis as tables and text, for the terminal and the dashboard alike."""

from collections.abc import Iterable, Iterator, Sequence

from skillgrow.kit import TableBlock, TextBlock, joined, phrase
from skillgrow.scenarios.ascend_profile.changes import ProfileChanges
from skillgrow.scenarios.ascend_profile.mfu import Mfu
from skillgrow.scenarios.ascend_profile.ranks import Ranks
from skillgrow.scenarios.ascend_profile.rules import UNKNOWN, ProfileFinding
from skillgrow.scenarios.ascend_profile.totals import Total, Totals, short_name
from skillgrow.scenarios.ascend_profile.validation import Validation

Blocks = Iterator[TableBlock | TextBlock]

_TIME_COLUMNS = (
    *(phrase("Core"), phrase("Calls"), phrase("Total (us)")),
    *(phrase("Mean (us)"), phrase("Longest (us)"), phrase("Of compute")),
)
_LARGEST_UNCOVERED = 5


def totals_blocks(report: Totals, top: int = 20) -> Blocks:
    def cells(label: str, row: Total) -> tuple[str, ...]:
        times = (_figure(time, ",.3f") for time in (row.total_us, row.mean_us, row.max_us))
        return short_name(label), row.core, f"{row.count:,}", *times, _figure(row.share, ".1%")

    lines = [phrase("Compute {time:,.1f} us.", time=report.compute_us)]
    if report.communication_us:
        lines.append(
            phrase("Communication {time:,.1f} us, which may overlap it.", time=report.communication_us)
        )
    origin = (
        report.sources[0] if len(report.sources) == 1 else phrase("{n:file}, added up", n=len(report.sources))
    )
    yield TextBlock(
        title=phrase("Device time"), text=joined([*lines, phrase("From {origin}.", origin=origin)])
    )
    if report.typed:
        rows = [cells(row.op_type, row) for row in report.totals]
        yield _table(phrase("By operator type"), (phrase("Type"), *_TIME_COLUMNS), rows, top)
    if any(row.op_type == UNKNOWN for row in report.totals):
        rows = [cells(row.name, row) for row in report.by_name]
        yield _table(phrase("By kernel name"), (phrase("Name"), *_TIME_COLUMNS), rows, top)
    yield from _findings(report.findings)


def changes_blocks(report: ProfileChanges, top: int = 20) -> Blocks:
    lines = [
        phrase(
            "{what}: from {old:,.1f} to {new:,.1f} us ({change:+,.1f}).",
            what=what,
            old=old,
            new=new,
            change=new - old,
        )
        for what, old, new in (
            (phrase("Compute"), report.base_compute_us, report.head_compute_us),
            (phrase("Communication"), report.base_communication_us, report.head_communication_us),
        )
        if old or new
    ]
    yield TextBlock(title=phrase("Device time"), text=joined(lines, "\n"))
    columns = (
        *(phrase("Type") if report.by == "type" else phrase("Name"), phrase("Calls"), phrase("Base (us)")),
        *(phrase("Change (us)"), phrase("From calls"), phrase("From speed"), phrase("Of the change")),
    )
    rows = [
        (
            short_name(row.name),
            f"{row.base_count:g} -> {row.head_count:g}",
            f"{row.base_us:,.1f}",
            *(f"{time:+z,.1f}" for time in (row.change_us, row.from_calls_us, row.from_speed_us)),
            _figure(row.share, "z.1%"),
        )
        for row in report.changes
    ]
    yield _table(phrase("The largest changes"), columns, rows, top)
    yield from _findings(report.findings)


def mfu_blocks(report: Mfu, top: int = 20) -> Blocks:
    lines = [phrase("No overall figure.")]
    if report.mfu is not None:
        lines = [phrase("{share:.1%} of the peak, weighted by time.", share=report.mfu)]
    if report.covered_share is not None:
        lines.append(
            phrase("The kernels with an MFU take {share:.1%} of compute time.", share=report.covered_share)
        )
    if rest := list(report.uncovered.items())[:_LARGEST_UNCOVERED]:
        lines.append(
            phrase("Not covered: {types}.", types=", ".join(f"{name} {share:.1%}" for name, share in rest))
        )
    yield TextBlock(title=phrase("MFU on {chip}", chip=report.chip), text=joined(lines))
    columns = (
        *(phrase("Type"), phrase("Inputs"), phrase("Dtype"), phrase("Calls"), phrase("GFLOPs a call")),
        *(phrase("Total (us)"), "TFLOPS", phrase("Peak"), "MFU", phrase("Notes")),
    )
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
    yield _table(phrase("Matmul and attention"), columns, rows, top)
    yield from _findings(report.findings)


def ranks_blocks(report: Ranks, top: int = 32) -> Blocks:
    slow = ", ".join(map(str, report.slow_ranks)) or phrase("None")
    text = phrase(
        "{slow}, among {n:rank} in {stages:stage}.", slow=slow, n=len(report.ranks), stages=len(report.stages)
    )
    if all(len(stage) == 1 for stage in report.stages):
        text = phrase("No rank has a peer in its stage to be compared with.")
    yield TextBlock(title=phrase("Slow ranks"), text=text)
    columns = (
        *(phrase("Rank"), phrase("Pipeline stage"), phrase("Node")),
        *(phrase("Computing (us)"), phrase("Communication (us)"), phrase("Free (us)")),
        *(phrase("Compute"), phrase("Comm."), phrase("Host"), phrase("Slow in")),
    )
    rows = [
        (
            *map(str, (row.rank, row.stage, row.node)),
            *(_figure(time, ",.0f") for time in (row.computing_us, row.communication_us, row.free_us)),
            *(_figure(row.excess[cause], "+z.1%") for cause in ("compute", "communication", "host")),
            row.cause or "",
        )
        for row in sorted(report.ranks, key=lambda row: row.cause is None)
    ]
    yield _table(phrase("A mean step, and the excess over the rank's peers"), columns, rows, top)
    if report.links:
        rows = [
            (
                link.link,
                link.transport,
                f"{link.megabytes:,.1f}",
                f"{link.gb_per_s:.2f}",
                "slow" if link.slow else "",
            )
            for link in report.links
        ]
        headings = phrase("Link"), phrase("Transport"), "MB", "GB/s", ""
        yield _table(phrase("Links, the weakest first"), headings, rows, top // 4)
    yield from _findings(report.findings)


def validation_blocks(report: Validation) -> Blocks:
    for profile in report.profiles:
        lines = [f"{reason.level}: {reason.evidence} {reason.suggestion}" for reason in profile.reasons]
        yield TextBlock(
            title=f"{profile.path}: {profile.status}", text="\n".join(lines) or phrase("Nothing is missing.")
        )


def _figure(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def _table(title: str, columns: tuple[str, ...], rows: Sequence[tuple[str, ...]], top: int) -> TableBlock:
    if len(rows) > top:
        title = phrase("{title} (first {n} of {total})", title=title, n=top, total=len(rows))
    return TableBlock(title=title, columns=columns, rows=tuple(rows[:top]))


def _findings(findings: Iterable[ProfileFinding]) -> Blocks:
    for finding in findings:
        evidence = phrase("Evidence: {evidence}.", evidence=finding.evidence)
        yield TextBlock(title=finding.summary, text=joined([evidence, finding.suggestion], "\n"))
