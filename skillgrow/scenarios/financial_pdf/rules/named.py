"""What keeps a pattern readable: a name with examples, and lists of words that patterns share."""

import re
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from skillgrow.kit import Record

Text = Annotated[str, Field(min_length=1)]

_REFERENCE = re.compile(r"(?<!\(\?P)(?<!\(\?)<(\w+)>")
"""`<name>`, but not the name of a group."""


class Rule(Record):
    """A pattern with a sentence that says what it is for."""

    name: str = ""
    pattern: Text
    matches: tuple[Text, ...] = ()
    """Texts, as a report prints them, that its list must take."""
    misses: tuple[Text, ...] = ()
    """Texts that its list must leave alone."""


class Named(str):
    """The pattern of a rule. The engine uses it as it does any other."""

    rule: Rule

    @classmethod
    def of(cls, rule: Rule) -> Self:
        pattern = cls(rule.pattern)
        pattern.rule = rule
        return pattern


def name_of(pattern: str) -> str:
    return pattern.rule.name or pattern if isinstance(pattern, Named) else pattern


class RuleFile(Record):
    words: dict[Text, tuple[Text, ...]] = Field(default_factory=dict)
    """Lists of patterns. In a later list or a pattern, `<name>` stands for any entry of that list."""

    @model_validator(mode="before")
    @classmethod
    def _with_words(cls, data: Any) -> Any:
        """The lists are written into the patterns, and not kept."""
        if not isinstance(data, dict) or not isinstance(data.get("words"), dict) or not data["words"]:
            return data
        known: dict[str, str] = {}
        for name, entries in data["words"].items():
            if not isinstance(entries, list | tuple) or not all(isinstance(each, str) for each in entries):
                raise ValueError(f'"words.{name}" must be a list of patterns')
            known[name] = f"(?:{'|'.join(_expanded(entries, known))})"
        return {key: _expanded(value, known) for key, value in data.items() if key != "words"}


def _expanded(value: Any, known: dict[str, str]) -> Any:
    def entries(reference: re.Match[str]) -> str:
        if reference[1] not in known:
            raise ValueError(f"{reference[0]} in /{value}/ is not among the `words` above it")
        return known[reference[1]]

    if isinstance(value, dict):
        return {key: _expanded(each, known) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_expanded(each, known) for each in value]
    return _REFERENCE.sub(entries, value) if isinstance(value, str) and "<" in value else value
