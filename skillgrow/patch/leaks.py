"""Spotting a patch that memorises a train case instead of learning from it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from skillgrow.records import Case

_AMOUNT = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
_NAME = re.compile(r"[\w.-]*\w", re.ASCII)
_SIGNIFICANT_DIGITS = 5
_PASSAGE_WORDS = 16
"""Longer than any label or class name. A Chinese character counts as half a word."""


class Leaks:
    """Whatever the skill holds already is no leak."""

    def __init__(self, cases: Sequence[Case], known: str) -> None:
        self._cases, self._known = cases, known

    def find(self, text: str) -> str | None:
        """What of a train case this new text repeats, if anything."""
        for name in _NAME.findall(text):
            if name in self._ids and name not in self._known:
                return f'the id of the train case "{name}"'
        for amount, digits in _amounts(text):
            if digits in self._amounts and amount not in self._known:
                return f'the amount {amount} from the train case "{self._amounts[digits]}"'
        for passage in _passages(text):
            if passage in self._passages:
                return f'a long passage from the train case "{self._passages[passage]}"'
        return None

    @cached_property
    def _ids(self) -> set[str]:
        """An id such as "billing" or "t1" is also an ordinary word."""
        return {
            case.id
            for case in self._cases
            if (len(case.id) >= 6 and re.search(r"\d", case.id) and case.id != case.expected)
            or len(re.findall(r"[-_]", case.id)) >= 3
        }

    @cached_property
    def _amounts(self) -> dict[str, str]:
        return {
            digits: case.id for case in self._cases for text in _texts(case) for _, digits in _amounts(text)
        }

    @cached_property
    def _passages(self) -> dict[int, str]:
        known = set(_passages(self._known))
        return {
            p: case.id
            for case in self._cases
            for text in _texts(case)
            for p in _passages(text)
            if p not in known
        }


def leaves(value: Any) -> Iterator[str]:
    """Every key and scalar in a JSON value, as text."""
    if isinstance(value, dict):
        yield from leaves([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item)
    elif value is not None:
        yield str(value)


def _texts(case: Case) -> Iterator[str]:
    answers = [
        check.value for check in case.checks if check.type in ("equals", "contains", "number", "json_path")
    ]
    return leaves([case.input, case.expected, answers])


def _amounts(text: str) -> Iterator[tuple[str, str]]:
    """Each distinctive number with its significant digits, which are the same at any scale."""
    for amount in _AMOUNT.findall(text):
        digits = re.sub(r"\D", "", amount).strip("0")
        if len(digits) >= _SIGNIFICANT_DIGITS:
            yield amount, digits


def _passages(text: str) -> Iterator[int]:
    words = _WORD.findall(text.casefold())
    halves = [1 if "\u3400" <= word <= "\u9fff" else 2 for word in words]
    start = length = 0
    for end, half in enumerate(halves, 1):
        length += half
        while length >= 2 * _PASSAGE_WORDS:
            yield hash(tuple(words[start:end]))
            length -= halves[start]
            start += 1
