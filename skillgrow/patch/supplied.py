"""Patches that were written before a run, by a person or by the coding agent that starts it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from skillgrow.errors import InputError
from skillgrow.files.documents import read_as_typed, with_values
from skillgrow.files.validation import validate
from skillgrow.records import Diagnosis, Patch
from skillgrow.wording import phrase

_EXAMPLE = '[{"reason": "Why.", "edits": [{"op": "append", "path": "SKILL.md", "text": "The rule."}]}]'


def read_patches(path: Path) -> list[Patch]:
    """A JSON or YAML list of patches, `{patches: [...]}`, or one patch. One bad patch refuses them all."""
    data = with_values(read_as_typed(path))
    if isinstance(data, dict):
        data = data.get("patches", [data])
    hint = phrase("Write a list such as {example}", example=_EXAMPLE)
    if not isinstance(data, list) or not data:
        raise InputError(phrase("there is no list of patches here."), file=path, hint=hint)
    patches = []
    for number, item in enumerate(data, 1):
        place = phrase("patch {number}", number=number)
        patches.append(validate(Patch, item, path, place))
        if not patches[-1].edits:
            raise InputError(phrase("it has no edits."), file=path, place=place, hint=hint)
    return patches


@dataclass(frozen=True)
class SuppliedProposer:
    """Offers the same patches whenever it is asked. The search passes over those that it has tried."""

    patches: Sequence[Patch]

    def __call__(self, skill: Path, diagnoses: Sequence[Diagnosis]) -> list[Patch]:
        # The author read an earlier judgement, whose ids this run may not share.
        ids = {diagnosis.id for diagnosis in diagnoses}
        return [
            patch.model_copy(update={"diagnoses": tuple(name for name in patch.diagnoses if name in ids)})
            for patch in self.patches
        ]
