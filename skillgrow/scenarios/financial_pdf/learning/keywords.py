"""Generalising from whole labels to the words that they share, so that unseen wording is read too."""

from collections import Counter
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from itertools import combinations, takewhile

from skillgrow.scenarios.financial_pdf.rules.labels import has_han
from skillgrow.scenarios.financial_pdf.rules.model import Keywords
from skillgrow.scenarios.financial_pdf.rules.terms import Vocabulary, has_keywords, has_word

_MOST_RULES = 4
_MOST_EXCLUDED = 8
_RIVALS_PER_LABEL = 2
"""Words that are found in more wrong labels than this say too little about the item."""
_MOST_LABELS = 60
_STEM = 5
"""Two words are forms of one if they begin with this many letters in common, or one begins the other."""


def learn_keywords(right: Sequence[str], wrong: Counter[str], linking: Collection[str]) -> list[Keywords]:
    """Rules that cover the `right` labels, each at least two of them, and none of the `wrong` ones."""
    known = Vocabulary(right, linking)
    rivals = Counter({label: count for label, count in wrong.items() if known.admits(label)})
    shared = {
        tuple(word for word in _shared(one, other) if word not in linking)
        for one, other in combinations(right[:_MOST_LABELS], 2)
    }
    options = [rule for words in sorted(shared) if words and (rule := _guarded(words, right, rivals))]
    learned: list[Keywords] = []
    uncovered = set(right)
    while options and len(learned) < _MOST_RULES:
        best = max(options, key=lambda rule: (_cover(rule, uncovered) - len(rule.none) / 4, -len(rule.all)))
        if not _cover(best, uncovered):
            break
        learned.append(best)
        uncovered = {label for label in uncovered if not has_keywords(label, best)}
    return learned


def _cover(rule: Keywords, labels: Collection[str]) -> int:
    return sum(has_keywords(label, rule) for label in labels)


def _shared(one: str, other: str) -> tuple[str, ...]:
    if has_han(one) or has_han(other):
        blocks = SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
        parts = tuple(one[block.a : block.a + block.size] for block in blocks if block.size)
        return parts if has_han(one) and has_han(other) and sum(map(len, parts)) > 1 else ()
    stems = (_stem(word, theirs) for word in one.split() for theirs in other.split())
    return tuple(dict.fromkeys(stem for stem in stems if len(stem) > 2))


def _stem(one: str, other: str) -> str:
    common = one[: sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))]
    return common if len(common) >= _STEM or common in (one, other) else ""


def _guarded(words: tuple[str, ...], right: Sequence[str], wrong: Counter[str]) -> Keywords | None:
    """The rule for these words, with others that shut out the wrong labels. None if that takes too many."""
    plain = Keywords(all=words)
    covered = [label for label in right if has_keywords(label, plain)]
    rivals = {label: count for label, count in wrong.items() if has_keywords(label, plain)}
    excluded: list[str] = []
    if len(rivals) > _RIVALS_PER_LABEL * len(covered):
        return None
    while rivals and len(excluded) < min(len(covered), _MOST_EXCLUDED):
        votes: Counter[str] = Counter()
        for label, count in rivals.items():
            for word in _parts(label):
                if not any(has_word(each, word) for each in covered):
                    votes[word] += count
        if not votes:
            break
        word = max(votes, key=lambda each: (votes[each], len(each)))
        excluded.append(word)
        rivals = {label: count for label, count in rivals.items() if not has_word(label, word)}
    return None if rivals else Keywords(all=words, none=tuple(excluded))


def _parts(label: str) -> list[str]:
    """Words; in Chinese, pairs of characters."""
    if has_han(label):
        return list(dict.fromkeys(label[index : index + 2] for index in range(len(label) - 1)))
    return list(dict.fromkeys(word for word in label.split() if len(word) > 1))
