"""Whether a trace is of a case's task. It guards the holdout, so a doubt counts as yes.

A trace is recognised by the case's `trace`, the task's id, the prompt, or the file names and ids in its
calls.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from skillgrow.records import Case, Trajectory
from skillgrow.traces.redaction import redact

_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+(?:[.-][^\W\u3400-\u9fff]+)*")
_PARTICULAR = re.compile(r"\d|\w\w\.[a-z]{2,5}$")
_OVERLAP = 0.8


def is_of_case(trajectory: Trajectory, case: Case) -> bool:
    if case.trace == trajectory.id or trajectory.task_id in (case.id, case.unit):
        return True
    wanted = _words(redact(" ".join(_strings(case.input))))
    # The ids, amounts and file names are what tells two tasks from one template apart.
    particulars = {word for word in wanted if _PARTICULAR.search(word)}
    files = {word for path in case.files for word in _words(path.name)[-1:]}
    prompts = [trajectory.task, *(step.text for step in trajectory.steps if step.kind == "user")]
    if any(_is_same_request(wanted, particulars, _words(prompt)) for prompt in prompts if prompt):
        return True
    if trajectory.task and wanted:
        return False
    calls = (text for step in trajectory.steps for text in _strings(step.arguments))
    said = (step.text for step in trajectory.steps if step.kind == "assistant")
    seen = _vocabulary(" ".join([trajectory.task, *calls, *said]))
    if marks := particulars | files:
        return len(marks & seen) * 2 > len(marks) or bool(files and files <= seen)
    telling = {word for word in wanted if len(word) > 3 or not word.isascii()}
    return bool(telling) and len(telling & seen) * 2 >= len(telling)


def _is_same_request(wanted: Sequence[str], particulars: set[str], prompt: Sequence[str]) -> bool:
    if not wanted:
        return False
    if f" {' '.join(wanted)} " in f" {' '.join(prompt)} ":
        return True
    ours, theirs = set(wanted), set(prompt)
    if particulars - theirs and any(_PARTICULAR.search(word) for word in theirs - ours):
        return False
    return len(ours & theirs) >= _OVERLAP * max(min(len(ours), len(theirs)), 5)


@lru_cache(maxsize=1024)
def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


@lru_cache(maxsize=1)
def _vocabulary(text: str) -> frozenset[str]:
    """Cached, because one trace is held against every holdout case in turn."""
    return frozenset(_WORD.findall(text.casefold()))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
    elif value is not None:
        yield str(value)
