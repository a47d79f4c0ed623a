"""The form that a proposing model fills in, and the patches that we build from it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from pydantic import Field, ValidationError, create_model
from pydantic.json_schema import SkipJsonSchema

from skillgrow.llm.forms import Form, at_most, one_of
from skillgrow.patch.apply import Refused
from skillgrow.patch.briefing import Sections, render
from skillgrow.patch.places import DESCRIPTION, END, Place
from skillgrow.records import Patch

_EDIT_FIELDS = {
    "append": {"text"},
    "create": {"text"},
    "replace": {"old", "new"},
    "set": {"pointer", "value"},
    "add": {"pointer", "value"},
    "remove": {"pointer", "value"},
}
_MOST_EDITS = 8
_LONGEST_TITLE = 100


class _Edit(Form):
    """One flat shape for every op, since many servers cannot constrain a reply to a union."""

    op: Literal["replace", "append", "create", "set", "add", "remove"]
    path: str
    old: str | None = None
    new: str | None = None
    text: str | None = None
    pointer: str | None = None
    value: Any = None


class _WholePatch(Form):
    reason: str = ""
    edits: list[_Edit]


class Proposal(Form):
    """A reply may always hold whole patches, which a project's own prompt may ask for."""

    patches: SkipJsonSchema[list[_WholePatch]] = Field(default_factory=list)

    def whole_patches(self) -> Iterator["Wording"]:
        return (Wording(whole.reason.strip(), "", None, whole.edits) for whole in self.patches)


class _Rule(Proposal):
    """A question brings the hidden fields to light where there is something to choose."""

    rule: str = ""
    other_wording: str = ""
    place: SkipJsonSchema[str] = END
    edits: SkipJsonSchema[list[_Edit]] = Field(default_factory=list)
    title: str = ""


@dataclass(frozen=True)
class RuleQuestion:
    """Asks for a rule for one diagnosis, and for its place in the skill."""

    prompt: ClassVar[str] = "propose"

    files: Mapping[str, str]
    places: Mapping[str, Place]
    data_files: Sequence[str]
    """The writable files that prose cannot change: rule files and scripts."""
    sections: Sections = field(default_factory=dict)

    @property
    def form(self) -> type[Proposal]:
        fields: dict[str, Any] = {}
        if len(self.places) > 1:
            fields["place"] = (one_of(self.places), END)
        if self.data_files:
            edit = create_model("Edit", __base__=_Edit, path=(one_of(self.data_files), ...))
            fields["edits"] = (at_most(_MOST_EDITS, edit), [])
        return create_model("Rule", __base__=_Rule, **fields)

    def request(self, refused: Sections, size: int) -> str:
        asked = [
            "rule: the text to put in the skill. Leave it empty if no text would help.",
            "other_wording: the same rule said in another way, to try if the first does not work.",
        ]
        if len(self.places) > 1:
            asked.append(
                "place: where it goes. Replace a passage only if it misleads, and keep what is right in it."
            )
        if DESCRIPTION in self.places:
            asked[-1] += " If the skill loads for the wrong tasks, the rule is a whole new description."
        if self.data_files:
            asked.append(
                "edits: changes to scripts and rule files, if prose cannot mend it. replace takes old, "
                "copied exactly, and new. append takes text. "
                "set, add and remove take a JSON pointer and a value."
            )
        asked.append("title: what the change does, in up to ten words that start with a verb.")
        return "\n- ".join([f"{render(self.files, self.sections | refused, size)}\n\n# Your reply\n", *asked])

    def wordings(self, reply: Proposal) -> Iterator["Wording"]:
        """Best first."""
        yield from reply.whole_patches()
        if not isinstance(reply, _Rule):
            return
        title, place = _title(reply), self.places.get(reply.place, self.places[END])
        if reply.rule.strip() or reply.edits:
            yield Wording(title, reply.rule.strip(), place, reply.edits)
        if reply.other_wording.strip():
            # It is added where the first would replace, in case the model chose the wrong passage.
            place = self.places[END] if reply.place.startswith("instead of:") else place
            yield Wording(title, reply.other_wording.strip(), place, reply.edits)


@dataclass(frozen=True)
class Wording:
    """One way to make the change."""

    title: str
    rule: str
    place: Place | None
    edits: Sequence[_Edit]

    def __str__(self) -> str:
        return "\n".join(
            [self.rule, *(edit.model_dump_json(exclude_none=True) for edit in self.edits)]
        ).strip()

    def patch(self, diagnosis: str) -> Patch:
        """Raises Refused."""
        edits: list[object] = [self.place.edit(self.rule)] if self.place and self.rule else []
        edits += [
            e.model_dump(include={"op", "path"} | _EDIT_FIELDS[e.op], exclude_unset=True) for e in self.edits
        ]
        try:
            return Patch.model_validate({"reason": self.title, "edits": edits, "diagnoses": [diagnosis]})
        except ValidationError as error:
            *_, op, lacking = error.errors()[0]["loc"]
            raise Refused(f'an edit with the op "{op}" needs "{lacking}".') from error


def _title(reply: _Rule) -> str:
    """Failing a title, the start of the rule."""
    title = " ".join((reply.title or re.split(r"(?<=[.。])\s", reply.rule)[0]).split())
    return title if len(title) <= _LONGEST_TITLE else f"{title[:_LONGEST_TITLE]}…"
