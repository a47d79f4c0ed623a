"""Which cases are held out, which have been seen, and how often the holdout has been looked at.

All of it is kept in one text file that a team commits, so that adding cases never moves old ones and
nobody's fresh clone starts with a clean slate.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import Field

from skillgrow.cases.identity import Unit
from skillgrow.errors import InputError
from skillgrow.files.documents import read_document
from skillgrow.files.hashing import digest
from skillgrow.files.validation import validate
from skillgrow.files.writing import write_atomic
from skillgrow.records import Case, Record, Split

_FORMAT = 2

Standing = Literal["train", "holdout", "seen"]
"""`seen` has reached a judge, a proposer or a shared note. It can never again prove a gain."""


class Look(Record):
    """One finalist tested on the holdout."""

    run: str
    baseline: str
    holdout: str
    finalist: str = ""
    cases: tuple[str, ...] = ()
    """The lowest content keys of the holdout: enough to tell whether two holdouts overlap."""
    sampled: int = 0
    passes: int = 0
    """How many cases the gate took, and how often it ran them all. A proof that goes on keeps both."""

    def is_same_test(self, other: "Look") -> bool:
        return self.is_same_question(other) and self.sampled == other.sampled

    def is_same_question(self, other: "Look") -> bool:
        return (self.baseline, self.finalist, self.holdout) == (other.baseline, other.finalist, other.holdout)

    def overlaps(self, other: "Look") -> bool:
        # Format 1 did not record the cases.
        return bool(set(self.cases) & set(other.cases)) if self.cases else self.baseline == other.baseline


class Ledger(Record):
    format: int = _FORMAT
    contents: dict[str, Standing] = Field(default_factory=dict)
    """By content key. This decides."""
    groups: dict[str, Split] = Field(default_factory=dict)
    """By group or id. It speaks for content that is new, such as a case that was reworded."""
    exposed: tuple[str, ...] = ()
    """Groups that were held out until they were seen."""
    shown: dict[str, str] = Field(default_factory=dict)
    """The ids, by content key, of cases printed to a coding agent. Patches from outside a run expose them."""
    looks: tuple[Look, ...] = ()

    @classmethod
    def read(cls, path: Path) -> "Ledger":
        if not path.exists():
            return cls()
        data = read_document(path)
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > _FORMAT:
            raise InputError("a newer SkillGrow wrote this file.", file=path, hint="Upgrade SkillGrow.")
        return validate(cls, data, path)

    def write(self, path: Path) -> None:
        write_atomic(path, self.model_copy(update={"format": _FORMAT}).model_dump_json(indent=1) + "\n")

    def assigned(self, units: Sequence[Unit], share: float) -> "Ledger":
        """Give every new unit a split, keeping the holdout as near to its share as new units allow."""
        standings = {unit.name: self._standing(unit) for unit in units}
        new = sorted((name for name, standing in standings.items() if standing is None), key=digest)
        wanted = round(share * len(units)) - list(standings.values()).count("holdout")
        standings |= {name: "holdout" if rank < wanted else "train" for rank, name in enumerate(new)}
        contents, groups = dict(self.contents), dict(self.groups)
        for unit in units:
            standing, pins = standings[unit.name] or "train", _pins(unit.cases)
            for case, key in zip(unit.cases, unit.keys, strict=True):
                contents[key] = standing
                groups[case.unit] = pins.get(case.unit) or ("holdout" if standing == "holdout" else "train")
        update = {"contents": dict(sorted(contents.items())), "groups": dict(sorted(groups.items()))}
        return self.model_copy(update=update)

    def with_seen(self, keys: Iterable[str]) -> "Ledger":
        return self.model_copy(update={"contents": self.contents | dict.fromkeys(keys, "seen")})

    def with_shown(self, ids: Mapping[str, str]) -> "Ledger":
        return self.model_copy(update={"shown": dict(sorted({**self.shown, **ids}.items()))})

    def with_exposed(self, keys: Iterable[str], groups: Iterable[str]) -> "Ledger":
        return self.with_seen(keys).model_copy(update={"exposed": tuple(sorted({*self.exposed, *groups}))})

    def with_holdout_exposed(self) -> "Ledger":
        held = [key for key, standing in self.contents.items() if standing == "holdout"]
        return self.with_exposed(held, (name for name, split in self.groups.items() if split == "holdout"))

    def with_look(self, look: Look) -> "Ledger":
        known = any(old.is_same_test(look) for old in self.looks)
        return self if known else self.model_copy(update={"looks": (*self.looks, look)})

    def continued(self, look: Look) -> Look:
        """The earlier look at this finalist that goes on, unless this one can take twice as many cases."""
        earlier = (old for old in reversed(self.looks) if old.is_same_question(look))
        return next((old for old in earlier if 2 * old.sampled > look.sampled), look)

    def attempt(self, look: Look) -> int:
        """Which finalist this is on these cases since one was last adopted, counting from 1."""
        looks = self.with_look(look).looks
        earlier = looks[: next(index for index, old in enumerate(looks) if old.is_same_test(look))]
        baselines, attempt = {look.baseline}, 1
        for old in reversed(earlier):
            if old.finalist in baselines:
                break
            baselines.add(old.baseline)
            attempt += old.overlaps(look)
        return attempt

    def _standing(self, unit: Unit) -> Standing | None:
        """What was seen stays seen. Otherwise a pin decides, then the past, and train wins over holdout."""
        past = {self._past(case, key) for case, key in zip(unit.cases, unit.keys, strict=True)}
        if "seen" in past:
            return "seen"
        choices = set(_pins(unit.cases).values()) or past
        return "train" if "train" in choices else "holdout" if "holdout" in choices else None

    def _past(self, case: Case, key: str) -> Standing | None:
        if key in self.contents:
            return self.contents[key]
        # New content under an old name may be a seen case with a typo mended.
        split = self.groups.get(case.unit)
        return "seen" if split == "train" or (split and case.unit in self.exposed) else split


def _pins(cases: Sequence[Case]) -> dict[str, Split]:
    pins: dict[str, Split] = {}
    for case in cases:
        if case.split and pins.setdefault(case.unit, case.split) != case.split:
            raise InputError(
                f'the group "{case.unit}" has cases pinned to both train and holdout, such as "{case.id}".',
                hint="Pin the whole group to one split, or give its cases different groups.",
            )
    return pins
