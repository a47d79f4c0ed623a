"""Labels as bags of words, for keyword rules. All text here is already a key."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from skillgrow.scenarios.financial_pdf.rules.labels import HAN, has_han
from skillgrow.scenarios.financial_pdf.rules.model import Keywords

_TERMS = re.compile(f"[{HAN}]|[^ >{HAN}]+")


def terms(key: str) -> list[str]:
    """A label's words. In Chinese, its characters."""
    return _TERMS.findall(key)


def has_word(key: str, word: str) -> bool:
    return word in key if has_han(word) else f" {word}" in f" {key}"


def has_keywords(key: str, keywords: Keywords) -> bool:
    return all(has_word(key, word) for word in keywords.all) and not any(
        has_word(key, word) for word in keywords.none
    )


class Vocabulary:
    """The words of an item's known labels, by which a label that has its keywords is judged."""

    def __init__(self, labels: Iterable[str], linking_words: Collection[str]) -> None:
        self.linking_words = linking_words
        self._known = {term.removesuffix("s") for label in labels for term in terms(label)}

    def strangeness(self, key: str) -> float:
        """The share of a label's words that are new."""
        parts = [part for part in terms(key) if part not in self.linking_words]
        return sum(map(self._is_new, parts)) / len(parts) if parts else 1

    def admits(self, key: str) -> bool:
        """Half of the words may be new, but not the head: `sales of plant` is no `purchases of plant`."""
        heads = [word for word, after in pairwise(key.split()[:3]) if after in self.linking_words]
        has_new_head = any(map(self._is_new, heads[:1]))
        return not self._known or (self.strangeness(key) <= 0.5 and not has_new_head)

    def _is_new(self, term: str) -> bool:
        return term.removesuffix("s") not in self._known
