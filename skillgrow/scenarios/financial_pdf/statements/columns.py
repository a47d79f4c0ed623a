"""What each column holds, so that one column at most stands for each year."""

import datetime
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from skillgrow.scenarios.financial_pdf.document import Word
from skillgrow.scenarios.financial_pdf.extraction import Role
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found
from skillgrow.scenarios.financial_pdf.statements.grid import Slot
from skillgrow.scenarios.financial_pdf.statements.headings import Heading, assign
from skillgrow.scenarios.financial_pdf.statements.lines import text_of
from skillgrow.scenarios.financial_pdf.statements.periods import Period, mentions, months_covered, period_of
from skillgrow.scenarios.financial_pdf.statements.shares import whole_of
from skillgrow.scenarios.financial_pdf.statements.units import currency_in


@dataclass
class Draft:
    """A column while its role is being worked out."""

    slot: Slot
    heading: Heading
    role: Role = "amount"
    period: Period | None = None
    months: int | None = None


def read_columns(
    levels: Sequence[Sequence[Word]],
    slots: Sequence[Slot],
    rules: Rules,
    report_year: int | None,
    longest: int,
) -> list[Draft]:
    """Periods of more than `longest` months are taken only where there is no other."""
    fold = wording(rules.labels).fold
    drafts = [Draft(slot, heading) for slot, heading in zip(slots, assign(levels, slots), strict=True)]
    for draft in drafts:
        draft.role = _own_role(draft, fold(text_of(draft.heading.own)), rules, is_first=draft is drafts[0])
    if len(drafts) == 1 and drafts[0].role == "note":
        return drafts
    # Spanning headings are shared out again among the columns that they can be meant for.
    figures = [draft for draft in drafts if draft.role != "note"]
    if figures and len(figures) < len(drafts):
        taken = {phrase for draft in drafts if draft.role == "note" for phrase in draft.heading.own}
        rest = [[phrase for phrase in level if phrase not in taken] for level in levels]
        for draft, heading in zip(figures, assign(rest, [draft.slot for draft in figures]), strict=True):
            draft.heading = heading
    for draft in figures:
        text = fold(text_of(draft.heading.all))
        draft.period = period_of(text, rules.periods, report_year)
        draft.months = months_covered(text, rules.periods) if draft.period else None
    _share_dates(_amounts(drafts), figures, rules)
    if sum(bool(draft.period) for draft in _amounts(drafts)) > 1:
        _demote([draft for draft in _amounts(drafts) if not draft.period], "other")
    _set_aside(drafts, rules, fold, longest)
    return drafts


def _share_dates(amounts: Sequence[Draft], figures: Sequence[Draft], rules: Rules) -> None:
    """Mend what overlap alone gets wrong, where a short date is meant for several columns or for none."""
    fold = wording(rules.labels).fold
    dates = {
        id(draft): [each for each in draft.heading.all if mentions(fold(each.text), rules.periods)]
        for draft in figures
        if draft.period
    }
    dated = [draft for draft in figures if draft.period]
    if len(amounts) > 1 and len({each for phrases in dates.values() for each in phrases}) == 1:
        if len(dated) == 1:  # One date above one of several columns is the caption's, not the column's.
            dated[0].period = None
        for draft in amounts:
            draft.period, draft.months = dated[0].period, dated[0].months if dated[0].period else draft.months
        return
    for pair in pairwise(amounts):
        owner, other = pair if id(pair[0]) in dates else pair[::-1]
        if id(owner) in dates and not other.period and _is_between(dates[id(owner)], owner.slot, other.slot):
            other.period, other.months = owner.period, owner.months


def _is_between(dates: Sequence[Word], own: Slot, other: Slot) -> bool:
    """Whether a date is centred nearer the middle of two columns than that of its own."""
    start, end = own.x0 + own.x1, other.x0 + other.x1
    return start != end and any((date.x0 + date.x1 - start) / (end - start) > 0.3 for date in dates[-1:])


def _own_role(draft: Draft, text: str, rules: Rules, is_first: bool) -> Role:
    figures = draft.slot.figures
    if 2 * "".join([word.text for word in figures]).count("%") > len(figures) or found(
        rules.columns.percent, text
    ):
        return "percent"
    if found(rules.columns.change, text):
        return "change"
    if draft.slot.small and (found(rules.columns.note, text) or (is_first and not text)):
        return "note"
    if found(rules.columns.note, text) and not mentions(text, rules.periods):
        return "note"
    return "amount"


def _amounts(drafts: Sequence[Draft]) -> list[Draft]:
    return [draft for draft in drafts if draft.role == "amount"]


def _rivals(drafts: Sequence[Draft]) -> list[list[Draft]]:
    """The groups of amount columns that claim one year."""
    dated = [(draft.period.year, draft) for draft in _amounts(drafts) if draft.period]
    counts = Counter(year for year, _ in dated)
    return [
        [draft for year, draft in dated if year == shared] for shared, count in counts.items() if count > 1
    ]


def _set_aside(drafts: Sequence[Draft], rules: Rules, fold: Callable[[str], str], longest: int) -> None:
    """Take the role of `amount` from columns that repeat a year for another entity, currency or length."""
    texts = {id(draft): fold(text_of(draft.heading.all)) for draft in drafts}
    if not _rivals(drafts):
        if any(draft.role == "other" for draft in drafts):  # The undated column may be the home currency's.
            _keep_one_currency(drafts, texts, rules)
        return
    parents = [draft for draft in _amounts(drafts) if _is_parent(draft, rules, fold)]
    if len(parents) < len(_amounts(drafts)):
        _demote(parents, "parent")
    _keep_one_currency(drafts, texts, rules)
    _keep_one_length(drafts, longest)
    _move_new_years_days(drafts)
    for rivals in _rivals(drafts):
        claims = {id(draft): _claim(draft, texts[id(draft)], rules) for draft in rivals}
        strongest = [draft for draft in rivals if claims[id(draft)] == max(claims.values())]
        leading = strongest[0]
        tied = [draft for draft in strongest if draft is leading or not _staggered(draft.slot, leading.slot)]
        index = whole_of([draft.slot for draft in tied])
        best = leading if index is None else tied[index]
        for draft in rivals:
            if draft is not best and not _staggered(draft.slot, best.slot):
                draft.role = "opening" if _end(draft) < _end(best) else "other"
        if index is None:
            _demote(tied, "undecided")


def _keep_one_currency(drafts: Sequence[Draft], texts: dict[int, str], rules: Rules) -> None:
    """A convenience translation is of the latest year only."""
    currencies = [(draft, currency_in(texts[id(draft)], rules.units)) for draft in _amounts(drafts)]
    oldest_first = sorted(currencies, key=lambda pair: pair[0].period.year if pair[0].period else 9999)
    for home, _ in Counter(code for _, code in oldest_first if code).most_common(1):
        _demote([draft for draft, code in currencies if code and code != home], "translation")


def _keep_one_length(drafts: Sequence[Draft], longest: int) -> None:
    """The longest period that ends last. So a half year stands, though last year's whole is beside it."""
    dated = [draft for draft in _amounts(drafts) if draft.period]
    if len({draft.months or longest for draft in dated}) < 2:
        return
    ends = {id(draft): (draft.period and draft.period.year, _end(draft).month) for draft in dated}
    if any(_end(draft) == datetime.date.min for draft in dated):
        ends = {key: (year, 0) for key, (year, _) in ends.items()}
    lengths = {draft.months or longest for draft in dated if ends[id(draft)] == max(ends.values())}
    wanted = max((months for months in lengths if months <= longest), default=max(lengths))
    rivalled = {id(draft) for rivals in _rivals(drafts) for draft in rivals}
    for draft in dated:
        # A company that changed its year end sets a short period beside a whole one, and both count.
        if (draft.months or longest) != wanted and id(draft) in rivalled:
            draft.role = "quarter" if (draft.months or longest) < wanted else "other"


def _is_parent(draft: Draft, rules: Rules, fold: Callable[[str], str]) -> bool:
    """By the lowest phrase that says whose the column is."""
    for phrase in reversed(draft.heading.all):
        if found(rules.columns.consolidated, fold(phrase.text)):
            return False
        if found(rules.columns.parent, fold(phrase.text)):
            return True
    return False


def _move_new_years_days(drafts: Sequence[Draft]) -> None:
    """Beside a later date of its own year, the first week of January is the end of the year before."""
    early = [draft for draft in _amounts(drafts) if _end(draft).month == 1 and _end(draft).day <= 7]
    if any(draft in early for rivals in _rivals(drafts) for draft in rivals):
        for draft in early:
            if draft.period and draft.period.date:
                draft.period = Period(draft.period.year - 1, draft.period.date)


def _claim(draft: Draft, text: str, rules: Rules) -> tuple[object, ...]:
    in_its_year = draft.period is not None and _end(draft).year <= draft.period.year
    own = wording(rules.labels).fold(text_of(draft.heading.sure))
    return (
        in_its_year,
        _end(draft),
        not found(rules.columns.secondary, own),
        found(rules.columns.consolidated, own),
        found(rules.columns.preferred, own),
        found(rules.columns.preferred, text),
        not draft.slot.small,
    )


def _end(draft: Draft) -> datetime.date:
    return (draft.period and draft.period.date) or datetime.date.min


def _staggered(one: Slot, other: Slot) -> bool:
    """Whether two columns never share a line, as where subtotals stand in a column of their own."""
    return {round(word.y0) for word in one.figures}.isdisjoint(round(word.y0) for word in other.figures)


def _demote(drafts: Sequence[Draft], role: Role) -> None:
    for draft in drafts:
        draft.role = role
