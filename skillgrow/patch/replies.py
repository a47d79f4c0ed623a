"""The form that a proposing model fills in, and the patches that we build from it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field, ValidationError, create_model
from pydantic.json_schema import SkipJsonSchema

from skillgrow.llm.forms import Form, at_most, one_of
from skillgrow.patch.apply import Refused
from skillgrow.patch.copies import length, words
from skillgrow.patch.places import DESCRIPTION, END, Place
from skillgrow.records import Patch
from skillgrow.wording import phrase

_EDIT_FIELDS = {
    "append": {"text"},
    "create": {"text"},
    "replace": {"old", "new"},
    "set": {"pointer", "value"},
    "add": {"pointer", "value"},
    "remove": {"pointer", "value"},
}
_MOST_KEYWORDS = 4
_LONGEST_KEYWORD = 4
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
    """All that a reply may hold. A question asks for some of these fields, and hides the others."""

    keywords: SkipJsonSchema[list[str]] = Field(default_factory=list)
    topic: SkipJsonSchema[str] = ""
    rule: SkipJsonSchema[str] = ""
    other_wording: SkipJsonSchema[str] = ""
    place: SkipJsonSchema[str] = END
    edits: SkipJsonSchema[list[_Edit]] = Field(default_factory=list)
    title: SkipJsonSchema[str] = ""
    patches: SkipJsonSchema[list[_WholePatch]] = Field(default_factory=list)
    """What a project's own prompt may ask for."""


@dataclass(frozen=True)
class Question:
    """What is asked about one diagnosis."""

    places: Mapping[str, Place]
    data_files: Sequence[str]
    """The writable files that prose cannot change: rule files and scripts."""
    label: str | None
    """The label that was missed, if that is the diagnosis."""
    in_chinese: bool
    """Whether the skill is written in it."""

    @property
    def form(self) -> type[Proposal]:
        types: dict[str, Any] = {
            "keywords": at_most(_MOST_KEYWORDS, str),
            "place": one_of(self.places),
            "edits": list[create_model("Edit", __base__=_Edit, path=(one_of(self.data_files), ...))],  # type: ignore[misc]
        }
        known = Proposal.model_fields
        fields: dict[str, Any] = {
            name: (types.get(name, str), known[name].get_default(call_default_factory=True))
            for name in self._asked
        }
        return create_model("Proposal", __base__=Proposal, **fields)

    @property
    def text(self) -> str:
        return "# Your reply\n\n" + "\n".join(f"- {name}: {what}" for name, what in self._asked.items())

    @property
    def _asked(self) -> dict[str, str]:
        """Each field of the form, with what goes in it."""
        if self.label:
            asked = {
                "keywords": "for each task of this kind, the one to three words that show its kind best.",
                "topic": "what the tasks of this kind are all about, in a few words. Go by the tasks.",
                "rule": f"one short sentence that starts with If, and says when to reply {self.label}.",
            }
        else:
            asked = {
                "rule": "the text to put in the skill. Leave it empty if no text would help.",
                "other_wording": "the same rule said in another way, to try if the first does not work.",
            }
        if len(self.places) > 1:
            asked["place"] = (
                "where the rule goes. Replace a passage only if it misleads, and keep what is right in it."
            )
        if DESCRIPTION in self.places:
            asked["place"] += " If the skill loads for the wrong tasks, the rule is a whole new description."
        if self.data_files:
            asked["edits"] = (
                "changes to scripts and rule files, if prose cannot mend it. replace takes old, copied "
                "exactly, and new. append takes text. set, add and remove take a JSON pointer and a value."
            )
        if not self.label:
            asked["title"] = "what the change does, in up to ten words that start with a verb."
        return asked

    def wordings(self, reply: Proposal) -> Iterator["Wording"]:
        """Best first."""
        for whole in reply.patches:
            yield Wording(whole.reason.strip(), "", None, whole.edits)
        title = _title(reply)
        if self.label:
            title = phrase('Say when the answer is "{label}"', label=self.label)
            if reply.topic.strip():
                yield Wording(title, self._rule_for_label(reply), self.places[END], reply.edits)
        place = self.places.get(reply.place, self.places[END])
        if reply.rule.strip() or reply.edits:
            yield Wording(title, reply.rule.strip(), place, reply.edits)
        # It is added where the first would replace, in case the model chose the wrong passage.
        if reply.other_wording.strip():
            replaces = reply.place.startswith("instead of:")
            yield Wording(
                title, reply.other_wording.strip(), self.places[END] if replaces else place, reply.edits
            )

    def _rule_for_label(self, reply: Proposal) -> str:
        """A small model names a topic well and writes a rule badly, so the sentence is ours."""
        topic = " ".join(reply.topic.split()).rstrip(".。")
        keywords = (" ".join(each.split()).strip('.?!"') for each in reply.keywords[:_MOST_KEYWORDS])
        short = [each for each in dict.fromkeys(keywords) if 0 < length(words(each)) <= _LONGEST_KEYWORD]
        if self.in_chinese:
            examples = f"（例如{'、'.join(short)}）" if short else ""
            return f"如果输入涉及{topic}{examples}，回答 {self.label}。"
        examples = f" (such as {', '.join(short)})" if short else ""
        return f"If the input is about {topic}{examples}, reply {self.label}."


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
            *_, op, field = error.errors()[0]["loc"]
            raise Refused(f'an edit with the op "{op}" needs "{field}".') from error


def _title(reply: Proposal) -> str:
    """Failing a title, the start of the rule."""
    title = " ".join((reply.title or re.split(r"(?<=[.。])\s", reply.rule)[0]).split())
    return title if len(title) <= _LONGEST_TITLE else f"{title[:_LONGEST_TITLE]}…"
