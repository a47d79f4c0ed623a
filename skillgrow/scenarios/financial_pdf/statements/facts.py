"""Naming figures: for each concept, the one row of its statement that the rules rank first."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal

from skillgrow.scenarios.financial_pdf.extraction import Fact, Table, Unit
from skillgrow.scenarios.financial_pdf.rules.labels import UNDER, Wording, wording
from skillgrow.scenarios.financial_pdf.rules.model import Concept, Rules
from skillgrow.scenarios.financial_pdf.rules.named import name_of
from skillgrow.scenarios.financial_pdf.rules.patterns import first_whole, found, matches_whole
from skillgrow.scenarios.financial_pdf.rules.terms import Vocabulary, has_keywords
from skillgrow.scenarios.financial_pdf.statements.entries import Entry, statement_entries
from skillgrow.scenarios.financial_pdf.statements.neighbours import passes_over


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


def choose(concept: Concept, entries: Sequence[Entry], words: Wording) -> tuple[Entry, str] | None:
    """The best row for a concept, and the rule that makes it so."""
    sure = [entry for entry in entries if not entry.is_doubtful]
    for rows in (sure, entries) if len(sure) < len(entries) else (sure,):
        for index, rule in _candidates(concept, rows, words):
            if not any(passes_over(unless, rows, index, words) for unless in concept.unless):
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
                yield index, name_of(patterns[0])
    for rank, index in sorted(lesser, key=lambda pair: pair[0]):
        yield index, name_of(patterns[rank])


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


def _signed(amount: Decimal, concept: Concept) -> Decimal:
    if concept.sign == "printed":
        return amount
    return abs(amount) if concept.sign == "positive" else -abs(amount)
