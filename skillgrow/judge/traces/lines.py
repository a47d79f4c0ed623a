"""Finding the lines of SKILL.md that speak of something."""

import re
from collections import Counter
from functools import lru_cache

from skillgrow.skill import Skill

_MOST_LINES = 3
_WORD = re.compile(r"[a-z]{4,}|(?=([\u3400-\u9fff]{2}))")
_ENDING = re.compile(r"(?<=\w{4})(?:ing|ed|es|s|e)$")
_COMMON = frozenset(
    "that this with from have what when your should would there their about which error wrong failed "  # noqa: SIM905
    "please were been into only also then than them they must will does test cannot found".split()
)


def words_of(text: str) -> set[str]:
    """The stems of a text's telling words. Chinese has no spaces, so it gives pairs of characters."""
    words = {match[1] or match[0] for match in _WORD.finditer(text.lower())}
    return {_ENDING.sub("", word) for word in words - _COMMON}


def naming(skill: Skill, *terms: str) -> tuple[int, ...]:
    """The first lines that hold a term as a whole word. A later term is tried where an earlier finds none."""
    for term in filter(None, terms):
        pattern = re.compile(rf"(?<![\w-]){re.escape(term)}(?![\w-])", re.A)
        if found := [number for number, line in _body(skill.text, skill.body) if pattern.search(line)]:
            return tuple(found[:_MOST_LINES])
    return ()


def nearest(skill: Skill, text: str, least: int = 1) -> tuple[int, ...]:
    """The one line that shares most of a text's rarer words, if it shares at least so many."""
    wanted = words_of(text)
    lines = _words_by_line(skill.text, skill.body)
    shared = {number: words & wanted for number, words in lines.items()}
    uses = Counter(word for words in shared.values() for word in words)
    weights = {n: sum(1 / uses[word] for word in words) for n, words in shared.items() if len(words) >= least}
    # A long line shares words with everything.
    best = max(weights, key=lambda number: weights[number] / len(lines[number]) ** 0.5, default=None)
    return (best,) if best and weights[best] >= 0.5 / least else ()


def text_at(skill: Skill, number: int) -> str:
    return skill.text.split("\n")[number - 1]


@lru_cache(maxsize=1)
def _body(text: str, body: str) -> list[tuple[int, str]]:
    """The lines after the frontmatter, with their numbers. A heading is no instruction."""
    numbered = list(enumerate(text.split("\n"), 1))[-body.count("\n") - 1 :]
    return [(number, line) for number, line in numbered if not line.startswith("#")]


@lru_cache(maxsize=1)
def _words_by_line(text: str, body: str) -> dict[int, set[str]]:
    return {number: words_of(line) for number, line in _body(text, body)}
