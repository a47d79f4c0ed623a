"""A comparison as tables and text, for the terminal and the dashboard alike."""

from collections.abc import Iterator

from skillgrow.records import TableBlock, TextBlock
from skillgrow.scenarios.operator_tuning.comparison import Comparison
from skillgrow.scenarios.operator_tuning.speed import Speed

_COLUMNS = ("Case", "Order", "Baseline (us)", "Candidate (us)", "Change", "95% interval", "Outcome", "Notes")
_METRICS = {"device": "total device time", "latency": "time", "primary": "the primary kernel's time"}


def comparison_blocks(report: Comparison) -> Iterator[TableBlock | TextBlock]:
    for candidate in report.candidates:
        precision = candidate.precision
        text = f"{candidate.reason}\nPrecision {precision.status}: {precision.note}."
        yield TextBlock(title=f"{candidate.name}: {candidate.verdict}", text=text)
        for metric, measure in _METRICS.items():
            rows = [row for timing in candidate.timings if timing.metric == metric for row in _rows(timing)]
            if rows:
                title = f"{candidate.name} against {report.baseline or 'the baseline'}, by {measure} a call"
                filled = [index for index in range(len(_COLUMNS)) if any(row[index] for row in rows)]
                columns, *cells = (tuple(row[index] for index in filled) for row in (_COLUMNS, *rows))
                yield TableBlock(title=title, columns=columns, rows=tuple(cells))
    for fault in report.diagnoses:
        among = f" ({', '.join(fault.cases[:6])})" if len(fault.cases) > 1 else ""
        text = f"Failed cases: {fault.count}{among}.\nEvidence: {fault.evidence}.\n{fault.suggestion}"
        yield TextBlock(title=fault.summary, text=text)
    for pipes in report.pipes:
        limit = f"is limited by its {pipes.limiting} pipe" if pipes.limiting else "has no limiting pipe"
        busy = ", ".join(f"{pipe} {ratio:.0%}" for pipe, ratio in pipes.ratios.items())
        text = f"Evidence: on the {pipes.core} core, {busy}.\n{pipes.suggestion}"
        yield TextBlock(title=f"{pipes.kernel or 'The kernel'} {limit}.", text=text)


def _rows(timing: Speed) -> Iterator[tuple[str, ...]]:
    orders = ("forward", "reverse") if len(timing.change_percent) == 2 else ("",)
    for index, order in enumerate(orders):
        interval = timing.interval_percent[index] if timing.interval_percent else None
        yield (
            "" if index else timing.case,
            order,
            f"{timing.baseline_us[index]:,.3f}",
            f"{timing.candidate_us[index]:,.3f}",
            f"{timing.change_percent[index]:+,.2f}%",
            f"{interval[0]:+,.1f}% to {interval[1]:+,.1f}%" if interval else "",
            "" if index else timing.outcome,
            "" if index else "; ".join(timing.flags),
        )
