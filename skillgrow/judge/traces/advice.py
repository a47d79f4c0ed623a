"""Turning an agent's way round a failure into what to change in SKILL.md, and where."""

from skillgrow.judge.traces.lines import naming
from skillgrow.judge.traces.recovery import Recovery
from skillgrow.skill import Skill
from skillgrow.wording import joined, phrase


def teach(recovery: Recovery, skill: Skill, lines: tuple[int, ...]) -> tuple[str, tuple[int, ...]]:
    """A suggestion and its lines. `lines` are those that name the call, if any do."""
    old, new = " ".join(recovery.removed), " ".join(recovery.added or recovery.before)
    has_new = naming(skill, new)
    misleading = [number for number in naming(skill, old) if number not in has_new]
    misleading = [number for number in misleading if number in lines] or misleading
    if misleading and (lines or len(old) > 3):
        advice = phrase(
            "Line {line} says `{old}`, and that fails. Correct it: {advice}.",
            line=misleading[0],
            old=old,
            advice=recovery.advice,
        )
        return advice, tuple(misleading)
    if has_new and (recovery.before or set(has_new) & set(lines)):
        advice = phrase(
            "Line {line} already says `{new}`. If the agent had this version, it missed that: "
            "make it a step of its own, before the call.",
            line=has_new[0],
            new=new,
        )
        return advice, has_new[:1]
    gap = phrase("SKILL.md does not say this for `{program}`.", program=recovery.program)
    if recovery.before:
        gap = phrase("SKILL.md leaves out this step.")
    if lines:
        return joined(
            [gap, phrase("Add at line {line}: {advice}.", line=lines[0], advice=recovery.advice)]
        ), lines[:1]
    return joined([gap, phrase("Add: {advice}.", advice=recovery.advice)]), ()
