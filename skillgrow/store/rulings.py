"""People's rulings on a model's grades. A ruling holds for one rubric on one output."""

from collections.abc import Iterable
from typing import NamedTuple

from skillgrow.errors import InputError
from skillgrow.records import Check
from skillgrow.store.database import Database, now
from skillgrow.wording import joined, phrase


class Agreement(NamedTuple):
    reviewed: int
    """The grades that a person has confirmed or overruled."""
    agreed: int


def is_model_graded(check: Check) -> bool:
    return "graded" in check.details


def is_overruled(check: Check) -> bool:
    return "overruled" in check.details


class Rulings:
    def __init__(self, database: Database, skill: str) -> None:
        self._database, self._skill = database, skill

    def add(self, check: Check, passed: bool, note: str = "", actor: str = "") -> None:
        """Confirm or overrule a grade. It replaces any earlier ruling on the same rubric and output."""
        if not is_model_graded(check):
            raise InputError(
                f'the check "{check.id}" was not graded by a model, so it cannot be overruled.',
                hint="Change the check in the case's file instead.",
            )
        grader_passed = _as_graded(check).passed
        row = [check.details["graded"], passed, grader_passed, note.strip(), actor]
        self._database.query(
            "INSERT OR REPLACE INTO rulings VALUES (?, ?, ?, ?, ?, ?, ?)", [self._skill, *row, now()]
        )

    def applied(self, checks: Iterable[Check]) -> tuple[Check, ...]:
        """The checks as people have ruled by now, whichever rulings were applied to them before."""
        return tuple(self._ruled(check) if is_model_graded(check) else check for check in checks)

    def agreement(self) -> Agreement:
        sql = "SELECT count(*), total(passed = grader_passed) FROM rulings WHERE skill = ?"
        [(reviewed, agreed)] = self._database.query(sql, [self._skill])
        return Agreement(reviewed, int(agreed))

    def _ruled(self, check: Check) -> Check:
        check = _as_graded(check)
        sql = "SELECT note FROM rulings WHERE skill = ? AND graded = ? AND passed != ?"
        for (note,) in self._database.query(sql, [self._skill, check.details["graded"], check.passed]):
            message = joined([phrase("A person overruled the grader."), note])
            return _flipped(check, message, check.details | {"overruled": str(check.message)})
        return check


def _as_graded(check: Check) -> Check:
    """An overruled check keeps the grader's own reason, so that the ruling can be taken back."""
    if not is_overruled(check):
        return check
    details = dict(check.details)
    return _flipped(check, str(details.pop("overruled")), details)


def _flipped(check: Check, message: str, details: object) -> Check:
    verdict = {"score": 0.0, "problem": "wrong"} if check.passed else {"score": 1.0, "problem": None}
    return check.model_copy(update={**verdict, "message": message, "details": details})
