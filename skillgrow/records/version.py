"""A skill's versions, and what was done with them."""

from typing import Literal

from skillgrow.records.base import Record, Sentence
from skillgrow.records.run import Verdict

Action = Literal["seen", "edited", "proposed", "applied", "rejected", "restored", "rolled_back"]


class Version(Record):
    version: str
    state: Literal["live", "pending", "stale", "rejected", "past"]
    """A `stale` version was never applied, and was made from a version that is no longer live."""
    live: bool
    parent: str | None
    origin: Literal["first seen", "hand edit", "evolve"]
    run: str | None
    verdict: Verdict | None
    summary: Sentence
    created: str
    digest: str
    snapshot: str
    """The commit in the store's private git repository."""


class Event(Record):
    at: str
    actor: str
    action: Action
    version: str
    note: str = ""
    shared: bool = False
    """The reviewer passed the note on to the proposer."""
