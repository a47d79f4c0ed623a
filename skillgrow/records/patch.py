"""A proposed change to a skill."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from skillgrow.files.hashing import digest
from skillgrow.records.base import Record, Sentence


class Append(Record):
    """Add text on a new line at the end of a file."""

    op: Literal["append"] = "append"
    path: str
    text: str


class Replace(Record):
    """Replace text that occurs once in a file. An empty `new` deletes it."""

    op: Literal["replace"] = "replace"
    path: str
    old: str
    new: str


class Create(Record):
    """Write a file that does not exist yet."""

    op: Literal["create"] = "create"
    path: str
    text: str


class Set(Record):
    """Set the value at a JSON pointer in a YAML or JSON file, making any missing parent mappings."""

    op: Literal["set"] = "set"
    path: str
    pointer: str
    value: JsonValue


class Add(Record):
    """Add an item to the list at a pointer (or at `/list/-` or `/list/N`), or a new key to a mapping."""

    op: Literal["add"] = "add"
    path: str
    pointer: str
    value: JsonValue


class Remove(Record):
    """Remove what a pointer names or, given a `value`, that item from the list that it names."""

    op: Literal["remove"] = "remove"
    path: str
    pointer: str
    value: JsonValue = None


Edit = Annotated[Append | Replace | Create | Set | Add | Remove, Field(discriminator="op")]


class Patch(Record):
    """Edits that belong together, why they are made, and the diagnoses that they answer."""

    reason: Sentence
    edits: tuple[Edit, ...]
    diagnoses: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return "p-" + digest([edit.model_dump() for edit in self.edits])[:8]


class Rejection(Record):
    """A patch that was refused or dropped, and why."""

    patch: Patch
    why: Sentence
