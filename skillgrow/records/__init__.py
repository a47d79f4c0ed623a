"""The data that flows through SkillGrow, as frozen pydantic models."""

from skillgrow.records.base import Record
from skillgrow.records.case import Case, CaseSet, Expectation, Split, Task, Unreadable
from skillgrow.records.comparison import Comparison
from skillgrow.records.diagnosis import Diagnosis, Failure, Fault
from skillgrow.records.patch import Add, Append, Create, Edit, Patch, Rejection, Remove, Replace, Set
from skillgrow.records.process import Command, Completed
from skillgrow.records.result import Box, CaseResult, Check, Evidence, Output
from skillgrow.records.run import Change, Decision, Report, Scores, Settle, Trial, TurnedDown, Verdict
from skillgrow.records.trajectory import Step, Trajectory
from skillgrow.records.usage import Usage
from skillgrow.records.version import Action, Event, Version
from skillgrow.records.view import Block, Figure, ImageBlock, Mark, Reading, TableBlock, TextBlock

__all__ = [
    "Action",
    "Add",
    "Append",
    "Block",
    "Box",
    "Case",
    "CaseResult",
    "CaseSet",
    "Change",
    "Check",
    "Command",
    "Comparison",
    "Completed",
    "Create",
    "Decision",
    "Diagnosis",
    "Edit",
    "Event",
    "Evidence",
    "Expectation",
    "Failure",
    "Fault",
    "Figure",
    "ImageBlock",
    "Mark",
    "Output",
    "Patch",
    "Reading",
    "Record",
    "Rejection",
    "Remove",
    "Replace",
    "Report",
    "Scores",
    "Set",
    "Settle",
    "Split",
    "Step",
    "TableBlock",
    "Task",
    "TextBlock",
    "Trajectory",
    "Trial",
    "TurnedDown",
    "Unreadable",
    "Usage",
    "Verdict",
    "Version",
]
