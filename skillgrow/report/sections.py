"""A run's report as plain blocks, for the terminal, Markdown and HTML alike."""

from collections import Counter
from collections.abc import Iterator, Sequence

from skillgrow.measure.checks import as_text
from skillgrow.records import Change, Diagnosis, Evidence, Report, Scores, TableBlock, TextBlock, Usage
from skillgrow.wording import count, joined, percent, phrase, points

Section = TextBlock | TableBlock

DIFF_TITLE = "Patch"
_BRIEF_ROWS, _BRIEF_DIFF_LINES, _FULL_ROWS = 8, 60, 200


def sections(report: Report, brief: bool = False) -> Iterator[Section]:
    """What failed, what changed, whether it is better and what broke. The verdict is left to the caller."""
    most = _BRIEF_ROWS if brief else _FULL_ROWS
    if report.diagnoses:
        title = f"Diagnoses ({count(report.failing, 'train case')} failed)" if report.failing else "Diagnoses"
        yield _cut(diagnosis_table(report.diagnoses, title), most)
    if report.trials:
        ordered = sorted(report.trials, key=lambda trial: trial.outcome != "kept")
        tally = ", ".join(f"{n} {outcome}" for outcome, n in Counter(t.outcome for t in ordered).items())
        rows = tuple((trial.outcome, shorten(trial.patch.reason), trial.why) for trial in ordered)
        yield _cut(TableBlock(title=f"Candidates ({tally})", columns=("", "Patch", "Why"), rows=rows), most)
    if report.diff:
        lines = report.diff.splitlines()
        if brief and len(lines) > _BRIEF_DIFF_LINES:
            lines[_BRIEF_DIFF_LINES:] = [
                f"… {len(lines) - _BRIEF_DIFF_LINES} more lines: skillgrow show {report.run} --patch"
            ]
        yield TextBlock(title=DIFF_TITLE, text="\n".join(lines))
    if report.gate == "deterministic" and report.changes:
        yield _cut(change_table(report.changes), 5 if brief else most)
    elif report.worse:
        yield TextBlock(title="Reliably worse", text=", ".join(report.worse))
    if measured := [
        (n, s) for n, s in (("train", report.train), ("holdout", report.holdout)) if s.baseline is not None
    ]:
        columns = ("Split", "Cases", "Repeats", "Before", "After", "Gain", "95% interval")
        yield TableBlock(
            title="Scores", columns=columns, rows=tuple(_score_row(*split) for split in measured)
        )
    if report.unreadable:
        rows2 = tuple((bad.id, bad.message) for bad in report.unreadable)
        yield _cut(TableBlock(title="Unreadable, and left out", columns=("Case", "Why"), rows=rows2), most)
    if report.cautions:
        yield TextBlock(title="Cautions", text="\n".join(report.cautions))


def spent(executions: int, budget: int, usage: Usage) -> str:
    parts = [phrase("{n:execution}", n=executions)]
    if budget:
        parts = [phrase("{n} of {budget:execution}", n=executions, budget=budget)]
    if usage.tokens:
        parts.append(phrase("{n:token}", n=usage.tokens))
    if usage.unpriced_tokens and usage.cost:
        parts.append(phrase("at least ${dollars:.2f}", dollars=float(usage.cost)))
    elif usage.unpriced_tokens:
        parts.append(phrase("price unknown"))
    elif usage.cost:
        parts.append(phrase("${dollars:.2f}", dollars=float(usage.cost)))
    return joined(parts, ", ")


def spending(report: Report) -> str:
    spent = [f"{report.executions:,} of {count(report.budget, 'execution')}"]
    spent += [count(report.usage.tokens, "token")] * bool(report.usage.tokens)
    spent += [f"${report.usage.cost:.2f}"] * bool(report.usage.cost)
    seconds = sum(report.seconds.values())
    used = f"Run {report.run} used {', '.join(spent)} in {seconds:.0f} s."
    return f"{used} The search stopped because {report.stopped}."


def diagnosis_table(diagnoses: Sequence[Diagnosis], title: str) -> TableBlock:
    rows = tuple(
        (
            len(d.cases),
            d.cause + (f" ({d.fault})" if d.fault != "skill" else ""),
            shorten(d.summary, 200),
            place(d.evidence[0]) if d.evidence else "",
        )
        for d in diagnoses
    )
    return TableBlock(title=title, columns=("Cases", "Cause", "What went wrong", "Evidence"), rows=rows)


def change_table(changes: Sequence[Change]) -> TableBlock:
    tally = Counter(change.kind.replace("_", " ") for change in changes)
    rows = tuple(
        (
            c.kind.replace("_", " "),
            c.case,
            c.split,
            c.check,
            *(shorten(as_text(v), 60) for v in (c.expected, c.was, c.now)),
        )
        for c in sorted(changes, key=lambda change: (change.kind == "fixed", change.split == "train"))
    )
    return TableBlock(
        title=f"Checks ({', '.join(f'{number} {kind}' for kind, number in tally.items())})",
        columns=("", "Case", "Split", "Check", "Expected", "Before", "After"),
        rows=rows,
    )


def place(evidence: Evidence) -> str:
    spots = (("page", evidence.page), ("row", evidence.row), ("step", evidence.step))
    return ", ".join([evidence.source, *(f"{name} {number}" for name, number in spots if number is not None)])


def shorten(text: str, most: int = 140) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _score_row(split: str, scores: Scores) -> tuple[str | int, ...]:
    known = split == "holdout" and scores.low is not None and scores.high is not None
    interval = f"{points(scores.low or 0)} to {points(scores.high or 0)}" if known else ""
    gain = "-" if scores.gain is None else points(scores.gain)
    return (
        split,
        scores.cases,
        scores.repeats,
        percent(scores.baseline),
        percent(scores.candidate),
        gain,
        interval,
    )


def _cut(table: TableBlock, most: int) -> TableBlock:
    if len(table.rows) <= most:
        return table
    title = f"{table.title}: the first {most} of {len(table.rows):,}"
    return table.model_copy(update={"title": title, "rows": table.rows[:most]})
