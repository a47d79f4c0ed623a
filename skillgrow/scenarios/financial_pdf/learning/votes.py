"""Which statement and which labels stand for an item. A value is often in several rows, so reports vote."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from skillgrow.scenarios.financial_pdf.grading.study import Study
from skillgrow.scenarios.financial_pdf.rules.labels import Wording, label_key, wording
from skillgrow.scenarios.financial_pdf.rules.model import Concept, Rules
from skillgrow.scenarios.financial_pdf.rules.terms import terms
from skillgrow.scenarios.financial_pdf.statements.entries import Entry as Line
from skillgrow.scenarios.financial_pdf.statements.entries import statement_entries
from skillgrow.scenarios.financial_pdf.statements.facts import choose, facts_of
from skillgrow.scenarios.financial_pdf.truth import Entry


@dataclass
class Sample:
    """One report's evidence about one item."""

    lines: list[Line]
    """The rows of the item's statement."""
    entries: list[Entry]
    """The expected values. Empty where the truth does not list the item."""
    hits: list[Line]
    """The rows that hold them."""
    flipped: bool
    """Whether those print them with the opposite sign."""
    per_share: bool
    words: Wording
    ambiguous: set[str]
    """Labels that some report prints for another figure before it prints them for the item."""

    def label(self, line: Line) -> str:
        """What a rule would call a row that holds the item."""
        if not line.keys:
            return ""
        return ((line.headed(self.words) if line.keys[0] in self.ambiguous else ()) or line.keys)[0]

    def outcomes(self, concept: Concept) -> list[bool | None]:
        """For each expected value: whether a concept gets it right, or None if it gets nothing."""
        chosen = choose(concept, self.lines, self.words) if self.entries else None
        amounts = {fact.year: fact.amount for fact in facts_of("", concept, *chosen)} if chosen else {}
        return [
            entry.matches(amounts[entry.period]) if entry.period in amounts else None
            for entry in self.entries
        ]


def vote_statement(item: str, studies: Sequence[Study], rules: Rules) -> str | None:
    """The statement that most often holds the item. Of near equals, the one that the rules list first."""
    votes = Counter(
        statement
        for study in studies
        if item in study.items
        for statement in {hit.table.statement for hit in study.hits(item) if hit.readable}
    )
    enough = 0.85 * max(votes.values(), default=1)
    return next((name for name in rules.statements.statements if votes[name] >= enough), None)


def samples(item: str, statement: str, studies: Sequence[Study], rules: Rules) -> list[Sample]:
    words = wording(rules.labels)
    found, ambiguous = [], set[str]()
    for study in studies:
        tables = [
            table for table in study.extraction.tables if table.primary and table.statement == statement
        ]
        lines = statement_entries(tables, rules)
        hits = [hit for hit in study.hits(item) if hit.readable] if item in study.items else []
        hits = [hit for hit in hits if hit.table.statement == statement]
        rows = {id(hit.row) for hit in [hit for hit in hits if not hit.flipped] or hits}
        held = [line for line in lines if id(line.row) in rows]
        flipped, per_share = all(hit.flipped for hit in hits), any(hit.per_share for hit in hits)
        found.append(Sample(lines, study.items.get(item, []), held, flipped, per_share, words, ambiguous))
        firsts = {line.keys[0]: line for line in reversed(lines) if line.keys}
        ambiguous |= {line.keys[0] for line in held if line.keys and firsts[line.keys[0]] not in held}
    return found


class Tally:
    """How often each label holds the item, and how often it holds something else."""

    def __init__(self, item: str, samples: Sequence[Sample]) -> None:
        self._name = set(terms(label_key(item)))
        self.right: Counter[str] = Counter()
        self.wrong: Counter[str] = Counter()
        self.beats: set[tuple[str, str]] = set()
        """Pairs of labels that a report prints together, where only the first holds the item."""
        for sample in samples:
            held = {sample.label(line) for line in sample.hits if line.keys}
            others = {line.keys[0] for line in sample.lines if line.keys} - held if sample.hits else set()
            self.right.update(sorted(held))
            self.wrong.update(sorted(others))
            self.beats |= {(label, other) for label in held for other in others}

    def best(self, sample: Sample) -> Line:
        """Of the rows that hold one report's values, the one most likely to be the item itself."""
        return max(sample.hits, key=lambda line: self._merit(line, sample.label(line)))

    def _merit(self, line: Line, label: str) -> tuple[float, ...]:
        if not label:
            return (0.4 if line.row.section else 0,)
        right, wrong = self.right[label], self.wrong[label]
        return round((right + 0.5) / (right + wrong + 1), 1), len(self._name & set(terms(label))), right

    def ranked(self, labels: Sequence[str]) -> list[str]:
        """The commonest first, but each after any that it loses to, or that says the same and a word more."""
        waiting, order = sorted(labels, key=lambda label: -self.right[label]), []

        def place(label: str) -> None:
            waiting.remove(label)
            while better := next((other for other in waiting if self._precedes(other, label)), None):
                place(better)
            order.append(label)

        while waiting:
            place(waiting[0])
        return order

    def _precedes(self, one: str, other: str) -> bool:
        if (one, other) in self.beats or (other, one) in self.beats:
            return (other, one) not in self.beats
        mine, theirs = one.split(), other.split()
        return mine[1:] == theirs and not self.wrong[one]
