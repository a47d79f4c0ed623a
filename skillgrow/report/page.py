"""The one model of a report, which the terminal, Markdown, HTML and the dashboard all show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from skillgrow.records import TableBlock, TextBlock, Unreadable, Usage
from skillgrow.wording import joined, phrase

Section = TextBlock | TableBlock
Tone = Literal["good", "open", "bad", "plain"]


class DiffBlock(TextBlock):
    """A unified diff."""


@dataclass(frozen=True)
class Page:
    headline: str
    tone: Tone
    answer: str
    sections: tuple[Section, ...]
    cost: str
    advice: tuple[str, ...]
    """What to do next, a line for each choice."""


def spent(executions: int, budget: int, usage: Usage) -> str:
    parts = [phrase("{n:execution}", n=executions)]
    if budget:
        parts = [phrase("{n} of {budget:execution}", n=executions, budget=budget)]
    return joined([*parts, used(usage)], ", ")


def used(usage: Usage) -> str:
    """Tokens and money. An unknown price is never shown as zero."""
    money = dollars(usage.cost) if usage.cost else ""
    if usage.unpriced_tokens:
        money = phrase("at least {money}", money=money) if money else phrase("price unknown")
    return joined([phrase("{n:token}", n=usage.tokens) if usage.tokens else "", money], ", ")


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.01 else phrase("under $0.01")


def unreadable_table(unreadable: Sequence[Unreadable]) -> TableBlock:
    rows = tuple((bad.id, bad.message) for bad in unreadable)
    return TableBlock(
        title=phrase("Unreadable, and left out"), columns=(phrase("Case"), phrase("Why")), rows=rows
    )


def cut(table: TableBlock, most: int, total: int = 0) -> TableBlock:
    """`total` is the number of rows in all, where the table was built with only the first."""
    total = total or len(table.rows)
    if total <= most:
        return table
    title = phrase("{title}: the first {most} of {n}", title=table.title, most=most, n=total)
    return table.model_copy(update={"title": title, "rows": table.rows[:most]})
