"""Drafting a skill's cases with a model."""

from dataclasses import dataclass
from itertools import count as count_from
from pathlib import Path

from skillgrow.cases import drafts
from skillgrow.errors import HarnessError, InputError
from skillgrow.llm.quoting import as_text
from skillgrow.project.case_author import Kind, Material, Suggestion, suggestions
from skillgrow.project.drafting import drafts_folder, runs_in_an_agent
from skillgrow.project.parts import Parts
from skillgrow.project.project import Subject
from skillgrow.project.suite import load_suite
from skillgrow.project.transcripts import gather_transcripts
from skillgrow.records import Usage
from skillgrow.traces import redact
from skillgrow.wording import phrase


@dataclass(frozen=True)
class SuggestedCase:
    id: str
    kind: Kind
    input: str
    files: list[str]
    checks: list[str]
    path: Path


@dataclass(frozen=True)
class Suggested:
    drafts: list[SuggestedCase]
    traces: int
    """How many imported traces the model could draw on."""
    usage: Usage


def suggest_cases(subject: Subject, count: int) -> Suggested:
    """Write up to `count` drafts. Each is saved as it arrives, so a failure on the way loses none."""
    if subject.scenario_name:
        raise InputError(
            phrase(
                "this skill's cases need real inputs and their true values, which a model cannot make up."
            ),
            file=subject.name,
            hint="Add cases in the form that `skillgrow init --example` shows.",
        )
    parts, folder = Parts(subject), drafts_folder(subject)
    client = parts.client("propose") or parts.client("judge")
    if client is None:
        raise InputError(
            phrase("drafting cases takes a model."),
            file=subject.name,
            hint="Pass --model NAME --base-url URL, or add [models.default] to skillgrow.toml.",
        )
    suite = load_suite(subject, optional=True)
    project, known = subject.project, [*suite.cases, *suite.drafts]
    material = Material(
        redact(subject.skill.text),
        gather_transcripts(subject, suite, ()).traces,
        [redact(as_text(case.input)) for case in known if case.split != "holdout"],
        runs_in_an_agent(subject),
        project.config.language,
    )
    ids = {case.id for case in known}
    taken = [as_text(case.input) for case in known]
    written = [
        _write(case, _free_path(folder, case, ids)) for case in suggestions(client, material, count, taken)
    ]
    if not written:
        raise HarnessError(
            phrase("the model wrote no new case that can be used."),
            file=subject.name,
            hint="Try again, or with a stronger model.",
        )
    return Suggested(written, len(material.traces), parts.model_usage())


def _free_path(folder: Path, case: Suggestion, ids: set[str]) -> Path:
    stem = drafts.draft_path(folder, case.name.lower()[:40]).stem.strip("-") or case.kind
    paths = (folder / (f"{stem}-{number}.yaml" if number > 1 else f"{stem}.yaml") for number in count_from(1))
    return next(path for path in paths if not path.exists() and path.stem not in ids)


def _write(case: Suggestion, path: Path) -> SuggestedCase:
    checks = [check.strip() for check in case.checks if check.strip()] if case.should_trigger is None else []
    fields = {
        "tags": [drafts.MODEL_DRAFTED, case.kind],
        "input": case.prompt.strip(),
        "should_trigger": case.should_trigger,
        "checks": [{"rubric": check} for check in checks],
    }
    inputs = {file.name: file.text for file in case.files}
    drafts.write_suggestion(path, fields, inputs)
    return SuggestedCase(path.stem, case.kind, case.prompt.strip(), list(inputs), checks, path)
