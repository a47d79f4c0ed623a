"""Choosing the statements themselves from among summaries, notes, other periods and other companies."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Doubt
from skillgrow.scenarios.financial_pdf.rules.labels import label_key, wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found
from skillgrow.scenarios.financial_pdf.statements.company import entity_key
from skillgrow.scenarios.financial_pdf.statements.scan import Run, Scan
from skillgrow.scenarios.financial_pdf.statements.surroundings import surroundings_doubts
from skillgrow.scenarios.financial_pdf.statements.titles import Title

_NEIGHBOURHOOD = 12
"""The statements of one set lie within this many pages of each other."""
_GAP = 4
"""Statements that are printed together have at most this many pages between one and the next."""
_ALIKE = 2
"""Scores that differ by no more than this come from a few rows more or fewer, and decide nothing."""


@dataclass(eq=False)
class _Candidate:
    run: Run
    title: Title
    is_summary: bool
    refers_to_notes: bool = False
    score: float = 0


@dataclass
class Choice:
    runs: dict[str, list[Run]] = field(default_factory=dict)
    """For each statement its run, followed by any that give earlier years on pages of their own."""
    refer_to_notes: list[Run] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def choose_statements(document: DocumentIR, scan: Scan, rules: Rules, longest: int) -> Choice:
    """A parent company's statement counts only where nothing is consolidated."""
    candidates = _candidates(document, scan, rules)
    choice = Choice(refer_to_notes=[each.run for each in candidates if each.refers_to_notes])
    if any(each.title.scope == "consolidated" for each in candidates):
        candidates = [each for each in candidates if each.title.scope != "parent"]
    by_statement: dict[str, list[_Candidate]] = {}
    for each in candidates:
        by_statement.setdefault(_serves_as(each, candidates, rules), []).append(each)
    finalists = {name: _finalists(rivals, document, longest) for name, rivals in by_statement.items()}
    wanted = {concept.statement for concept in rules.concepts.concepts.values()}
    leaders = [rivals[0] for name, rivals in finalists.items() if name in wanted]
    for name, (best, *rest) in finalists.items():
        doubt = _doubt(name, best, rest, leaders) if name in wanted else None
        if doubt:
            choice.doubts.append(doubt)
        if not doubt or doubt.cause in ("summary", "parent_only"):
            choice.runs[name] = [best.run, *_earlier_years(best, by_statement[name])]
            if name in wanted and not doubt:
                choice.doubts += surroundings_doubts(name, best.run, scan, document, rules, longest)
    return choice


def _candidates(document: DocumentIR, scan: Scan, rules: Rules) -> list[_Candidate]:
    words, marks = wording(rules.labels), rules.statements
    candidates = [
        _Candidate(run, run.title, run.is_supplement or found(marks.summary, words.fold(run.title.span.text)))
        for run in scan.runs
        if run.title
    ]
    notes_began = False
    for group in _printed_together(candidates):
        end = group[-1].run.last_page
        is_set = len({each.title.statement for each in group}) > 2
        notes_follow = any(0 <= page - end <= _GAP for page in scan.notes_pages)
        for each in group:
            text = " ".join(words.fold_page(document.skims[each.run.last_page - 1].text).split())
            has_column = any(column.role == "note" and column.heading for column in each.run.head.columns)
            each.refers_to_notes = (
                (is_set and notes_follow) or has_column or found(marks.notes_reference, text)
            )
            each.score = _score(each, candidates) - 3 * notes_began
        notes_began = notes_began or (is_set and notes_follow)
    return candidates


def _printed_together(candidates: Sequence[_Candidate]) -> list[list[_Candidate]]:
    groups: list[list[_Candidate]] = []
    for each in candidates:
        if not groups or _distance(groups[-1][-1], each) > _GAP:
            groups.append([])
        groups[-1].append(each)
    return groups


def _score(candidate: _Candidate, candidates: Sequence[_Candidate]) -> float:
    """Real statements are long and dated, come as a set, and point to the notes."""
    run = candidate.run
    neighbours = {each.title.statement for each in candidates if _distance(candidate, each) <= _NEIGHBOURHOOD}
    rows = sum(line.has_amount for layout in run.layouts for line in layout.lines)
    return (
        20 * run.head.is_dated
        + {"consolidated": 6, "unstated": 0, "parent": -6}[candidate.title.scope]
        + 2 * min(len(neighbours), 4)
        + min(rows // 4, 5)
        + 4 * candidate.refers_to_notes
        - 3 * any(column.role == "change" for column in run.head.columns)
        - 8 * candidate.is_summary
    )


def _serves_as(candidate: _Candidate, candidates: Sequence[_Candidate], rules: Rules) -> str:
    title = candidate.title
    other = rules.statements.statements[title.statement].stands_in_for
    if other is None or any(
        each.title.statement == other and each.title.scope == title.scope and _distance(candidate, each) <= 3
        for each in candidates
    ):
        return title.statement
    return other


def _finalists(rivals: Sequence[_Candidate], document: DocumentIR, longest: int) -> list[_Candidate]:
    """Of those that look like the statement: the issuer's own, for the latest and longest period."""
    top = max(each.score for each in rivals)
    best = [each for each in rivals if each.score >= top - _ALIKE]
    best = _of_the_issuer(best, document)
    # The same statement for another period may have a few columns or rows that cost it points.
    alike = [each for each in rivals if each in best or any(_is_twin(each, other) for other in best)]
    year = max(_end(each)[:4] for each in alike)
    alike = [each for each in alike if _end(each)[:4] == year]
    end = max(map(_end, alike))
    alike = [each for each in alike if _end(each) in (end, year)]
    lengths = {each.run.head.months or longest for each in alike}
    months = max((each for each in lengths if each <= longest), default=max(lengths))
    alike = [each for each in alike if (each.run.head.months or longest) == months]
    return [each for each in alike if each in best] or alike


def _of_the_issuer(rivals: Sequence[_Candidate], document: DocumentIR) -> list[_Candidate]:
    """Where a group and its subsidiaries file together, the cover names the group first."""
    names = list(dict.fromkeys(entity_key(each.run.entity) for each in rivals if each.run.entity))
    if len(names) < 2:
        return list(rivals)
    cover = label_key(" ".join(skim.text for skim in document.skims[:3])).replace(" ", "")
    issuer = min(names, key=cover.index) if all(name in cover for name in names) else names[0]
    return [each for each in rivals if not each.run.entity or entity_key(each.run.entity) == issuer]


def _is_twin(one: _Candidate, other: _Candidate) -> bool:
    """The same company's statement under the same title, close by."""
    names = {entity_key(each.run.entity) for each in (one, other) if each.run.entity}
    return (
        one.title[:2] == other.title[:2]
        and one.is_summary == other.is_summary
        and len(names) < 2
        and _distance(one, other) <= 2
        and 2 * len(one.run.head.labels & other.run.head.labels) > len(other.run.head.labels)
    )


def _end(candidate: _Candidate) -> str:
    """The last date of a statement, or only its year."""
    columns = [column for column in candidate.run.head.columns if column.role in ("amount", "undecided")]
    return max((column.date or column.year or "" for column in columns), default="")


def _earlier_years(best: _Candidate, rivals: Sequence[_Candidate]) -> list[Run]:
    head = best.run.head
    return [
        each.run
        for each in rivals
        if each is not best
        and _is_twin(each, best)
        and each.run.head.months == head.months
        and each.run.head.years
        and set(each.run.head.years).isdisjoint(head.years)
    ]


def _doubt(
    name: str, best: _Candidate, rest: Sequence[_Candidate], leaders: Sequence[_Candidate]
) -> Doubt | None:
    page = best.run.first_page
    for other in rest:
        if _is_twin(best, other) and _caption(best) == _caption(other) and _differ(best.run, other.run):
            return Doubt(cause="two_statements", statement=name, pages=(page, other.run.first_page))
    others = [each for each in leaders if each is not best]
    if len(others) > 1 and _distance(others[0], others[1]) <= _NEIGHBOURHOOD:
        is_far = all(_distance(best, each) > 2 * _NEIGHBOURHOOD for each in others)
        names = {entity_key(each.run.entity) if each.run.entity else "" for each in others}
        is_apart = all(each.refers_to_notes and _distance(best, each) > _NEIGHBOURHOOD for each in others)
        if ((is_far or is_apart) and not best.refers_to_notes) or (
            is_far and best.title.scope != others[0].title.scope
        ):
            return Doubt(cause="stray_statement", statement=name, pages=(page,))
        if best.run.entity and len(names) == 1 and _is_another(entity_key(best.run.entity), names.pop()):
            return Doubt(cause="stray_statement", statement=name, pages=(page,))
    if best.is_summary:
        return Doubt(cause="summary", statement=name, pages=(page,))
    return Doubt(cause="parent_only", statement=name, pages=(page,)) if best.title.scope == "parent" else None


def _is_another(name: str, other: str) -> bool:
    """Names that differ by more than a misread letter or a shortened `Inc.`."""
    return (
        bool(other)
        and SequenceMatcher(None, name, other).ratio() < 0.7
        and name not in other
        and other not in name
    )


def _caption(candidate: _Candidate) -> list[str]:
    return [label_key(line.text) for line in candidate.run.head.caption]


def _differ(one: Run, other: Run) -> bool:
    """Whether most of the figures of one are not the other's."""
    mine, theirs = ({word.text for slot in run.head.slots for word in slot.figures} for run in (one, other))
    return 2 * len(mine & theirs) < len(mine)


def _distance(one: _Candidate, other: _Candidate) -> int:
    return max(one.run.first_page - other.run.last_page, other.run.first_page - one.run.last_page, 0)
