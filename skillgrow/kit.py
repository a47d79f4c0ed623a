"""All that a scenario may import from SkillGrow. docs/scenarios.md is the manual.

A name's module is loaded when the name is first used, so a scenario pays only for what it imports.
"""

from typing import TYPE_CHECKING

from skillgrow.lazy import lazy_names

if TYPE_CHECKING:
    from skillgrow import limits, workflow
    from skillgrow.cases import load_cases
    from skillgrow.config.sandbox import SandboxConfig
    from skillgrow.errors import HarnessError, InputError, SkillGrowError
    from skillgrow.files.bundled import BUNDLED
    from skillgrow.files.documents import parse_json, parse_yaml, read_document
    from skillgrow.files.folders import files_under
    from skillgrow.files.hashing import digest, file_digest, source_digest
    from skillgrow.files.patterns import compile_pattern, search_pattern
    from skillgrow.files.schemas import violation
    from skillgrow.files.tables import Cell, Sheet, detect_delimiter, read_sheets, write_table
    from skillgrow.files.text import decode, detect_encoding, read_bytes, read_text
    from skillgrow.files.validation import suggest, validate
    from skillgrow.files.writing import write_atomic
    from skillgrow.llm import ModelClient, clip, quoted
    from skillgrow.project.active import active_skill, judging_model
    from skillgrow.protocols import (
        Concurrency,
        Context,
        Judge,
        Proposer,
        Runner,
        Sandbox,
        Scenario,
        Scorer,
        Setup,
        Teacher,
    )
    from skillgrow.records import (
        Add,
        Append,
        Block,
        Box,
        Case,
        CaseResult,
        CaseSet,
        Check,
        Command,
        Completed,
        Create,
        Diagnosis,
        Edit,
        Evidence,
        Failure,
        Fault,
        Figure,
        ImageBlock,
        Mark,
        Output,
        Patch,
        Reading,
        Record,
        Remove,
        Replace,
        Set,
        TableBlock,
        Task,
        TextBlock,
        Trial,
        Unreadable,
    )
    from skillgrow.records.base import Sentence
    from skillgrow.runners.folder import scratch_folder
    from skillgrow.sandboxes import open_sandbox, sandbox_fingerprint
    from skillgrow.stats import Difference, t_critical, welch, welch_summaries
    from skillgrow.terminal import JsonFlag, console, print_blocks, print_json, print_table, say, warn
    from skillgrow.traces import read_traces
    from skillgrow.wording import count, joined, percent, phrase

# fmt: off
__all__ = [
    "BUNDLED", "Add", "Append", "Block", "Box", "Case", "CaseResult", "CaseSet", "Cell", "Check", "Command",
    "Completed", "Concurrency", "Context", "Create", "Diagnosis", "Difference", "Edit", "Evidence",
    "Failure", "Fault", "Figure", "HarnessError", "ImageBlock", "InputError", "JsonFlag", "Judge", "Mark",
    "ModelClient", "Output", "Patch", "Proposer", "Reading", "Record", "Remove", "Replace", "Runner",
    "Sandbox", "SandboxConfig", "Scenario", "Scorer", "Sentence", "Set", "Setup", "Sheet", "SkillGrowError",
    "TableBlock", "Task", "Teacher", "TextBlock", "Trial", "Unreadable", "active_skill", "clip",
    "compile_pattern", "console", "count", "decode", "detect_delimiter", "detect_encoding", "digest",
    "file_digest", "files_under", "joined", "judging_model", "limits", "load_cases", "open_sandbox",
    "parse_json", "parse_yaml", "percent", "phrase", "print_blocks", "print_json", "print_table", "quoted",
    "read_bytes", "read_document", "read_sheets", "read_text", "read_traces", "sandbox_fingerprint", "say",
    "scratch_folder", "search_pattern", "source_digest", "suggest", "t_critical", "validate", "violation",
    "warn", "welch", "welch_summaries", "workflow", "write_atomic", "write_table",
]
# fmt: on

_HOMES = {
    "cases": "load_cases",
    "config.sandbox": "SandboxConfig",
    "errors": "HarnessError InputError SkillGrowError",
    "files.bundled": "BUNDLED",
    "files.documents": "parse_json parse_yaml read_document",
    "files.folders": "files_under",
    "files.hashing": "digest file_digest source_digest",
    "files.patterns": "compile_pattern search_pattern",
    "files.schemas": "violation",
    "files.tables": "Cell Sheet detect_delimiter read_sheets write_table",
    "files.text": "decode detect_encoding read_bytes read_text",
    "files.validation": "suggest validate",
    "files.writing": "write_atomic",
    "llm": "ModelClient clip quoted",
    "project.active": "active_skill judging_model",
    "protocols": "Concurrency Context Judge Proposer Runner Sandbox Scenario Scorer Setup Teacher",
    "records": "Add Append Block Box Case CaseResult CaseSet Check Command Completed Create Diagnosis "
    "Edit Evidence Failure Fault Figure ImageBlock Mark Output Patch Reading Record Remove "
    "Replace Set TableBlock Task TextBlock Trial Unreadable",
    "records.base": "Sentence",
    "runners.folder": "scratch_folder",
    "sandboxes": "open_sandbox sandbox_fingerprint",
    "stats": "Difference t_critical welch welch_summaries",
    "terminal": "JsonFlag console print_blocks print_json print_table say warn",
    "traces": "read_traces",
    "wording": "count joined percent phrase",
}

if not TYPE_CHECKING:
    __getattr__ = lazy_names(__name__, _HOMES, modules=("limits", "workflow"))
