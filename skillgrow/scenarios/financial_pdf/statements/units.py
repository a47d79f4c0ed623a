"""The scale and currency that a table's surroundings state."""

from collections.abc import Iterable, Sequence

from skillgrow.scenarios.financial_pdf.document import Page, Word
from skillgrow.scenarios.financial_pdf.extraction import Unit
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules, UnitRules
from skillgrow.scenarios.financial_pdf.rules.patterns import find_all, found, remove, which
from skillgrow.scenarios.financial_pdf.statements.lines import span_of, text_of

Place = tuple[Sequence[Word], Page]
"""Words that may state a unit."""


def read_unit(places: Iterable[Place], rules: Rules) -> Unit:
    """The first scale and currency named, nearest place first. A bare `$` yields to `in thousands`."""
    fold = wording(rules.labels).fold
    scale, phrase, currency = 1, None, None
    for words, page in places:
        text = fold(text_of(words))
        currency = currency or currency_in(text, rules.units)
        if scale == 1 and (named := scale_in(text, rules.units)) and (named > 1 or phrase is None):
            scale, phrase = named, span_of(words, page)
        if currency and scale > 1:
            break
    return Unit(scale=scale, currency=currency, phrase=phrase)


def completed(unit: Unit, fallback: Unit) -> Unit:
    """A unit, with whatever it leaves unsaid taken from another."""
    scaled = unit if unit.phrase else fallback
    return Unit(scale=scaled.scale, phrase=scaled.phrase, currency=unit.currency or fallback.currency)


def scale_in(text: str, rules: UnitRules) -> int | None:
    """The first scale above 1 that folded text names; else 1, if it names that."""
    patterns, scales = rules.scale_phrases
    if not found(patterns, text):
        return None
    named = [scales[which(match)] for match in find_all(patterns, remove(rules.ignore, text))]
    return next((scale for scale in named if scale > 1), 1) if named else None


def currency_in(text: str, rules: UnitRules) -> str | None:
    patterns, codes = rules.currency_phrases
    return next((codes[which(match)] for match in find_all(patterns, text)), None)
