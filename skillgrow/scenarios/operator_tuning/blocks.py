"""A comparison as tables and text, for the terminal and the dashboard alike."""

from collections.abc import Iterator

from skillgrow.kit import TableBlock, TextBlock, joined, phrase
from skillgrow.scenarios.operator_tuning.comparison import TuningReport
from skillgrow.scenarios.operator_tuning.speed import Speed

_COLUMNS = (
    *(phrase("Case"), phrase("Order"), phrase("Baseline (us)"), phrase("Candidate (us)")),
    *(phrase("Change"), phrase("95% interval"), phrase("Outcome"), phrase("Notes")),
)
_METRICS = {
    "device": phrase("total device time"),
    "latency": phrase("time"),
    "primary": phrase("the primary kernel's time"),
}


def comparison_blocks(report: TuningReport) -> Iterator[TableBlock | TextBlock]:
    for candidate in report.candidates:
        precision = candidate.precision
        note = phrase("Precision {status}: {note}.", status=precision.status, note=precision.note)
        yield TextBlock(
            title=f"{candidate.name}: {candidate.verdict}", text=joined([candidate.reason, note], "\n")
        )
        for metric, measure in _METRICS.items():
            rows = [row for timing in candidate.timings if timing.metric == metric for row in _rows(timing)]
            if rows:
                title = phrase(
                    "{candidate} against {baseline}, by {measure} a call",
                    candidate=candidate.name,
                    baseline=report.baseline or phrase("the baseline"),
                    measure=measure,
                )
                filled = [index for index in range(len(_COLUMNS)) if any(row[index] for row in rows)]
                columns, *cells = (tuple(row[index] for index in filled) for row in (_COLUMNS, *rows))
                yield TableBlock(title=title, columns=columns, rows=tuple(cells))
    for fault in report.diagnoses:
        among = f" ({', '.join(fault.cases[:6])})" if len(fault.cases) > 1 else ""
        failed = phrase("Failed cases: {n}{among}.", n=fault.count, among=among)
        evidence = phrase("Evidence: {evidence}.", evidence=fault.evidence)
        yield TextBlock(title=fault.sentence(), text=joined([failed, evidence, fault.advice()], "\n"))
    for pipes in report.pipes:
        kernel = pipes.kernel or phrase("The kernel")
        title = phrase("{kernel} has no limiting pipe.", kernel=kernel)
        if pipes.limiting:
            title = phrase("{kernel} is limited by its {pipe} pipe.", kernel=kernel, pipe=pipes.limiting)
        busy = ", ".join(f"{pipe} {ratio:.0%}" for pipe, ratio in pipes.ratios.items())
        evidence = phrase("Evidence: on the {core} core, {busy}.", core=pipes.core, busy=busy)
        yield TextBlock(title=title, text=joined([evidence, pipes.suggestion], "\n"))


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
            "" if index else joined(timing.flags, "; "),
        )
