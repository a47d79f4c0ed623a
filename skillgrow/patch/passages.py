"""Patches that each delete one passage of SKILL.md, for making a skill shorter."""

import re
from collections.abc import Iterator

from skillgrow.records import Patch, Replace
from skillgrow.skill import SKILL_FILE, Tree
from skillgrow.wording import phrase

_FRONTMATTER = re.compile(r"\A\s*---\n.*?\n---[ \t]*\n", re.DOTALL)


def deletions(tree: Tree) -> list[Patch]:
    """One for each paragraph, list item, table and code block, the longest first."""
    text = _text(tree)
    passages: list[str] = []
    for heading, passage in _blocks(text):
        if heading:
            passages.append("")
        elif passages and passages[-1] and max(text.count(passages[-1]), text.count(passage)) > 1:
            passages[-1] += passage  # An anchor must occur once, so repeated text goes with its neighbour.
        else:
            passages.append(passage)
    return [_deletion(passage) for passage in sorted(filter(None, passages), key=len, reverse=True)]


def emptied_headings(before: Tree, after: Tree) -> list[Patch]:
    """Deletions of the headings that have lost all that stood under them."""
    return [_deletion(heading) for heading in _empty(after) if heading not in _empty(before)]


def _empty(tree: Tree) -> list[str]:
    empty, lowest_filled = [], 0
    for level, passage in reversed(list(_blocks(_text(tree)))):
        if not level:
            lowest_filled = 7
        elif level < lowest_filled:
            lowest_filled = level
        elif level > 1:
            empty.append(passage)
    return empty


def _text(tree: Tree) -> str:
    return tree.text(SKILL_FILE).replace("\r\n", "\n")


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """The body's passages in order, with the blank lines after each, and a heading's level or 0."""
    from markdown_it import MarkdownIt

    body = _FRONTMATTER.sub("", text)
    lines = re.findall(r"[^\n]*\n|[^\n]+", body)
    starts: dict[int, int] = {}
    for token in MarkdownIt().enable("table").parse(body):
        if token.map and (token.level == 0 or (token.type == "list_item_open" and token.level == 1)):
            first, end = token.map
            starts[first] = int(token.tag[1]) if token.type == "heading_open" else 0
            if token.type == "paragraph_open":
                ends = (n for n in range(first, end - 1) if lines[n].rstrip().endswith(tuple(".!?。！？")))
                starts |= {number + 1: 0 for number in ends}
    numbers = sorted(starts)
    for first, end in zip(numbers, [*numbers[1:], len(lines)], strict=False):
        yield starts[first], "".join(lines[first:end])


def _deletion(passage: str) -> Patch:
    words = " ".join(passage.split())
    title = phrase('Remove "{text}"', text=words if len(words) <= 70 else f"{words[:69]}…")
    return Patch(reason=title, edits=(Replace(path=SKILL_FILE, old=passage, new=""),))
