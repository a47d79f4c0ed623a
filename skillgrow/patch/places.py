"""The places where a rule can go. A model chooses one by name, and we build the edit."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from skillgrow.patch.copies import length
from skillgrow.records import Append, Edit, Replace
from skillgrow.skill import SKILL_FILE, Skill

END = f"end of {SKILL_FILE}"
DESCRIPTION = "instead of the description"

_HEADING = re.compile(r"(#{1,6}) +\S")
_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)]) +")
_DESCRIPTION = re.compile(r"^description:.*(?:\n+[ \t].*)*", re.MULTILINE)
_MOST_SECTIONS = 20
_MOST_PASSAGES = 12
_LONGEST_PASSAGE = 600
_SHORTEST_STATEMENT = 5
"""In words. A shorter item is a name in a list, which a rule should neither join nor replace."""


class Place(Protocol):
    def edit(self, rule: str) -> Edit: ...


@dataclass(frozen=True)
class _EndOfFile:
    path: str
    text: str

    def edit(self, rule: str) -> Edit:
        return Append(path=self.path, text=_following(self.text, rule))


@dataclass(frozen=True)
class _EndOfSection:
    """Anchored on the next heading, so that any number of rules can be added and dropped there."""

    text: str
    anchor: str

    def edit(self, rule: str) -> Edit:
        return Replace(path=SKILL_FILE, old=self.anchor, new=f"\n{_following(self.text, rule)}{self.anchor}")


@dataclass(frozen=True)
class _Passage:
    text: str

    def edit(self, rule: str) -> Edit:
        bullet = _BULLET.match(self.text)
        new = bullet[0] + _unbulleted(rule) if bullet else rule
        return Replace(path=SKILL_FILE, old=self.text, new=new)


@dataclass(frozen=True)
class _Description:
    entry: str

    def edit(self, rule: str) -> Edit:
        text = json.dumps(" ".join(rule.split()), ensure_ascii=False)
        return Replace(path=SKILL_FILE, old=self.entry, new=f"description: {text}")


def find_places(skill: Skill, prose: Mapping[str, str], lines: Collection[int]) -> dict[str, Place]:
    """By name. `prose` holds the other writable texts, and `lines` are those that diagnoses point to."""
    places: dict[str, Place] = {END: _EndOfFile(SKILL_FILE, skill.text)}
    places |= {f"end of {path}": _EndOfFile(path, text) for path, text in prose.items()}
    places |= dict(list(_sections(skill))[:_MOST_SECTIONS])
    places |= dict(list(_passages(skill, lines))[:_MOST_PASSAGES])
    if entry := _DESCRIPTION.search(skill.text.removesuffix(skill.body)):
        places[DESCRIPTION] = _Description(entry[0])
    return places


def describes(skill: Skill, label: str) -> bool:
    """Whether the skill says something about a label, beyond listing it among others."""
    named = re.compile(rf"(?<!\w){re.escape(label)}(?!\w)", re.ASCII)
    lines = (line for line in skill.body.split("\n") if named.search(line))
    return any(_is_statement(line) and not _is_list(line) for line in lines)


def _is_list(line: str) -> bool:
    """Such as `Reply with one of: a, b, c, d`, whose last items are a word or two each."""
    items = re.split(r"[,、|]", line.rpartition(": ")[2])
    return len(items) > 2 and all(len(item.split()) <= 2 for item in items[1:])


def _prose_lines(skill: Skill) -> Iterator[tuple[int, str]]:
    """The body's lines outside code fences, with their index in the whole file."""
    start, fenced = skill.text.removesuffix(skill.body).count("\n"), False
    for index, line in enumerate(skill.body.split("\n"), start):
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced:
            yield index, line


def _sections(skill: Skill) -> Iterator[tuple[str, Place]]:
    """All but the last, whose end is the file's."""
    lines = skill.text.split("\n")
    headings = [index for index, line in _prose_lines(skill) if _HEADING.match(line)]
    for start, end in pairwise(headings):
        gap = "\n" if lines[end - 1] else "\n\n"
        anchor = f"{gap}{lines[end]}\n"
        if skill.text.count(anchor) == 1:
            title = _name(lines[start].lstrip("# "))
            yield f"end of section: {title}", _EndOfSection("\n".join(lines[start:end]), anchor)


def _passages(skill: Skill, numbers: Collection[int]) -> Iterator[tuple[str, Place]]:
    """The paragraphs and list items that hold these lines."""
    blocks: list[dict[int, str]] = []
    for index, line in _prose_lines(skill):
        if not line.strip() or _HEADING.match(line):
            continue
        if _BULLET.match(line) or line.startswith("|") or not blocks or index - 1 not in blocks[-1]:
            blocks.append({})
        blocks[-1][index] = line
    for block in blocks:
        text = "\n".join(block.values())
        is_usable = _is_statement(text) and len(text) <= _LONGEST_PASSAGE and skill.text.count(text) == 1
        if is_usable and any(index + 1 in numbers for index in block):
            yield f"instead of: {_name(_unbulleted(text))}", _Passage(text)


def _following(text: str, rule: str) -> str:
    """The rule as it goes after the text: one more item of a list of statements, or else a paragraph."""
    last = text.rstrip().rpartition("\n")[2]
    if last.startswith(("- ", "* ")) and _is_statement(last) and "\n" not in rule:
        return last[:2] + _unbulleted(rule)
    return f"\n{rule}"


def _is_statement(text: str) -> bool:
    return (
        length(re.findall(r"[\u3400-\u9fff]|[^\s\u3400-\u9fff]+", _unbulleted(text))) >= _SHORTEST_STATEMENT
    )


def _unbulleted(text: str) -> str:
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text


def _name(text: str) -> str:
    """Short, and with nothing that JSON would have to escape."""
    return " ".join(re.sub(r'["\\`*]', "", text).split())[:50].rstrip()
