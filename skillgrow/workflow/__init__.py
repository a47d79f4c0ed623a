"""Staged skills: check a run's files against the stages and gates that the skill declares."""

from skillgrow.workflow.artifacts import Artifacts
from skillgrow.workflow.judge import diagnose_gaps
from skillgrow.workflow.run_files import RunFolder
from skillgrow.workflow.scoring import WorkflowScorer, expected_gaps, stage_checks
from skillgrow.workflow.spec import Workflow, load_workflow
from skillgrow.workflow.table import EvidenceTable, build_table
from skillgrow.workflow.view import stage_blocks

__all__ = [
    "Artifacts",
    "EvidenceTable",
    "RunFolder",
    "Workflow",
    "WorkflowScorer",
    "build_table",
    "diagnose_gaps",
    "expected_gaps",
    "load_workflow",
    "stage_blocks",
    "stage_checks",
]
