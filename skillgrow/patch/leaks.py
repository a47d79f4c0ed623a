"""Spotting what belongs to one train case in a patch: its id, an amount or a long passage."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from skillgrow.patch.copies import answers_of, length, words
from skillgrow.records import Case
from skillgrow.wording import phrase

_AMOUNT = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?")
_NAME = re.compile(r"[\w.-]*\w", re.ASCII)
_SIGNIFICANT_DIGITS = 5
_PASSAGE_WORDS = 16
"""Longer than any label or class name."""


class Leaks:
    """Whatever the skill holds already is no leak."""

    def __init__(self, cases: Sequence[Case], known: str) -> None:
        self._cases, self._known = cases, known

    def find(self, text: str) -> str | None:
        """What of a train case this new text repeats, if anything."""
        for name in _NAME.findall(text):
            if name in self._ids and name not in self._known:
                return phrase('the id of the train case "{case}"', case=name)
        for amount, digits in _amounts(text):
            if digits in self._amounts and amount not in self._known:
                return phrase(
                    'the amount {amount} from the train case "{case}"',
                    amount=amount,
                    case=self._amounts[digits],
                )
        for passage in _passages(text):
            if passage in self._passages:
                return phrase('a long passage from the train case "{case}"', case=self._passages[passage])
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
        """Wording that the answers to several tasks must all hold, such as a disclaimer, is a rule."""
        answers = {(str(case.input), text) for case in self._cases for text in leaves(answers_of(case))}
        shared = [text for text, tasks in Counter(text for _, text in answers).items() if tasks > 1]
        known = {passage for text in (self._known, *shared) for passage in _passages(text)}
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
    return leaves([case.input, answers_of(case)])


def _amounts(text: str) -> Iterator[tuple[str, str]]:
    """Each distinctive number with its significant digits, which are the same at any scale."""
    for amount in _AMOUNT.findall(text):
        digits = re.sub(r"\D", "", amount).strip("0")
        if len(digits) >= _SIGNIFICANT_DIGITS:
            yield amount, digits


def _passages(text: str) -> Iterator[int]:
    whole = words(text)
    sizes = [length([word]) for word in whole]
    start, span = 0, 0.0
    for end, size in enumerate(sizes, 1):
        span += size
        while span >= _PASSAGE_WORDS:
            yield hash(whole[start:end])
            span -= sizes[start]
            start += 1
