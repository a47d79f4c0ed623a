"""A comparison's report."""

from collections.abc import Iterator

from skillgrow.records import Comparison, TableBlock, TextBlock
from skillgrow.report.page import Page, Section, Tone, cut, spent, unreadable_table, used
from skillgrow.wording import joined, percent, phrase, points


def comparison_page(comparison: Comparison, brief: bool = False) -> Page:
    names = {"skill": comparison.skill, "a": side_name(comparison.a), "b": side_name(comparison.b)}
    headlines: dict[str, tuple[str, Tone]] = {
        "better": (phrase("{skill}: {b} is better than {a}", **names), "good"),
        "worse": (phrase("{skill}: {b} is worse than {a}", **names), "bad"),
        "undecided": (phrase("{skill}: undecided between {a} and {b}", **names), "open"),
    }
    total = spent(comparison.executions, comparison.budget, comparison.usage)
    return Page(
        *headlines[comparison.outcome],
        answer=comparison.reason,
        sections=tuple(_sections(comparison, 15 if brief else 500)),
        cost=phrase(
            "Run {run} used {spent}. Any earlier executions were reused.", run=comparison.run, spent=total
        ),
        advice=tuple(_advice(comparison)),
    )


def side_name(name: str) -> str:
    return phrase("no skill") if name == "none" else name


def _sections(comparison: Comparison, most: int) -> Iterator[Section]:
    scores, a, b = comparison.scores, side_name(comparison.a), side_name(comparison.b)
    if scores.low is not None and scores.high is not None:
        text = phrase(
            "{gain} points on these cases. On other tasks like them, expect {low} to {high} (95% interval).",
            gain=points(scores.gain or 0),
            low=points(scores.low),
            high=points(scores.high),
        )
        yield TextBlock(title=phrase("Gain"), text=text)
    if differing := [case for case in comparison.cases if case.a != case.b]:
        differing.sort(key=lambda case: (case.case not in comparison.worse, -abs(case.b - case.a)))
        rows = tuple((case.case, percent(case.a), percent(case.b), case.repeats) for case in differing)
        columns = (phrase("Case"), a, b, phrase("Repeats"))
        yield cut(TableBlock(title=phrase("Cases that differ"), columns=columns, rows=rows), most)
    if comparison.worse:
        yield TextBlock(title=phrase("Reliably worse"), text=", ".join(comparison.worse))
    if comparison.uninformative:
        title = phrase("These cases pass with no skill, so they tell nothing about it")
        yield TextBlock(title=title, text=", ".join(comparison.uninformative))
    if used(comparison.usage_a) or used(comparison.usage_b):
        sides = ((a, comparison.usage_a), (b, comparison.usage_b))
        lines = [joined([name, used(usage)], ": ") for name, usage in sides]
        yield TextBlock(title=phrase("What each used, on the same cases"), text=joined(lines, "\n"))
    if comparison.unreadable:
        yield cut(unreadable_table(comparison.unreadable), most)
    if comparison.drafted:
        text = phrase("A model drafted {n} of the cases.", n=comparison.drafted)
        yield TextBlock(title=phrase("Cautions"), text=text)


def _advice(comparison: Comparison) -> Iterator[str]:
    if settle := comparison.settle:
        yield phrase(
            "To settle it ({n:more execution}{price}): {command}",
            n=settle.executions,
            price=phrase(", about ${dollars:.2f}", dollars=settle.dollars) if settle.dollars else "",
            command=comparison.next or phrase("run the same command again"),
        )
    elif comparison.outcome == "undecided" and comparison.cases:
        yield phrase(
            "More repeats are unlikely to decide it. Add cases on which you expect the two to differ."
        )
