"""A proposer that asks a model for typed patches, and gives it one chance to mend those that are refused."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from skillgrow.llm import ModelClient, quoted_within
from skillgrow.patch.briefing import Briefing, brief
from skillgrow.protocols import Context
from skillgrow.records import Diagnosis, Patch

_log = logging.getLogger(__name__)

_MOST_DIAGNOSES = 6
_MOST_PATCHES = 4
_FIELDS = {
    "append": {"text"},
    "create": {"text"},
    "replace": {"old", "new"},
    "set": {"pointer", "value"},
    "add": {"pointer", "value"},
    "remove": {"pointer", "value"},
}


# One flat shape for every op, since many servers cannot constrain a reply to a union.
class _Edit(BaseModel):
    op: Literal["replace", "append", "create", "set", "add", "remove"]
    path: str
    old: str | None = None
    new: str | None = None
    text: str | None = None
    pointer: str | None = None
    value: Any = None


class _Draft(BaseModel):
    reason: str
    diagnoses: list[str] = Field(default_factory=list)
    edits: list[_Edit]


class _Drafts(BaseModel):
    patches: list[_Draft]


class ModelProposer:
    def __init__(self, client: ModelClient) -> None:
        self._client = client

    def __call__(self, skill: Path, diagnoses: Sequence[Diagnosis], context: Context) -> Sequence[Patch]:
        ranked = sorted((d for d in diagnoses if d.fault == "skill"), key=lambda d: -len(d.cases))
        labelled = {f"D{number}": diagnosis for number, diagnosis in enumerate(ranked[:_MOST_DIAGNOSES], 1)}
        if not labelled:
            return []
        briefing = brief(skill, labelled, context)
        patches, refused = _sort_out(self._ask(briefing, {}, context), labelled, context)
        if refused:
            mended, refused = _sort_out(self._ask(briefing, refused, context), labelled, context)
            patches += mended
        for why in refused.values():
            _log.warning("The model's patch was refused: %s", why)
        return list({patch.id: patch for patch in patches}.values())

    def _ask(self, briefing: Briefing, refused: Mapping[str, str], context: Context) -> list[_Draft]:
        feedback = {
            f"Refused patch {number}": f"Why: {why}\n{draft}"
            for number, (draft, why) in enumerate(refused.items(), 1)
        }

        def request(size: int) -> str:
            if not feedback:
                return briefing(size)
            return (
                f"{briefing(size * 3 // 4)}\n\n# Your patches that were refused\n\n"
                f"{quoted_within(feedback, size // 4)}\nSend these again, mended, and no others."
            )

        drafts = self._client.structured(self._client.prompt("propose"), request, _Drafts, salt=context.seed)
        return drafts.patches[:_MOST_PATCHES] if drafts else []


def _sort_out(
    drafts: Sequence[_Draft], labelled: Mapping[str, Diagnosis], context: Context
) -> tuple[list[Patch], dict[str, str]]:
    """The patches that the guard lets through, and each other draft's JSON with the reason against it."""
    patches, refused = [], {}
    for draft in drafts:
        try:
            patch = _patch(draft, labelled)
            why = context.refusal(patch)
        except ValidationError as error:
            *_, op, field = error.errors()[0]["loc"]
            why = f'an edit with the op "{op}" needs "{field}".'
        if why:
            refused[draft.model_dump_json(exclude_unset=True)] = why
        else:
            patches.append(patch)
    return patches, refused


def _patch(draft: _Draft, labelled: Mapping[str, Diagnosis]) -> Patch:
    """A patch that names no diagnosis that exists is taken to answer all that were shown."""
    answered = [labelled[label] for label in dict.fromkeys(draft.diagnoses) if label in labelled]
    edits = [e.model_dump(include={"op", "path"} | _FIELDS[e.op], exclude_unset=True) for e in draft.edits]
    ids = [diagnosis.id for diagnosis in answered or labelled.values()]
    return Patch.model_validate({"reason": draft.reason.strip(), "edits": edits, "diagnoses": ids})
