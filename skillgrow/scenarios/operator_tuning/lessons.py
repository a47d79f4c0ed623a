"""What a search tried on a kernel, written into the skill as advice with its evidence."""

import re
import textwrap
from collections.abc import Collection, Sequence
from pathlib import Path
from statistics import geometric_mean

from skillgrow.kit import Append, CaseResult, Create, Patch, Trial, count, phrase, read_text

LESSONS = "references/tuning-lessons.md"

_HEADING = """# What has been tried on this kernel

The figures are from train cases. A point is a hundredth of a case's target speed-up.
"""
_MOST_FAILURES = 8
_LONGEST_LINE = 260


def tuning_lessons(skill: Path, trials: Sequence[Trial], before: Sequence[CaseResult]) -> Patch | None:
    """Changes of source come first: unlike a setting, one cannot be found again by searching."""
    known = read_text(skill / LESSONS) if (skill / LESSONS).is_file() else None
    on_kernel = [t for t in trials if not all(edit.path.endswith(".md") for edit in t.patch.edits)]
    on_kernel.sort(key=lambda trial: all(edit.path.startswith("rules/") for edit in trial.patch.edits))
    cases = {result.case.id for result in before}
    worked = [_line("Worked", trial, cases) for trial in on_kernel if trial.outcome == "kept"]
    failed = [_line("Not kept", trial, cases) for trial in on_kernel if trial.outcome == "dropped"]
    if not worked:
        return None
    failed = [line for line in failed if line not in (known or "")][:_MOST_FAILURES]
    text = "\n".join(["", f"## {_start(before)}", "", *worked, *failed, ""])
    edits: list[Append | Create] = [
        Create(path=LESSONS, text=_HEADING + text) if known is None else Append(path=LESSONS, text=text)
    ]
    if LESSONS not in read_text(skill / "SKILL.md"):
        link = f"\nBefore you change the kernel, read [what has been tried]({LESSONS})."
        edits.append(Append(path="SKILL.md", text=link))
    return Patch(reason=phrase("Record what worked and what failed"), edits=tuple(edits))


def _line(outcome: str, trial: Trial, cases: Collection[str]) -> str:
    files = ", ".join(dict.fromkeys(edit.path for edit in trial.patch.edits))
    change = textwrap.shorten(trial.patch.reason, _LONGEST_LINE // 2).rstrip(".")
    evidence = textwrap.shorten(_without_ids(trial.why, cases), _LONGEST_LINE)
    return f"- {outcome}: {change} ({files}). Evidence: {evidence}"


def _without_ids(text: str, cases: Collection[str]) -> str:
    """A skill may not name its cases, so each list of them becomes a count."""
    if not cases:
        return text
    one = "|".join(map(re.escape, sorted(cases, key=len, reverse=True)))
    several = rf"(?:(?<=in )|(?<=mends ))(?:{one})(?:, (?:{one}))*(?![\w-])"
    return re.sub(several, lambda found: count(found[0].count(", ") + 1, "train case"), text)


def _start(before: Sequence[CaseResult]) -> str:
    speedups = {
        result.case.id: check.measurement
        for result in before
        for check in result.checks
        if check.id == "speed" and check.measurement
    }
    if not speedups:
        return "Starting from a kernel that could not be timed"
    start = geometric_mean(speedups.values())
    return f"Starting from {start:.2f} times the baseline's speed, on {count(len(speedups), 'case')}"
