"""Staged skills: check a run's files against the stages and gates that the skill declares."""

from skillgrow.workflow.artifacts import Artifacts
from skillgrow.workflow.judge import diagnose_gaps
from skillgrow.workflow.readings import read_stage, select
from skillgrow.workflow.run_files import RunFiles, RunFolder
from skillgrow.workflow.scoring import WorkflowScorer, checked_rows, expected_gaps, stage_checks
from skillgrow.workflow.spec import Workflow, load_workflow, require_workflow
from skillgrow.workflow.table import TABLE_FILE, EvidenceTable, build_table
from skillgrow.workflow.view import files_block, stage_blocks, table_blocks

__all__ = [
    "TABLE_FILE",
    "Artifacts",
    "EvidenceTable",
    "RunFiles",
    "RunFolder",
    "Workflow",
    "WorkflowScorer",
    "build_table",
    "checked_rows",
    "diagnose_gaps",
    "expected_gaps",
    "files_block",
    "load_workflow",
    "read_stage",
    "require_workflow",
    "select",
    "stage_blocks",
    "stage_checks",
    "table_blocks",
]
