"""How an agent got round a failed call, and the lesson that several such recoveries agree on."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from skillgrow.judge.traces.calls import (
    changes_files,
    command_of,
    complaint_of,
    only_looks,
    program_of,
    segments,
    shorten,
    tokens_of,
    went_wrong,
)
from skillgrow.records import Step
from skillgrow.wording import phrase

_HORIZON = 12
"""How many calls later a success still counts as the answer to a failure."""
_MOST_TOKENS = 6
_LONGEST_TOKEN = 80
_PLUMBING = (">", "2>", "|")
_VARIES = "<value>"
_NOT_FOUND = re.compile(r"not found|No such file|can't open file|No module named|Cannot find module", re.I)
_NAME = re.compile(r"(?<![\w-])[^\W\d]{3,}(?![\w-])")

_Tokens = tuple[str, ...]


@dataclass(frozen=True)
class Recovery:
    """With nothing removed, added or run before, the agent reworked its own code or simply tried again."""

    step: int
    program: str
    complaint: str
    removed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    """A command that the agent ran first."""
    retried: bool = False
    """The same call worked with nothing changed."""
    is_certain: bool = False
    """The error itself names what was changed, so one run is enough to show the fix."""

    @property
    def advice(self) -> str:
        old, new = " ".join(self.removed), " ".join(self.added)
        if self.before:
            return phrase("run `{command}` first", command=" ".join(self.before))
        if old and new:
            return phrase("use `{new}` in place of `{old}`", new=new, old=old)
        if new:
            return phrase("add `{new}`", new=new)
        return phrase("leave out `{old}`", old=old) if old else ""

    @property
    def shape(self) -> tuple[tuple[str, ...], ...]:
        """What two recoveries must share to be one lesson: the options, but not their values."""
        return _shape(self.removed), _shape(self.added), self.before[:2] + ("",) * len(self.before)


def find_recovery(steps: Sequence[Step], failed: int, later: Sequence[int]) -> Recovery | None:
    """`later` holds the indexes of the calls that follow the failed one."""
    broken = steps[failed]
    program, complaint, old = program_of(broken), complaint_of(broken), tokens_of(broken)
    worked = [index for index in later[:_HORIZON] if not went_wrong(steps[index])]
    for count, index in enumerate(worked):
        step = steps[index]
        if step.tool != broken.tool or (only_looks(step) and not only_looks(broken)):
            continue
        removed, added = _difference(old, tokens_of(step), complaint)
        swapped = len(removed) == len(added) == 1 and len(old) > 1 and _NOT_FOUND.search(complaint)
        if program_of(step) != program and not (swapped and _is_kin(removed[0], added[0])):
            continue
        between = [steps[earlier] for earlier in worked[:count]]
        if not (removed or added):
            same = command_of(step) == command_of(broken)
            retried = same and all(map(only_looks, between))
            was_absent = bool(_NOT_FOUND.search(complaint))
            before = _preparation(between) if same or was_absent else ()
            is_certain = bool(before) and (was_absent or _is_named(before[1:], broken.text))
            return Recovery(index, program, complaint, (), (), before, retried, is_certain)
        if not command_of(broken) and not _is_quotable(removed):
            removed, added = _renamed(broken, step, complaint)
        if _is_quotable(removed) and _is_quotable(added) and len(removed) < max(len(old), 2):
            is_certain = _is_named((*removed, *added), broken.text)
            return Recovery(index, program, complaint, removed, added, is_certain=is_certain)
        return Recovery(index, program, complaint)
    return None


def common_lesson(recoveries: Sequence[Recovery]) -> Recovery | None:
    """Recoveries of one shape as one, with a placeholder for whatever belongs to a single task."""
    first = recoveries[0]
    removed, added, before = (
        _merged([getattr(recovery, part) for recovery in recoveries], _VARIES)
        for part in ("removed", "added", "before")
    )
    complaint = " ".join(_merged([recovery.complaint.split() for recovery in recoveries], "…"))
    if not before and set(added) == set(removed):
        return None
    return Recovery(first.step, first.program, shorten(complaint, 120), removed, added, before)


def _difference(old: Sequence[str], new: Sequence[str], complaint: str) -> tuple[_Tokens, _Tokens]:
    """What was removed and added. Of several changes, those that the complaint speaks of are the fix."""
    changes = []
    for change, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        of_option = change == "replace" and i and old[i - 1].startswith("-") and not old[i].startswith("-")
        lead = 1 if of_option else 0
        removed, added = old[i - lead : j], new[k - lead : m]
        if change != "equal" and not (removed or added)[0].startswith(_PLUMBING):
            changes.append((removed, added))
    mentioned = set(re.findall(r"[\w-]+", complaint))
    named = [c for c in changes if any(token.partition("=")[0] in mentioned for token in (*c[0], *c[1]))]
    return _joined(c[0] for c in named or changes), _joined(c[1] for c in named or changes)


def _renamed(broken: Step, worked: Step, complaint: str) -> tuple[_Tokens, _Tokens]:
    """Within a long argument, such as a query, the name that the complaint speaks of and its replacement."""
    old, new = (
        _NAME.findall(" ".join(tokens_of(step)).replace("\\n", " ")[:2000]) for step in (broken, worked)
    )
    mentioned = set(_NAME.findall(complaint))
    for change, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if change == "replace" and j - i == m - k and old[i] in mentioned and _is_kin(old[i], new[k]):
            return (old[i],), (new[k],)
    return (), ()


def _is_named(tokens: Sequence[str], output: str) -> bool:
    """Whether an error's text holds one of these options or names. Values with digits belong to one task."""
    words = set(re.findall(r"[\w-]+", output))
    names = (token.partition("=")[0].rpartition("/")[2] for token in tokens)
    return any(name in words and not re.search(r"\d", name) for name in names)


def _joined(pieces: Iterable[Sequence[str]]) -> _Tokens:
    """Pieces that were not neighbours in the call have an ellipsis between them."""
    return tuple(token for piece in pieces if piece for token in ("…", *piece))[1:]


def _is_kin(old: str, new: str) -> bool:
    """Two spellings of one program or path, rather than two unrelated ones."""
    return SequenceMatcher(None, old.rpartition("/")[2], new.rpartition("/")[2]).ratio() >= 0.6


def _preparation(between: Sequence[Step]) -> tuple[str, ...]:
    """The one thing that the agent did between a failure and the same call's success."""
    acts = [step for step in between if not only_looks(step) and (command_of(step) or changes_files(step))]
    if len(acts) != 1 or not command_of(acts[0]) or "\n" in command_of(acts[0]):
        return ()
    command = tuple(next(iter(segments(tokens_of(acts[0]))), ()))
    return command if _is_quotable(command, 2 * _MOST_TOKENS) else ()


def _is_quotable(tokens: Sequence[str], most: int = _MOST_TOKENS) -> bool:
    return len(tokens) <= most and not any(
        len(token) > _LONGEST_TOKEN or "`" in token or "[secret]" in token or "[email" in token
        for token in tokens
    )


def _shape(tokens: Sequence[str]) -> tuple[str, ...]:
    if not any(token.startswith("-") or "=" in token for token in tokens):
        return tuple(tokens)
    return tuple(token.partition("=")[0] if token.startswith("-") or "=" in token else "" for token in tokens)


def _merged(versions: Sequence[Sequence[str]], placeholder: str) -> tuple[str, ...]:
    def merge(words: tuple[str, ...]) -> str:
        name, equals, _ = words[0].partition("=")
        return words[0] if len(set(words)) == 1 else (name + equals if equals else "") + placeholder

    return tuple(map(merge, zip(*versions, strict=False)))
