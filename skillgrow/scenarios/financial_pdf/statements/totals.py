"""Which heading each row stands under. For a total with no label, the arithmetic has to say."""

from collections.abc import Callable, Sequence
from decimal import Decimal

_Entry = tuple[Decimal, int]
"""A figure that no total has taken in yet, and the first row that it covers."""


def sections(
    labels: Sequence[str],
    values: Sequence[Decimal | None],
    bare: Sequence[bool],
    is_rider: Callable[[str], bool],
) -> list[str]:
    """Each row's heading. A row with no value is a heading, and a `bare` one has no label of its own.

    A bare row gets a heading only if it is the sum of all the rows under it. Headings that stand directly
    above one another are joined, outermost first, and are closed from the inside out.
    """
    result, current = [], ""
    open_headings: dict[int, list[str]] = {}
    closed: dict[int, str] = {}
    run: list[str] = []
    entries: list[_Entry] = []
    needs_sums = any(is_bare and value is not None for is_bare, value in zip(bare, values, strict=True))
    for index, (label, value) in enumerate(zip(labels, values, strict=True)):
        if value is None:
            result.append(current)
            run.append(label)
            continue
        if run:
            open_headings[index], current, run = run[-2:], run[-1], []
        count = _terms(entries, value, least=1 if bare[index] else 2) if needs_sums else 0
        start = entries[-count][1] if count else index
        added = [labels[first] for _, first in entries[len(entries) - count + 1 :]]
        entries[len(entries) - count :] = [(value, start)]
        section = ""
        if count and (headings := open_headings.get(start)):
            section = closed[start] = " / ".join(headings)
            headings.pop()
        elif added and all(map(is_rider, added)):  # A subtotal, and rows such as non-controlling interests
            section = closed.get(start, "")
        result.append(section if bare[index] else current)
    return result


def _terms(entries: Sequence[_Entry], total: Decimal, least: int) -> int:
    """How many of the last entries add up to a total, but for rounding. The most that do, or 0."""
    unit = Decimal(1).scaleb(int(total.as_tuple().exponent))
    best, running = 0, Decimal(0)
    for count, (value, _) in enumerate(reversed(entries), 1):
        running += value
        slack = unit * (count // 2) if abs(total) > 100 * unit else 0
        if count >= least and abs(running - total) <= slack and (not best or not value):
            best = count
    return best
