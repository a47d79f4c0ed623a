"""Holding the rules to their own examples, so that no edit breaks one unseen."""

from collections.abc import Iterator
from itertools import chain

from pydantic import BaseModel

from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules, Year
from skillgrow.scenarios.financial_pdf.rules.named import Named, Rule
from skillgrow.scenarios.financial_pdf.rules.patterns import Sources, found, matches_whole, remove

_WHOLE_LABEL = ("patterns", "sections", "notes", "bare_totals")
_IN_LABEL = ("exclude", "qualifiers", "riders", "trimmings")
"""The lists that see a label or title without its punctuation. Others see a text as it is printed."""


def broken_examples(rules: Rules) -> Iterator[tuple[str, str]]:
    """The name of the file, and the cause."""
    for file, content in rules:
        for key, patterns, rule in named_rules(content):
            name = rule.name or rule.pattern
            for text in rule.matches:
                if not takes(key, patterns, text, rules):
                    yield file, f'the rule "{name}" no longer matches its example "{text}".'
            for text in rule.misses:
                if takes(key, patterns, text, rules):
                    yield file, f'"{text}" is matched, though the rule "{name}" lists it under `misses`.'


def named_rules(value: object, key: str = "") -> Iterator[tuple[str, Sources, Rule]]:
    """Each rule, with the key and the patterns of the list that it is in."""
    if isinstance(value, BaseModel | dict):
        for name, each in dict(value).items():
            yield from named_rules(each, name)
    elif isinstance(value, tuple):
        for each in value:
            if isinstance(each, Named):
                yield key, value, each.rule
            elif isinstance(each, Year):
                yield key, (each.pattern,), each


def takes(key: str, patterns: Sources, text: str, rules: Rules) -> bool:
    """Whether a list matches a text, in the form in which the engine offers texts to that list."""
    words = wording(rules.labels)
    if key == "company":
        return found(patterns, text)
    if key == "references":
        return matches_whole(patterns, words.fold(text))
    if key in _IN_LABEL:
        return any(found(patterns, form) for form in words.keys(text))
    if key not in _WHOLE_LABEL:
        return found(patterns, words.fold(text))
    titles = (" ".join(remove(rules.statements.qualifiers, form).split()) for form in words.keys(text))
    return any(matches_whole(patterns, form) for form in chain(words.keys(text), titles))
