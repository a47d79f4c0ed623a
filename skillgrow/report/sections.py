"""A run's report as plain blocks, for the terminal, Markdown, HTML and the dashboard alike."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from skillgrow.measure.checks import as_text
from skillgrow.records import (
    Change,
    Comparison,
    Diagnosis,
    Evidence,
    Report,
    Scores,
    TableBlock,
    TextBlock,
    TurnedDown,
)
from skillgrow.report.comparison import comparison_page
from skillgrow.report.page import DiffBlock, Page, Section, Tone, cut, spent, unreadable_table
from skillgrow.wording import joined, percent, phrase, points, shorten

_BRIEF_ROWS, _BRIEF_DIFF_LINES, _FULL_ROWS = 8, 60, 200
_VERDICTS: dict[str, tuple[str, Tone]] = {
    "accepted": (phrase("accepted"), "good"),
    "needs_review": (phrase("needs review"), "open"),
    "rejected": (phrase("rejected"), "bad"),
    "no_change": (phrase("no change"), "plain"),
}
_WORDS = {
    "dropped": phrase("dropped"),
    "refused": phrase("refused"),
    "undecided": phrase("undecided"),
    "broken": phrase("broken"),
    "now_wrong": phrase("now wrong"),
    "fixed": phrase("fixed"),
    "baseline": phrase("baseline"),
    "search": phrase("search"),
    "gate": phrase("gate"),
    "train": phrase("train"),
    "holdout": phrase("holdout"),
}


def page_of(result: Report | Comparison) -> Page:
    return report_page(result) if isinstance(result, Report) else comparison_page(result)


def report_page(report: Report, brief: bool = False) -> Page:
    """The answer comes first: whether it helped and what changed. The evidence follows."""
    verdict, tone = _VERDICTS[report.verdict]
    versions = f"{report.baseline} → {report.version}" if report.version else report.baseline
    return Page(
        headline=phrase(
            "{skill} {versions}: {verdict}", skill=report.skill, versions=versions, verdict=verdict
        ),
        tone=tone,
        answer=report.reason,
        sections=tuple(_sections(report, brief)),
        cost=_cost(report),
        advice=_advice(report),
    )


def next_command(report: Report) -> str:
    settle, version = report.settle, report.version
    if version and settle and settle.executions:
        prove = ["skillgrow", "prove", report.skill, version, "--budget", str(settle.executions)]
        return shlex.join(prove) + report.model_flags
    if version:
        return shlex.join(["skillgrow", "apply", report.skill, version])
    return shlex.join(["skillgrow", "show", report.run]) if report.trials or report.diagnoses else ""


def _sections(report: Report, brief: bool) -> Iterator[Section]:
    most = _BRIEF_ROWS if brief else _FULL_ROWS
    if report.edits:
        yield cut(_edit_table(report), 20 if brief else 10 * most)
    if report.diff:
        yield _diff(report, brief)
    if measured := [
        (s, scores) for s in ("holdout", "train") if (scores := getattr(report, s)).baseline is not None
    ]:
        columns: tuple[str, ...] = (
            phrase("Split"),
            phrase("Cases"),
            phrase("Repeats"),
            phrase("Before"),
            phrase("After"),
        )
        columns += (phrase("Gain"), phrase("95% interval"))
        yield TableBlock(
            title=phrase("Scores"), columns=columns, rows=tuple(_score_row(*each) for each in measured)
        )
    if report.gate == "deterministic" and report.changes:
        yield change_table(report.changes, 5 if brief else most)
    elif report.worse:
        yield TextBlock(title=phrase("Reliably worse"), text=", ".join(report.worse))
    if report.diagnoses:
        title = phrase("Diagnoses ({n:train case} failed)", n=report.failing)
        yield cut(diagnosis_table(report.diagnoses, title if report.failing else phrase("Diagnoses")), most)
    if others := [trial for trial in report.trials if trial.outcome != "kept"]:
        rows = tuple((_WORDS[t.outcome], shorten(t.patch.reason), t.why) for t in others)
        columns3 = ("", phrase("Patch"), phrase("Why"))
        yield cut(TableBlock(title=phrase("Patches left out"), columns=columns3, rows=rows), most)
    if report.unreadable:
        yield cut(unreadable_table(report.unreadable), most)
    if cautions := cautions_of(report):
        yield TextBlock(title=phrase("Cautions"), text=joined(cautions, "\n"))
    if report.seconds and not brief:
        rows2 = tuple(
            (_WORDS.get(stage, stage), f"{seconds:,.1f}") for stage, seconds in report.seconds.items()
        )
        yield TableBlock(title=phrase("Time"), columns=(phrase("Stage"), phrase("Seconds")), rows=rows2)


def cautions_of(report: Report) -> list[str]:
    return [*map(_turned_down, report.turned_down), *report.cautions, *_about_cases(report)]


def _edit_table(report: Report) -> TableBlock:
    rows = tuple(
        (number, shorten(trial.patch.reason), trial.why, None if trial.worth is None else points(trial.worth))
        for number, trial in enumerate(report.edits, 1)
    )
    columns = ("#", phrase("Edit"), phrase("Why it was kept"), phrase("Estimated gain"))
    shown = 4 if any(row[3] for row in rows) else 3
    title = phrase("Edits") if report.version else phrase("Edits that were tested")
    return TableBlock(title=title, columns=columns[:shown], rows=tuple(row[:shown] for row in rows))


def _diff(report: Report, brief: bool) -> DiffBlock:
    lines, title = report.diff.splitlines(), phrase("Patch")
    if brief and len(lines) > _BRIEF_DIFF_LINES:
        lines = lines[:_BRIEF_DIFF_LINES]
        title = phrase("The start of the patch; `skillgrow show {run} --patch` prints it all", run=report.run)
    return DiffBlock(title=title, text="\n".join(lines))


def _turned_down(earlier: TurnedDown) -> str:
    facts = {
        "rejected": phrase(
            "Patches that repeat {version} were left out: it was rejected.", version=earlier.version
        ),
        "rolled_back": phrase(
            "Patches that repeat {version} were left out: it was rolled back.", version=earlier.version
        ),
        "dropped": phrase("Patches that were dropped from {version} were left out.", version=earlier.version),
    }
    return joined([facts[earlier.action], earlier.note and phrase("The note was: {note}", note=earlier.note)])


def _about_cases(report: Report) -> Iterator[str]:
    if report.drafted:
        yield phrase("A model drafted {n} of the cases.", n=report.drafted)
    if report.grades_reviewed:
        yield phrase(
            "The grader agreed with a person on {agreed} of the {n:grade} that were checked.",
            agreed=report.grades_agreed,
            n=report.grades_reviewed,
        )


def _cost(report: Report) -> str:
    return phrase(
        "Run {run} used {spent} in {seconds} s. The search stopped because {why}.",
        run=report.run,
        spent=spent(report.executions, report.budget, report.usage),
        seconds=round(sum(report.seconds.values())),
        why=report.stopped,
    )


def _advice(report: Report) -> tuple[str, ...]:
    command, settle = report.next or next_command(report), report.settle
    if not report.version or report.verdict == "accepted":
        return (phrase("Next: {command}", command=command),) if command else ()
    skill, version = shlex.quote(report.skill), report.version
    take = phrase("To take it as it is: {command}", command=f"skillgrow apply {skill} {version}")
    if settle and settle.executions:
        price = phrase(", about ${dollars:.2f}", dollars=settle.dollars) if settle.dollars else ""
        return phrase(
            "To settle it ({n:more execution}{price}): {command}",
            n=settle.executions,
            price=price,
            command=command,
        ), take
    if settle:
        new_cases = max(3 * settle.cases, 4)  # A third of them will be held out.
        more = phrase(
            "To settle it, add {n:new case} like those that it mends (`{suggest}`), then: {command}",
            n=new_cases,
            suggest=f"skillgrow cases suggest {skill} --count {new_cases}{report.model_flags}",
            command=f"skillgrow prove {skill} {version} --budget 40{report.model_flags}",
        )
        return more, take
    if len(report.edits) > 1:
        revise = f"skillgrow revise {skill} {version} --drop N{report.model_flags}"
        return phrase("To measure it without an edit: {command}", command=revise), take
    return (take,)


def diagnosis_table(diagnoses: Sequence[Diagnosis], title: str) -> TableBlock:
    rows = tuple(
        (
            len(d.cases),
            d.cause if d.fault == "skill" else f"{d.cause} ({d.fault})",
            shorten(d.summary, 200),
            place(d.evidence[0]) if d.evidence else "",
        )
        for d in diagnoses
    )
    columns = (phrase("Cases"), phrase("Cause"), phrase("What went wrong"), phrase("Evidence"))
    return TableBlock(title=title, columns=columns, rows=rows)


def change_table(changes: Sequence[Change], most: int = _FULL_ROWS) -> TableBlock:
    tally = [joined([str(number), _WORDS[kind]]) for kind, number in Counter(c.kind for c in changes).items()]
    rows = tuple(
        (
            _WORDS[c.kind],
            c.case,
            _WORDS[c.split],
            c.check,
            *(shorten(as_text(value), 60) for value in (c.expected, c.was, c.now)),
        )
        for c in sorted(changes, key=lambda change: (change.kind == "fixed", change.split == "train"))[:most]
    )
    columns = (
        phrase("Case"),
        phrase("Split"),
        phrase("Check"),
        phrase("Expected"),
        phrase("Before"),
        phrase("After"),
    )
    title = phrase("Checks ({tally})", tally=joined(tally, ", "))
    return cut(TableBlock(title=title, columns=("", *columns), rows=rows), most, len(changes))


def place(evidence: Evidence) -> str:
    spots = [evidence.source]
    if evidence.page is not None:
        spots.append(phrase("page {number}", number=str(evidence.page)))
    if evidence.row is not None:
        spots.append(phrase("row {number}", number=str(evidence.row)))
    if evidence.step is not None:
        spots.append(phrase("step {number}", number=str(evidence.step)))
    return joined(spots, ", ")


def _score_row(split: str, scores: Scores) -> tuple[str | int, ...]:
    interval = ""
    if split == "holdout" and scores.cases > 1 and scores.low is not None and scores.high is not None:
        interval = phrase("{low} to {high}", low=points(scores.low), high=points(scores.high))
    gain = "-" if scores.gain is None else points(scores.gain)
    before, after = percent(scores.baseline), percent(scores.candidate)
    return _WORDS[split], scores.cases, scores.repeats, before, after, gain, interval
