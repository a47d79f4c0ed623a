"""Naming figures: for each concept, the one row of its statement that the rules rank first."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from skillgrow.scenarios.financial_pdf.extraction import Fact, Row, Table, Unit
from skillgrow.scenarios.financial_pdf.rules.labels import UNDER, Wording, has_han, wording
from skillgrow.scenarios.financial_pdf.rules.model import Concept, Rules, Unless
from skillgrow.scenarios.financial_pdf.rules.patterns import first_whole, found, matches_whole
from skillgrow.scenarios.financial_pdf.rules.terms import Vocabulary, has_keywords

_REACH = 2


@dataclass(slots=True, eq=False)
class Entry:
    """A row of a statement, with the forms in which rules see it."""

    table: Table
    row: Row
    keys: tuple[str, ...]
    """None for a total with no label of its own."""
    forms: tuple[str, ...]
    """The keys, and the label joined to a bare line beside it, in case the two are one wrapped label."""
    is_doubtful: bool = False
    """It stands among adjusted figures, or its label may have begun on the page before."""

    def headed(self, words: Wording) -> tuple[str, ...]:
        """As `heading > label`, in each language that both are printed in."""
        headings = words.keys(self.row.section)[:2] if self.row.section else ()
        return tuple(
            heading + UNDER + key
            for key in self.keys[:2]
            for heading in headings
            if has_han(heading) == has_han(key)
        )


def name_facts(tables: Sequence[Table], rules: Rules) -> tuple[Fact, ...]:
    words = wording(rules.labels)
    runs: dict[tuple[str | None, str], list[Table]] = {}
    for table in tables:
        if table.primary:
            runs.setdefault((table.statement, table.continues or table.id), []).append(table)
    wanted = {concept.statement for concept in rules.concepts.concepts.values()}
    entries = [(name, statement_entries(run, rules)) for (name, _), run in runs.items() if name in wanted]
    facts: list[Fact] = []
    for name, written in rules.concepts.concepts.items():
        concept = written.in_full(rules.concepts.concepts)
        for statement, rows in entries:
            if statement == concept.statement and (chosen := choose(concept, rows, words)):
                facts += facts_of(name, concept, *chosen)
    return tuple(facts)


def statement_entries(tables: Iterable[Table], rules: Rules) -> list[Entry]:
    """The rows with figures of one statement."""
    words = wording(rules.labels)
    entries: list[Entry] = []
    is_left_open = False
    for table in tables:
        for entry in entries_of(table, words):
            is_adjusted = found(rules.statements.supplement, words.fold(entry.row.section))
            entry.is_doubtful = is_adjusted or (is_left_open and entry.row is table.rows[0])
            entries.append(entry)
        is_left_open = any(not any(row.cells) and row.label[-1:] not in ":：" for row in table.rows[-1:])
    return entries


def entries_of(table: Table, words: Wording) -> Iterator[Entry]:
    amounts = [index for index, column in enumerate(table.columns) if column.role != "note"]
    filled = [any(map(row.cells.__getitem__, amounts)) for row in table.rows]
    for index, row in enumerate(table.rows):
        if not filled[index]:
            continue
        keys = words.keys(row.label)
        if keys and len(keys[0]) < 10 and matches_whole(words.rules.bare_totals, keys[0]):
            keys = ()
        longer: tuple[str, ...] = ()
        if has_han(row.label):
            if index and not filled[index - 1]:
                longer += words.keys(table.rows[index - 1].label + row.label)[:1]
            if index + 1 < len(filled) and not filled[index + 1]:
                longer += words.keys(row.label + table.rows[index + 1].label)[:1]
        yield Entry(table, row, keys, keys + longer)


def choose(concept: Concept, entries: Sequence[Entry], words: Wording) -> tuple[Entry, str] | None:
    """The best row for a concept, and the rule that makes it so."""
    sure = [entry for entry in entries if not entry.is_doubtful]
    for rows in (sure, entries) if len(sure) < len(entries) else (sure,):
        for index, rule in _candidates(concept, rows, words):
            if not any(_passes_over(unless, rows, index, words) for unless in concept.unless):
                return rows[index], rule
    return None


def facts_of(name: str, concept: Concept, entry: Entry, rule: str) -> list[Fact]:
    table, facts = entry.table, {}
    unit = Unit() if concept.per_share else table.unit  # It may be in cents, so no currency is claimed.
    for column, cell in zip(table.columns, entry.row.cells, strict=True):
        if cell and cell.value is not None and column.role == "amount" and column.year:
            facts[column.year] = Fact(
                concept=name,
                year=column.year,
                amount=_signed(scaled(cell.value, unit.scale), concept),
                currency=unit.currency,
                label=entry.row.label,
                table=table.id,
                cell=cell,
                heading=column.heading,
                unit=unit,
                rule=rule,
                entity=table.entity,
                period_end=column.date,
                months=column.months,
                dated_by=column.dated_by,
            )
    return list(facts.values())


def scaled(value: Decimal, scale: int) -> Decimal:
    """Without the places that scaling leaves empty: 1.5 million is 1500000, not 1500000.0."""
    amount = value * scale
    return Decimal(int(amount)) if scale > 1 and amount == int(amount) else amount


def _candidates(concept: Concept, entries: Sequence[Entry], words: Wording) -> Iterator[tuple[int, str]]:
    """Rows that some rule matches, best first."""
    rows = list(enumerate(entries))[:: -1 if concept.pick == "last" else 1]
    order = [(index, key) for index, entry in rows for key in entry.forms]
    listed = {words.key(label): rank for rank, label in reversed(list(enumerate(concept.labels)))}
    headed = [
        (index, key)
        for index, entry in (rows if any(UNDER in key for key in listed) else ())
        for key in entry.headed(words)
    ]
    named = [(listed[key], index) for index, key in (headed + order if listed else ()) if key in listed]
    for rank, index in sorted(named, key=lambda pair: pair[0]):
        yield index, concept.labels[rank]
    if concept.under:
        yield from _by_heading(concept, rows, words)
    if concept.patterns:
        yield from _by_patterns(concept, order)
    for index, entry in reversed(list(enumerate(entries))) if concept.sections else ():
        if not entry.keys and entry.row.section:
            headings = words.keys(entry.row.section) + words.keys(entry.row.section.rpartition(" / ")[2])
            if any(matches_whole(concept.sections, heading) for heading in headings):
                yield index, f"total of {entry.row.section}"
    if listed or concept.keywords:
        whole = headed + [(index, key) for index, entry in rows for key in entry.keys]
        yield from _by_likeness(concept, whole, sorted(listed, key=listed.__getitem__), words)


def _by_patterns(concept: Concept, order: Sequence[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Nothing can beat a match of the first pattern, so the rows after it are tried only if need be."""
    patterns, lesser = concept.patterns, []
    for index, key in order:
        if (rank := first_whole(patterns, key)) is not None and not found(concept.exclude, key):
            if rank:
                lesser.append((rank, index))
            else:
                yield index, patterns[0]
    for rank, index in sorted(lesser, key=lambda pair: pair[0]):
        yield index, patterns[rank]


def _by_heading(
    concept: Concept, rows: Sequence[tuple[int, Entry]], words: Wording
) -> Iterator[tuple[int, str]]:
    def matches(pattern: str, keys: Sequence[str]) -> bool:
        return any(matches_whole((pattern,), key) and not found(concept.exclude, key) for key in keys)

    sections = {entry.row.section for _, entry in rows}
    for rule in concept.under:
        wanted = {section for section in sections if matches(rule.heading, words.keys(section))}
        for index, entry in rows:
            if entry.row.section in wanted and matches(rule.row, entry.keys):
                yield index, rule.heading + UNDER + rule.row


def _by_likeness(
    concept: Concept, order: Sequence[tuple[int, str]], listed: Collection[str], words: Wording
) -> Iterator[tuple[int, str]]:
    """Rows with a listed label but for its trimmings; then those with the keywords, the likeliest first."""
    allowed = [(index, key) for index, key in order if not found(concept.exclude, key)]
    trimmed = [(index, words.trimmed(key)) for index, key in allowed]
    for label in listed:
        wanted = words.trimmed(label)
        yield from ((index, label) for index, key in trimmed if key == wanted)
    known, ranked = Vocabulary(listed, words.rules.linking_words), []
    for index, key in allowed:
        keywords = next((each for each in concept.keywords if has_keywords(key, each)), None)
        if keywords and known.admits(key):
            ranked.append((known.strangeness(key), index, " + ".join(keywords.all)))
    for _, index, rule in sorted(ranked, key=lambda each: each[0]):
        yield index, rule


def _passes_over(rule: Unless, entries: Sequence[Entry], index: int, words: Wording) -> bool:
    def in_labels(pattern: str | None, near: Sequence[Entry]) -> bool:
        return pattern is not None and any(found((pattern,), key) for entry in near for key in entry.keys[:1])

    def in_headings(pattern: str | None, near: Sequence[Entry]) -> bool:
        return pattern is not None and any(found((pattern,), words.key(entry.row.section)) for entry in near)

    own = entries[index : index + 1]
    if (rule.row and not in_labels(rule.row, own)) or (rule.heading and not in_headings(rule.heading, own)):
        return False
    if rule.last:
        return index == len(entries) - 1
    return (
        not (rule.above or rule.below or rule.before or rule.anywhere)
        or in_labels(rule.above, entries[max(index - _REACH, 0) : index])
        or in_labels(rule.below, entries[index + 1 : index + 1 + _REACH])
        or (in_labels(rule.before, entries[index + 1 :]) and not in_labels(rule.before, entries[:index]))
        or in_labels(rule.anywhere, entries)
        or in_headings(rule.anywhere, entries)
    )


def _signed(amount: Decimal, concept: Concept) -> Decimal:
    if concept.sign == "printed":
        return amount
    return abs(amount) if concept.sign == "positive" else -abs(amount)
