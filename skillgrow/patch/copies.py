"""Spotting train cases that were copied into a skill: as examples, reworded or not, or as a lookup table."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from skillgrow.records import Case
from skillgrow.wording import phrase

Words = tuple[str, ...]

_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
_PARAGRAPH_START = re.compile(r"\n\s*\n|\n\s*(?:[-*|]|\d+[.)]) ")
_SENTENCE = 6
"""A task of fewer words may be a keyword or a phrase, which an honest rule can name."""
_LONG_TASK = 10
"""From this many words on, a task counts as copied even without its answer."""
_SHARE_COPIED = 0.7
_LONG_STRETCH = 24
_ANSWER_DISTANCE = 8
_TABLE_ROWS = 3
_MOST_SUSPECTS = 5
_MOST_CASES_A_PAIR = 50


def words(text: str) -> Words:
    return tuple(_WORD.findall(text.casefold()))


def length(text: Sequence[str]) -> float:
    """In words. A Chinese character counts as half of one."""
    return sum(0.5 if "\u3400" <= word <= "\u9fff" else 1 for word in text)


def answers_of(case: Case) -> list[Any]:
    kinds = ("equals", "contains", "number", "json_path")
    return [case.expected, *(check.value for check in case.checks if check.type in kinds)]


@dataclass(frozen=True)
class _Example:
    id: str
    task: Words
    answers: frozenset[Words]


class Copies:
    """What the skill holds already is no copy."""

    def __init__(self, cases: Sequence[Case], known: str) -> None:
        self._known = known
        self._examples = [
            _Example(
                case.id,
                words(" ".join(_values(case.input))),
                frozenset(filter(None, map(words, _values(answers_of(case))))),
            )
            for case in cases
            if case.input is not None or not case.files
        ]
        distinct = {(example.task or example.id, example.answers) for example in self._examples}
        self._answer_counts = Counter(answers for _, answers in distinct)
        self._by_pair: dict[Words, list[_Example]] = defaultdict(list)
        self._by_key: dict[str, list[tuple[Words, _Example]]] = defaultdict(list)
        for example in self._examples:
            for pair in set(pairwise(example.task)):
                self._by_pair[pair].append(example)
            for key in _keys(example):
                self._by_key[key[0]].append((key, example))

    def find(self, text: str) -> str | None:
        """What of the train cases this new text stores, if anything."""
        rows: set[Words] = set()
        for key, example in self._lookups(words(text)):
            if any(held == example for _, held in self._lookups(words(self._known))):
                continue
            has_own_answer = self._answer_counts[example.answers] == 1
            is_one_task = length(key) >= _SENTENCE or any(word.isdecimal() for word in key)
            if key == example.task and (is_one_task or (has_own_answer and length(key) > 2)):
                return phrase('the train case "{case}" with its answer', case=example.id)
            if has_own_answer or length(key) > 2 or key == words(example.id):
                rows.add(example.task or key)
        if len(rows) >= _TABLE_ROWS:
            return phrase("a table of {n:train case} with their answers", n=len(rows))
        for paragraph in map(words, _PARAGRAPH_START.split(text)):
            for example in self._suspects(paragraph):
                if _repeats(paragraph, example) and not self._was_repeated(example):
                    return phrase('the task of the train case "{case}", or nearly', case=example.id)
        return None

    def _lookups(self, text: Words) -> Iterator[tuple[Words, _Example]]:
        """Each place that has a case's key with its answer beside it."""
        for start, word in enumerate(text):
            for key, example in self._by_key.get(word, ()):
                end = start + len(key)
                if text[start:end] == key and any(_is_beside(a, text, start, end) for a in example.answers):
                    yield key, example

    def _suspects(self, paragraph: Words) -> list[_Example]:
        """The cases that share the most pairs of words with it."""
        shared: Counter[_Example] = Counter()
        for pair in dict.fromkeys(pairwise(paragraph)):
            shared.update(self._by_pair.get(pair, [])[:_MOST_CASES_A_PAIR])
        return [example for example, pairs in shared.most_common(_MOST_SUSPECTS) if pairs > 2]

    def _was_repeated(self, example: _Example) -> bool:
        return any(_repeats(words(paragraph), example) for paragraph in _PARAGRAPH_START.split(self._known))


def _keys(example: _Example) -> set[Words]:
    """What a lookup could find the case by: its task, its id, or a number in a task that asks for one."""
    keys = {example.task}
    if any(character.isdigit() for character in example.id):
        keys.add(words(example.id))
    if any(answer[0].isdecimal() for answer in example.answers):
        keys |= {(word,) for word in example.task if word.isdecimal() and len(word) > 1}
    return {key for key in keys if key and not (key != example.task and len("".join(key)) < 2)}


def _is_beside(answer: Words, text: Words, start: int, end: int) -> bool:
    reach = _ANSWER_DISTANCE + len(answer)
    sides = text[max(0, start - reach) : start], text[end : end + reach]
    return any(side[at : at + len(answer)] == answer for side in sides for at in range(len(side)))


def _repeats(paragraph: Words, example: _Example) -> bool:
    """Whether it holds most of the task's words in their order, or a long stretch of them."""
    whole = length(example.task)
    if whole < _LONG_TASK:
        return False
    blocks = SequenceMatcher(None, paragraph, example.task, autojunk=False).get_matching_blocks()
    same = [paragraph[block.a : block.a + block.size] for block in blocks]
    in_pairs = sum(length(run) for run in same if len(run) > 1)
    return in_pairs >= _SHARE_COPIED * whole or sum(n for n in map(length, same) if n > 2) >= _LONG_STRETCH


def _values(value: Any) -> Iterator[str]:
    """Every scalar in a JSON value, as text."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _values(item)
    elif value is not None:
        yield str(value)
