"""A concept's `unless` rules: what the rows around a row, and their arithmetic, say against it."""

from collections.abc import Sequence
from decimal import Decimal

from skillgrow.scenarios.financial_pdf.rules.labels import Wording
from skillgrow.scenarios.financial_pdf.rules.model import Unless
from skillgrow.scenarios.financial_pdf.rules.patterns import found
from skillgrow.scenarios.financial_pdf.statements.entries import Entry

_REACH = 2
_MOST_TERMS = 6
_UNLABELLED = "total"
_TELLING = 50
"""A subtotal of fewer last digits than this may add up by chance."""


def passes_over(rule: Unless, entries: Sequence[Entry], index: int, words: Wording) -> bool:
    def in_headings(pattern: str | None, near: Sequence[Entry]) -> bool:
        return pattern is not None and any(found((pattern,), words.key(entry.row.section)) for entry in near)

    own, earlier, later = entries[index : index + 1], entries[:index], entries[index + 1 :]
    if (rule.row and not _in_labels(rule.row, own)) or (rule.heading and not in_headings(rule.heading, own)):
        return False
    if rule.last:
        return not later
    if not (rule.above or rule.below or rule.before or rule.after or rule.anywhere or rule.part_of):
        return True
    headed_anew = [entry for entry in later[:_REACH] if entry.row.section != own[0].row.section]
    return (
        _in_labels(rule.above, earlier[-_REACH:])
        or _in_labels(rule.below, later[:_REACH])
        or in_headings(rule.below, headed_anew)
        or (_in_labels(rule.before, later) and not _in_labels(rule.before, earlier))
        or _in_labels(rule.after, earlier)
        or _in_labels(rule.anywhere, entries)
        or in_headings(rule.anywhere, entries)
        or _is_part(rule, entries, index)
    )


def _in_labels(pattern: str | None, entries: Sequence[Entry]) -> bool:
    return pattern is not None and any(found((pattern,), key) for entry in entries for key in entry.keys[:1])


def _is_part(rule: Unless, entries: Sequence[Entry], index: int) -> bool:
    """Whether a run of rows that includes this one makes the row that follows the run."""

    def is_beside(entry: Entry) -> bool:
        return rule.beside is None or _in_labels(rule.beside, [entry])

    if rule.part_of is None:
        return False
    first = index
    while first > max(index - _MOST_TERMS, 0) and is_beside(entries[first - 1]):
        first -= 1
    for end in range(index + 1, min(index + _MOST_TERMS + 1, len(entries))):
        total = entries[end]
        if found((rule.part_of,), total.keys[0] if total.keys else _UNLABELLED) and any(
            _make(entries[start:end], total) for start in range(first, min(index + 1, end - 1))
        ):
            return _amounts(total) != _amounts(entries[index])
        if not is_beside(total):
            break
    return False


def _make(terms: Sequence[Entry], total: Entry) -> bool:
    """In every year the terms add up to the total, or the later ones come off the first."""
    wanted = _amounts(total)
    digit = min((Decimal(1).scaleb(int(each.as_tuple().exponent)) for each in wanted.values()), default=0)
    if not any(abs(each) > _TELLING * digit for each in wanted.values()):
        return False
    head, *rest = map(_amounts, terms)
    return any(
        all(
            abs(head.get(year, 0) + sign * sum(each.get(year, 0) for each in rest) - amount)
            <= digit * (len(terms) // 2)
            for year, amount in wanted.items()
        )
        for sign in (1, -1)
    )


def _amounts(entry: Entry) -> dict[str, Decimal]:
    return {
        column.year: cell.value
        for column, cell in zip(entry.table.columns, entry.row.cells, strict=True)
        if column.role == "amount" and column.year and cell and cell.value
    }
