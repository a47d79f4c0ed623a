"""Lessons about one item: the labels, words and headings that find it."""

from collections import Counter
from collections.abc import Iterator, Sequence

import regex
from pydantic import JsonValue

from skillgrow.kit import joined, phrase
from skillgrow.scenarios.financial_pdf.grading.study import Study
from skillgrow.scenarios.financial_pdf.learning.keywords import learn_keywords
from skillgrow.scenarios.financial_pdf.learning.lesson import Change, Lesson, listing, put
from skillgrow.scenarios.financial_pdf.learning.votes import Sample, Tally, samples, vote_statement
from skillgrow.scenarios.financial_pdf.names import statement_name
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Concept, Rules
from skillgrow.scenarios.financial_pdf.rules.terms import has_keywords
from skillgrow.scenarios.financial_pdf.statements.facts import choose
from skillgrow.scenarios.financial_pdf.truth import item_key

_WRONG_COSTS = 2
"""A value that goes from missing to wrong cancels this many that come right."""
_LIKENESS = 0.8
"""A new item is another name for a concept that gets this share of its values right."""
_CAUSES = ("unknown_item", "unknown_label", "wrong_row", "wrong_sign")


def concept_lesson(item: str, studies: Sequence[Study], rules: Rules) -> Lesson | None:
    """What gets more of an item's values right in the train reports, and none less so."""
    concepts = rules.concepts.concepts
    spelt = next(study.items[item][0].item for study in studies if item in study.items)
    name = next((each for each in concepts if item_key(each) == item), spelt)
    statement = concepts[name].statement if name in concepts else vote_statement(item, studies, rules)
    if statement is None:
        return None
    draft = _Draft(name, concepts.get(name, Concept(statement=statement)), studies, rules)
    before = draft.right
    if name not in concepts:
        draft.adopt_likeness()
    draft.learn()
    if draft.right == before:
        return None
    changes, concept = tuple(draft.changes), draft.concept
    where = f"in the {statement.replace('_', ' ')}"
    if name in concepts:
        lead = phrase("Find {name} in {n} more cells.", name=name, n=draft.right - before)
    else:
        changes = (
            Change(("concepts", "concepts", name), concept.model_dump(mode="json", exclude_defaults=True)),
        )
        lead = phrase(
            "Extract the new item {name} in the {statement}.", name=name, statement=statement_name(statement)
        )
    reason = joined([lead, *_additions(concepts.get(name, Concept(statement=statement)), concept)])
    return Lesson(name, _line(concept, where), reason, changes, _CAUSES, item)


def _additions(old: Concept, new: Concept) -> Iterator[str]:
    """A sentence for each kind of rule that a lesson adds."""
    if new.like != old.like:
        yield phrase("Read it as {other} is read.", other=new.like)
    if labels := [label for label in new.labels if label not in old.labels]:
        yield phrase("It is printed as {labels}.", labels=listing(labels))
    if keywords := [" + ".join(each.all) for each in new.keywords if each not in old.keywords]:
        yield phrase("Failing that, take a similar label with the words {words}.", words=listing(keywords))
    if sections := [each for each in new.sections if each not in old.sections]:
        yield phrase("Take the unlabelled total under {headings}.", headings=listing(sections))
    if excluded := [each.strip("^$") for each in new.exclude if each not in old.exclude]:
        yield phrase("Never take {labels}.", labels=listing(excluded))
    if new.pick != old.pick:
        yield (
            phrase("Of equal rows, take the last.")
            if new.pick == "last"
            else phrase("Of equal rows, take the first.")
        )
    if new.sign != old.sign:
        yield phrase("Report it as positive.") if new.sign == "positive" else phrase("Report it as negative.")
    if new.per_share != old.per_share:
        yield phrase("It is per share, so no scale applies.")


def _line(concept: Concept, where: str) -> str:
    line = f"{where}, it may be printed as {listing(concept.labels)}" if concept.labels else f"look {where}"
    if concept.like:
        line = f"it is read as `{concept.like}` is" + (f"; {line}" if concept.labels else "")
    return line + ("." if concept.sign == "printed" else f"; report it as {concept.sign}.")


class _Draft:
    """A concept that takes a change only if no train value comes out the worse for it."""

    def __init__(self, name: str, concept: Concept, studies: Sequence[Study], rules: Rules) -> None:
        self.concept = concept
        self.changes: list[Change] = []
        self._path = ("concepts", "concepts", name)
        self._concepts = rules.concepts.concepts
        self._words = wording(rules.labels)
        self._samples = samples(item_key(name), concept.statement, studies, rules)
        self._tally = Tally(name, self._samples)
        self._outcomes = self._measure(concept)

    @property
    def right(self) -> int:
        return _right(self._outcomes)

    def adopt_likeness(self) -> None:
        """Users have their own names for items. A concept's rules reach further than a few reports teach."""
        options = [
            [self._change("like", name), *self._signs()]
            for name, other in self._concepts.items()
            if other.statement == self.concept.statement and other.like is None
        ]
        scored = [(_right(self._measure(self._with(changes))), changes) for changes in options]
        right, changes = max(scored, key=lambda pair: pair[0], default=(0, []))
        if right >= _LIKENESS * sum(map(len, self._outcomes)):
            self._try(*changes)

    def learn(self) -> None:
        labels = self._tally.ranked(self._labels(self._failing()))
        signs = self._signs() + self._scales()
        # A label that is right only where a better one is absent does no harm once that one is listed.
        if not self._try(
            *signs, *(self._change("labels", label, -1) for label in labels if self._is_new(label))
        ):
            for label in filter(self._is_new, labels):
                if not self._try(self._change("labels", label, -1)):
                    self._try(self._change("labels", label, 0))
        for sample in self._failing():
            if not all(sample.outcomes(self._in_full)):
                any(self._try(*remedy) for remedy in self._remedies(sample))
        self._generalise([label for label in labels if not self._is_new(label)])

    @property
    def _in_full(self) -> Concept:
        return self.concept.in_full(self._concepts)

    def _labels(self, samples: Sequence[Sample]) -> list[str]:
        """The labels under which these reports print the item, the commonest first."""
        votes = Counter(each.label(self._tally.best(each)) for each in samples if each.hits)
        return [label for label, _ in votes.most_common() if label]

    def _failing(self) -> list[Sample]:
        return [
            each
            for each, outcomes in zip(self._samples, self._outcomes, strict=True)
            if each.hits and not all(outcomes)
        ]

    def _is_new(self, label: str) -> bool:
        return label not in map(self._words.key, self.concept.labels)

    def _signs(self) -> list[Change]:
        """Where the truth keeps one sign throughout and some report prints the other."""
        held = [sample for sample in self._samples if sample.hits]
        signs = {
            entry.expected > 0
            for sample in held
            for entry in sample.entries
            if entry.signed and entry.expected
        }
        if len(signs) != 1 or self.concept.sign != "printed" or not any(sample.flipped for sample in held):
            return []
        return [self._change("sign", "positive" if signs.pop() else "negative")]

    def _scales(self) -> list[Change]:
        is_new = not self._in_full.per_share and any(sample.per_share for sample in self._samples)
        return [self._change("per_share", True)] if is_new else []

    def _remedies(self, sample: Sample) -> Iterator[list[Change]]:
        """What may mend a report that still fails, mildest first."""
        line, taken = self._tally.best(sample), choose(self._in_full, sample.lines, self._words)
        found = []
        if line.keys:
            yield [self._change("pick", "last" if self.concept.pick == "first" else "first")]
        elif heading := self._words.key(line.row.section):
            found = [self._change("sections", regex.escape(heading, literal_spaces=True), -1)]
            yield found
        if taken and taken[0].keys and not self._tally.right[label := taken[0].keys[0]]:
            yield [*found, self._change("exclude", f"^{regex.escape(label, literal_spaces=True)}$", -1)]

    def _generalise(self, learned: Sequence[str]) -> None:
        """Add keywords for a new label and another. Reports that lack the item show what it is not."""
        wrong = self._tally.wrong + Counter(
            line.keys[0] for each in self._samples if not each.entries for line in each.lines if line.keys
        )
        wrong = Counter({label: count for label, count in wrong.items() if not self._tally.right[label]})
        for rule in learn_keywords(self._labels(self._samples), wrong, self._words.rules.linking_words):
            covered = [label for label in self.concept.labels if has_keywords(self._words.key(label), rule)]
            if rule not in self.concept.keywords and len(covered) > 1 and set(covered) & set(learned):
                self._try(
                    self._change("keywords", rule.model_dump(mode="json", exclude_defaults=True), -1), gain=0
                )

    def _change(self, key: str, value: JsonValue, position: int | None = None) -> Change:
        return Change((*self._path, key), value, position)

    def _with(self, changes: Sequence[Change]) -> Concept:
        data = self.concept.model_dump(mode="json")
        for change in changes:
            put(data, change._replace(path=change.path[2:]))
        return Concept.model_validate(data)

    def _try(self, *changes: Change, gain: int = 1) -> bool:
        concept = self._with(changes)
        outcomes = self._measure(concept)
        pairs = [
            pair
            for old, new in zip(self._outcomes, outcomes, strict=True)
            for pair in zip(old, new, strict=True)
        ]
        fixed = sum(new is True and old is not True for old, new in pairs)
        spoilt = sum(old is None and new is False for old, new in pairs)
        if any(old is True and new is not True for old, new in pairs) or fixed - _WRONG_COSTS * spoilt < gain:
            return False
        self.concept, self._outcomes = concept, outcomes
        self.changes += changes
        return True

    def _measure(self, concept: Concept) -> list[list[bool | None]]:
        """A report that does not hold its expected values says nothing, either way."""
        in_full = concept.in_full(self._concepts)
        return [sample.outcomes(in_full) if sample.hits else [] for sample in self._samples]


def _right(outcomes: Sequence[Sequence[bool | None]]) -> int:
    return sum(outcome is True for each in outcomes for outcome in each)
