"""What a command prints of a run, given who reads it."""

from typing import TypeVar

from skillgrow.project.exposure import note_shown, open_ids
from skillgrow.project.project import Subject
from skillgrow.records import Comparison, Report
from skillgrow.report.blind import blinded, named_cases

_Result = TypeVar("_Result", bound=Report | Comparison)


def for_reader(subject: Subject, result: _Result, blind: bool) -> _Result:
    """The result without its held-out cases, or else whole, with a note of them if an agent reads it."""
    if blind:
        return blinded(result, open_ids(subject))
    note_shown(subject, named_cases(result))
    return result
