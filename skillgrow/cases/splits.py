"""Which groups are held out, and how often the holdout has been looked at.

Both are kept in one text file that a team commits, so that adding cases never moves old ones and
nobody's fresh clone starts with a clean slate.
"""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from skillgrow.errors import InputError
from skillgrow.files.documents import read_document
from skillgrow.files.hashing import digest
from skillgrow.files.validation import validate
from skillgrow.files.writing import write_atomic
from skillgrow.records import Case, Record, Split

_FORMAT = 1


class Look(Record):
    """One finalist tested on the holdout."""

    run: str
    baseline: str
    holdout: str


class Ledger(Record):
    format: int = _FORMAT
    groups: dict[str, Split] = Field(default_factory=dict)
    exposed: tuple[str, ...] = ()
    """Holdout groups that a proposer may know about, through a reviewer's note or a past in train."""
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
        write_atomic(path, self.model_dump_json(indent=1) + "\n")

    def assigned(self, cases: Sequence[Case], share: float) -> "Ledger":
        """Give every new group a split, keeping the holdout as near to its share as new groups allow."""
        pins = _pins(cases)
        moved = [
            unit for unit, split in pins.items() if (self.groups.get(unit), split) == ("train", "holdout")
        ]
        groups = self.groups | pins
        units = {case.unit for case in cases}
        wanted = round(share * len(units)) - sum(groups.get(unit) == "holdout" for unit in units)
        for rank, unit in enumerate(sorted(units - groups.keys(), key=digest)):
            groups[unit] = "holdout" if rank < wanted else "train"
        exposed = tuple(sorted({*self.exposed, *moved}))
        return self.model_copy(update={"groups": dict(sorted(groups.items())), "exposed": exposed})

    def split(self, cases: Sequence[Case]) -> list[Case]:
        return [case.model_copy(update={"split": self.groups[case.unit]}) for case in cases]

    def with_look(self, look: Look) -> "Ledger":
        return self if look in self.looks else self.model_copy(update={"looks": (*self.looks, look)})

    def attempt(self, look: Look) -> int:
        """Which attempt this is on its baseline and holdout, counting from 1."""
        same = [old for old in self.with_look(look).looks if old.model_copy(update={"run": look.run}) == look]
        return same.index(look) + 1

    def with_holdout_exposed(self) -> "Ledger":
        holdout = {unit for unit, split in self.groups.items() if split == "holdout"}
        return self.model_copy(update={"exposed": tuple(sorted({*self.exposed, *holdout}))})


def _pins(cases: Sequence[Case]) -> dict[str, Split]:
    pins: dict[str, Split] = {}
    for case in cases:
        if case.split and pins.setdefault(case.unit, case.split) != case.split:
            raise InputError(
                f'the group "{case.unit}" has cases pinned to both train and holdout, such as "{case.id}".',
                hint="Pin the whole group to one split, or give its cases different groups.",
            )
    return pins
