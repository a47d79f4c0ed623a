"""Asking a model for varied cases, from a SKILL.md and from what users asked in real sessions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
from itertools import cycle, islice
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from skillgrow.llm.forms import Form, in_language
from skillgrow.llm.quoting import clip, quoted_within
from skillgrow.records import Trajectory

if TYPE_CHECKING:
    from skillgrow.llm import ModelClient

Kind = Literal["task", "edge", "should_trigger", "should_not_trigger"]

_MIX: tuple[Kind, ...] = (
    *("task", "edge", "should_not_trigger", "should_trigger", "task", "edge"),
    *("task", "task", "edge", "should_not_trigger", "task", "edge"),
)
"""The order in which kinds are asked for, so that even four cases cover them all."""
_A_CALL = 6
_FRUITLESS_CALLS = 2
_SESSIONS = 12
_ALIKE = 0.9
_FILE_NAME = re.compile(r"\w[\w .-]{0,79}")


class InputFile(Form):
    name: str
    text: str


class Suggestion(Form):
    name: str = ""
    kind: Kind
    prompt: str
    files: list[InputFile] = Field(default_factory=list, json_schema_extra={"maxItems": 4})
    checks: list[str] = Field(default_factory=list, json_schema_extra={"maxItems": 4})

    @property
    def should_trigger(self) -> bool | None:
        return {"should_trigger": True, "should_not_trigger": False}.get(self.kind)


class _Reply(Form):
    """Every list is bounded, or a small model goes on writing cases until its context is full."""

    cases: list[Suggestion] = Field(json_schema_extra={"maxItems": _A_CALL})


@dataclass(frozen=True)
class Material:
    """What the cases are written from. The model sees it, so it is redacted and has no holdout task."""

    skill_text: str
    traces: Sequence[Trajectory] = ()
    prompts: Sequence[str] = ()
    """Those of the cases that exist."""
    in_an_agent: bool = True
    language: str | None = None


def suggestions(
    client: "ModelClient", material: Material, count: int, taken: Sequence[str]
) -> Iterator[Suggestion]:
    """Up to `count` cases, as they arrive. None is like another, or like one of the `taken` prompts."""
    mix = [kind for kind in _MIX if material.in_an_agent or kind in ("task", "edge")]
    wanted = list(islice(cycle(mix), count))
    system = in_language(client.prompt("suggest"), material.language, "the names and the checks")
    written: list[str] = []
    fruitless = 0
    while wanted and fruitless < _FRUITLESS_CALLS:
        before = len(written)
        request = partial(_request, material, wanted[:_A_CALL], tuple(written))
        reply = client.structured(system, request, _Reply, salt=fruitless)
        for case in reply.cases if reply else ():
            if wanted and case.kind in mix and _is_whole(case) and _is_new(case.prompt, [*taken, *written]):
                wanted.remove(case.kind if case.kind in wanted else wanted[0])
                written.append(case.prompt)
                yield case
        fruitless = fruitless + 1 if len(written) == before else 0


def _request(material: Material, kinds: Sequence[Kind], written: Sequence[str], size: int) -> str:
    parts = {"SKILL.md": material.skill_text}
    # Failed runs first, then those in which the user had more to say.
    telling = sorted(material.traces, key=lambda trace: (trace.outcome != "failed", not _later(trace)))
    if notes := list(filter(None, map(_notes_on, telling)))[:_SESSIONS]:
        parts["Notes from real sessions"] = "\n\n".join(notes)
    if existing := [*material.prompts, *written]:
        parts["Cases that exist"] = "\n".join(f"- {_line(prompt, 200)}" for prompt in existing[-40:])
    order = ", ".join(f"{number} of kind {kind}" for kind, number in Counter(kinds).items())
    program = "" if material.in_an_agent else " A program runs this skill, and reads the prompt as its input."
    return f"{quoted_within(parts, size)}\n\nWrite these cases: {order}.{program}"


def _notes_on(trace: Trajectory) -> str:
    if not trace.task:
        return ""
    notes = [f"The user asked: {_line(trace.task, 400)}"]
    notes += [f"The user went on: {_line(text, 200)}" for text in _later(trace)[:2]]
    notes += [f"What was wrong: {_line(text, 200)}" for text in trace.feedback[:2]]
    notes += [f"A call failed: {_line(step.text, 200)}" for step in trace.steps if step.failed][:1]
    return "\n".join(notes)


def _later(trace: Trajectory) -> list[str]:
    return [step.text for step in trace.steps if step.kind == "user" and step.text != trace.task]


def _line(text: str, size: int) -> str:
    return " ".join(clip(text, size).split())


def _is_whole(case: Suggestion) -> bool:
    """It has a prompt, something to check, and only files that can be written beside each other."""
    names = [file.name for file in case.files]
    has_plain_names = all(map(_FILE_NAME.fullmatch, names)) and len(set(map(str.lower, names))) == len(names)
    is_checked = case.should_trigger is not None or any(map(str.strip, case.checks))
    return bool(case.prompt.strip()) and is_checked and has_plain_names


def _is_new(prompt: str, others: Sequence[str]) -> bool:
    matcher = SequenceMatcher(None, b=_words(prompt), autojunk=False)
    for other in others:
        matcher.set_seq1(_words(other))
        if matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE:
            return False
    return True


def _words(text: str) -> list[str]:
    """Chinese has no spaces, so each character counts as a word."""
    return re.findall(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+", text[:4000].casefold())
