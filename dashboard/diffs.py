"""A unified diff, by file and with line numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from dashboard.language import t
from dashboard.markup import Content, Html, clipped, muted, tag

_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)
_MOST_LINES = 2000
_LONGEST_LINE = 4000


@dataclass
class FileDiff:
    title: str
    lines: list[tuple[str, int | None, str]] = field(default_factory=list)
    """The sign, the line's number and its text. A gap between hunks has the sign `@`."""

    def count(self, sign: str) -> int:
        return sum(line[0] == sign for line in self.lines)


def parse(diff: str) -> list[FileDiff]:
    """A hunk is read by its stated length, since a line of text can look like a file's header."""
    files: list[FileDiff] = []
    old = new = old_left = new_left = 0
    for line in diff.split("\n"):
        if not line or line.startswith("\\"):
            continue
        if old_left or new_left:
            sign = line[0]
            files[-1].lines.append((sign, old if sign == "-" else new, line[1:].removesuffix("\r")))
            old, old_left = (old, old_left) if sign == "+" else (old + 1, old_left - 1)
            new, new_left = (new, new_left) if sign == "-" else (new + 1, new_left - 1)
        elif hunk := _HUNK.match(line):
            old, old_left, new, new_left = (int(figure or 1) for figure in hunk.groups())
            if files[-1].lines:
                files[-1].lines.append(("@", None, "⋯"))
        elif line.startswith("+++ b/"):
            files[-1].title = line.removeprefix("+++ b/")
        elif line != "+++ /dev/null":
            files.append(FileDiff(line.removeprefix("--- a/")))
    return files


def tally(*files: FileDiff) -> Html:
    added, removed = (sum(file.count(sign) for file in files) for sign in "+-")
    return tag("span.tally", tag("span.good", f"+{added:,}"), " ", tag("span.bad", f"−{removed:,}"))


def render(files: list[FileDiff]) -> Html:
    shown, left = [], _MOST_LINES
    for file in files:
        head = tag("div.file", tag("span", file.title), tally(file))
        shown.append(tag("div.diff", head, tag("div.lines", (_line(*line) for line in file.lines[:left]))))
        if len(file.lines) > left:
            hidden = len(file.lines) - left
            shown.append(muted(t("{n:more line} not shown. `skillgrow diff` prints them all.", n=hidden)))
        left = max(0, left - len(file.lines))
    return tag("div", shown or muted(t("The files are the same.")))


def _line(sign: str, number: int | None, text: str) -> Html:
    name = {"+": "ins", "-": "del", "@": "div.gap"}.get(sign, "div")
    code = tag("span", _revealed(clipped(text, _LONGEST_LINE)))
    return tag(name, tag("span.number", number), tag("span", sign if sign in "+-" else ""), code)


def _revealed(text: str) -> Iterator[Content]:
    """An agent reads characters that a reviewer cannot see, so they are spelt out."""
    start = 0
    for found in _INVISIBLE.finditer(text):
        yield text[start : found.start()], tag("mark", f"U+{ord(found[0]):04X}")
        start = found.end()
    yield text[start:]
