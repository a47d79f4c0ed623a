"""The lines of SKILL.md that a finding concerns."""

import re
from collections import Counter

from skillgrow.judge.traces.findings import Finding
from skillgrow.skill import Skill

_MOST_LINES = 5
_WORD = re.compile(r"[a-z]{4,}|(?=([\u3400-\u9fff]{2}))")
_COMMON = re.compile(
    r"\b(?:that|this|with|from|have|what|when|your|should|would|there|their|about|which|error|wrong|failed"
    r"|please|were|been|into|only|also|then|than|them|they|must|will|does|test)\b"
)


def words_of(text: str) -> set[str]:
    """The telling words of a text. Chinese has no spaces, so it gives pairs of characters."""
    matches = _WORD.finditer(_COMMON.sub("", text.lower()))
    return {(match[1] or match[0]).removesuffix("s") for match in matches}


def lines_concerned(finding: Finding, skill: Skill) -> tuple[int, ...]:
    """The lines that name what failed or, where none does, those that share most of its rarer words."""
    if finding.lines or finding.fault != "skill":
        return finding.lines
    lines = skill.text.split("\n")
    body = range(len(lines) - skill.body.count("\n"), len(lines) + 1)
    for term in filter(None, finding.terms):
        pattern = re.compile(rf"(?<![\w-]){re.escape(term)}(?![\w-])", re.I)
        if naming := [number for number in body if pattern.search(lines[number - 1])]:
            return tuple(naming[:_MOST_LINES])
    wanted = words_of(" ".join([finding.about, *finding.terms]))
    shared = {number: words_of(lines[number - 1]) & wanted for number in body}
    uses = Counter(word for words in shared.values() for word in words)
    weights = {number: sum(1 / uses[word] for word in words) for number, words in shared.items()}
    best = sorted(weights, key=lambda number: -weights[number])[:2]
    return tuple(sorted(number for number in best if weights[number] >= 0.5))
