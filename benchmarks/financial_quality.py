"""How well `pdf check` decides with no truth and no model, on the filings in ../shared/data.

Each filing is read with the bundled rules and assessed without its truth. The truth, which is
model-labelled, is used only afterwards: a filing is correctly read when every expected value is right.
A wrong value counts as flagged when its own quality flag is `suspect`, and its filing as held back when
the decision is anything but `accepted`.

The bundled rules were written with these filings in view and leave few wrong values, so two more
sources are reported apart. Careless rules (no exclusions, preferences reversed) take wrong rows from
the real pages. Injected errors are synthetic: one at a time, into the latest year of each item, with
the cell changed to match, as a misreading would leave it. The identities too were written with these
filings in view, so expect more false alarms on others.
"""

import random
import tempfile
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.files.bundled import BUNDLED
from skillgrow.protocols import Setup
from skillgrow.records import Case
from skillgrow.sandboxes import open_sandbox
from skillgrow.scenarios.financial_pdf.extraction import Extraction, Fact
from skillgrow.scenarios.financial_pdf.quality.decision import assess
from skillgrow.scenarios.financial_pdf.quality.gates import Gates, load_gates
from skillgrow.scenarios.financial_pdf.reading.file import read_pdf
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.rules.model import ConceptRules, Rules
from skillgrow.scenarios.financial_pdf.statements.extract import extract
from skillgrow.scenarios.financial_pdf.truth import load_cases, truth_of
from skillgrow.terminal import print_table, say

FILINGS = Path(__file__).resolve().parents[2] / "shared" / "data" / "filings"
SKILL = BUNDLED / "skills" / "financial-pdf"
TARGET = 0.85

Injector = Callable[[Fact, Extraction, random.Random], list[Fact]]
"""Gives the facts that an error would leave in place of the right ones."""


def with_value(fact: Fact, value: Decimal) -> Fact:
    cell = fact.cell.model_copy(update={"value": value, "text": f"{value:,f}"})
    return fact.model_copy(update={"cell": cell, "amount": value * fact.unit.scale})


def wrong_digit(fact: Fact, extraction: Extraction, chance: random.Random) -> list[Fact]:
    text = f"{fact.cell.value:f}"
    place = chance.choice([index for index, character in enumerate(text) if character.isdigit()])
    digit = chance.choice([digit for digit in "0123456789" if digit != text[place]])
    return [with_value(fact, Decimal(text[:place] + digit + text[place + 1 :]))]


def wrong_sign(fact: Fact, extraction: Extraction, chance: random.Random) -> list[Fact]:
    return [with_value(fact, -(fact.cell.value or Decimal(0)))]


def wrong_year(fact: Fact, extraction: Extraction, chance: random.Random) -> list[Fact]:
    others = [other for other in extraction.facts if other.concept == fact.concept and other is not fact]
    return [chance.choice(others).model_copy(update={"year": fact.year})] if others else []


def wrong_row(fact: Fact, extraction: Extraction, chance: random.Random) -> list[Fact]:
    """The row above or below, in every year."""
    figures = [
        m
        for m in extraction.metrics()
        if m.table.id == fact.table and m.column.role == "amount" and m.column.year
    ]
    column = [metric for metric in figures if metric.column.year == fact.year]
    place = next(index for index, metric in enumerate(column) if metric.cell == fact.cell)
    neighbours = column[max(place - 1, 0) : place] + column[place + 1 : place + 2]
    row = chance.choice(neighbours).row if neighbours else None
    return [
        with_value(fact.model_copy(update={"cell": metric.cell, "year": metric.column.year}), metric.value)
        for metric in figures
        if metric.row is row
    ]


INJECTORS: dict[str, Injector] = {
    "A neighbouring row": wrong_row,
    "Another year's column": wrong_year,
    "One digit": wrong_digit,
    "The sign": wrong_sign,
}


def inject(extraction: Extraction, right: list[Fact], gates: Gates, tally: Counter[str]) -> None:
    chance = random.Random(extraction.sha256)
    facts = {(fact.concept, fact.year): fact for fact in extraction.facts}
    for fact in {fact.concept: fact for fact in sorted(right, key=lambda fact: fact.year)}.values():
        for name, injector in INJECTORS.items():
            changed = facts | {(f.concept, f.year): f for f in injector(fact, extraction, chance)}
            if changed[fact.concept, fact.year].amount != fact.amount:
                assessment = assess(extraction.model_copy(update={"facts": tuple(changed.values())}), gates)
                tally.update([name, f"{name} {assessment.flag(fact)}"])


def careless(rules: Rules) -> Rules:
    concepts = {
        name: concept.model_copy(
            update={"exclude": (), "unless": (), "labels": (), "patterns": concept.patterns[::-1]}
        )
        for name, concept in rules.concepts.concepts.items()
    }
    return rules.model_copy(update={"concepts": ConceptRules(concepts=concepts)})


def grade(case: Case, extraction: Extraction, gates: Gates, tally: Counter[str]) -> list[Fact]:
    """Count one filing. Returns its right values if it was read correctly and accepted."""
    assessment = assess(extraction, gates)
    facts = {(fact.concept, fact.year): fact for fact in extraction.facts}
    pairs = [(entry, facts.get((entry.item, entry.period))) for entry in truth_of(case).entries]
    right = [fact for entry, fact in pairs if fact and entry.matches(fact.amount)]
    wrong = [fact for entry, fact in pairs if fact and not entry.matches(fact.amount)]
    kind = "misread" if wrong else "correct" if len(right) == len(pairs) else "incomplete"
    accepted = assessment.decision == "accepted"
    tally.update([kind, f"{kind} {'accepted' if accepted else 'held'}"])
    for name, group in (("right", right), ("wrong", wrong)):
        tally.update(key for fact in group for key in (name, f"{name} {assessment.flag(fact)}"))
    return right if kind == "correct" and accepted else []


def share(tally: Counter[str], whole: str, part: str) -> str:
    count, total = tally[f"{whole} {part}"], tally[whole]
    return f"{count} of {total}" + (f" ({count / total:.1%})" if total else "")


def main() -> None:
    rules, gates = load_rules(SKILL), load_gates(SKILL)
    with tempfile.TemporaryDirectory() as cache:
        found = load_cases(FILINGS, Setup(Path(cache), open_sandbox(SandboxConfig())))
    if not found:
        raise SystemExit(f"{FILINGS} is missing.")
    bundled, weakened, injected = Counter[str](), Counter[str](), Counter[str]()
    for case in found.cases:
        document = read_pdf(case.files[0])
        extraction = extract(document, rules)
        inject(extraction, grade(case, extraction, gates, bundled), gates, injected)
        grade(case, extract(document, careless(rules)), gates, weakened)
    measures = [
        ("Correctly read filings accepted", "correct", "accepted", f"≥ {TARGET:.0%}"),
        ("Filings with a wrong value held back", "misread", "held", ""),
        ("Wrong values flagged", "wrong", "suspect", ""),
        ("Wrong values marked confirmed", "wrong", "confirmed", ""),
        ("Right values flagged", "right", "suspect", ""),
        ("Right values confirmed by an identity", "right", "confirmed", ""),
        ("Right values only footed", "right", "footed", ""),
    ]
    print_table(
        ("Real filings", "Bundled rules", "Target", "Careless rules"),
        [(name, share(bundled, *key), target, share(weakened, *key)) for name, *key, target in measures],
    )
    say()
    print_table(
        ("Injected errors (synthetic)", "Flagged"),
        [(name, share(injected, name, "suspect")) for name in INJECTORS],
    )


if __name__ == "__main__":
    main()
