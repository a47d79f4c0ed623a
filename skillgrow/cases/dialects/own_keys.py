"""Checks under a key that a suite's author made up, such as `should_avoid` or `expected_keywords`."""

import re
from typing import Any

from skillgrow.cases.dialects.assertions import LIKE_A_SENTENCE
from skillgrow.cases.dialects.builder import CaseBuilder

LIKE_A_CHECK = re.compile(
    r"expect|assert|must|should|forbid|required|grader|negative_|anti_|.*(?:criteria|rubric|checks)"
)
_LIKE_A_PATTERN = re.compile(r"\\[sbdw.]|\.\*")
_NEGATIVE = {"not", "forbidden"}
_ABOUT_TEXT = {"have", "contain", "include", "mention", "keywords", "phrases", "strings", "patterns", "match"}
_LITERAL = {"expected", "must", "should", "required", *_NEGATIVE, *_ABOUT_TEXT} - {"patterns", "match"}
"""A key made only of these words lists text to look for in the answer: `must_not_mention`."""


def add_checks(case: CaseBuilder, key: str, items: list[Any]) -> None:
    """The items may be patterns, sentences or words. Anything else is listed as unsupported."""
    words = key.split("_")
    if not all(isinstance(item, str) for item in items):
        case.cannot_check(key)
    elif any(map(_LIKE_A_PATTERN.search, items)) and _ABOUT_TEXT & set(words):
        for item in items:
            case.check("regex", item, negate=not _NEGATIVE.isdisjoint(words))
    elif 2 * len(list(filter(LIKE_A_SENTENCE.match, items))) > len(items):
        for item in items:  # The key stays in the rubric, as it may say that the sentence must not hold.
            case.check("rubric", f"{' '.join(words).capitalize()}: {item}")
    elif _ABOUT_TEXT & set(words) and _LITERAL.issuperset(words):
        for item in items:
            case.check("contains", item, negate=not _NEGATIVE.isdisjoint(words), ignore_case=True)
    else:
        case.cannot_check(key)
