"""Drafting cases from traces, and confirming drafts without leaving the skill unable to run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import JsonValue

from skillgrow.cases import drafts
from skillgrow.cases.trace_files import files_of
from skillgrow.config.agent import AgentConfig
from skillgrow.config.agent_cli import AgentCliConfig
from skillgrow.errors import InputError, SkillGrowError
from skillgrow.files.validation import suggest
from skillgrow.project.parts import Parts
from skillgrow.project.project import Subject
from skillgrow.project.suite import load_suite
from skillgrow.records import Case, Output, Trajectory
from skillgrow.wording import phrase


@dataclass(frozen=True)
class Drafted:
    id: str
    state: Literal["new", "draft", "case"]
    """`new` was written just now. The others were there already, as a draft or as a confirmed case."""
    path: Path | None
    """None for a case that shares its file with others."""
    lacks: Sequence[str] = ()


@dataclass
class Confirmations:
    confirmed: list[str] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)
    """Why each of the others stays a draft."""


def drafts_folder(subject: Subject) -> Path:
    folder = subject.project.cases_path(subject.name)
    if folder.is_file():
        raise InputError(
            phrase("drafts need a folder, and this skill's cases are set to one file."),
            file=folder,
            hint="Move the file into a folder of its own, and name that as `cases` in skillgrow.toml.",
        )
    return folder


def draft_ids(subject: Subject) -> list[str]:
    return [path.stem for path in drafts.draft_files(drafts_folder(subject))]


def draft_traces(subject: Subject, traces: Iterable[Trajectory]) -> list[Drafted]:
    """A draft for each trace, or else the case or draft that holds its task already."""
    folder, suite = drafts_folder(subject), load_suite(subject, optional=True)
    known = {key: case for case in (*suite.drafts, *suite.cases) for key in _keys_of(case)}
    drafted = []
    for trace in traces:
        keys = (("trace", trace.id), ("id", trace.task_id), _task_key(trace.task, files_of(trace)[0]))
        if case := next((known[key] for key in keys if key in known), None):
            path = drafts.draft_path(folder, case.id)
            if not path.is_file():
                drafted.append(Drafted(case.id, "draft" if case.draft else "case", None))
            else:
                drafted.append(
                    Drafted(case.id, "draft" if case.draft else "case", path, drafts.lacking(path))
                )
        else:
            path = drafts.write_draft(trace, folder)
            known |= dict.fromkeys(_keys_of(written := drafts.read_draft(path)), written)
            drafted.append(Drafted(path.stem, "new", path, drafts.lacking(path)))
    return drafted


def confirm_draft(
    subject: Subject,
    case_id: str,
    *,
    input: JsonValue = None,
    expected: JsonValue = None,
    checks: Sequence[JsonValue] | None = None,
    files: Sequence[Path] | None = None,
) -> Case:
    """Make a draft count. What is given replaces what it suggests, and an answer typed as JSON becomes data.

    A draft that lacks something, or that this project could not grade, is refused and left as it was.
    """
    vet = partial(_vet, Parts(subject))
    return drafts.confirm(
        _path(subject, case_id), vet, input=input, expected=expected, checks=checks, files=files
    )


def confirm_drafts(subject: Subject, case_ids: Iterable[str]) -> Confirmations:
    """Confirm each that can be, as it is written."""
    done = Confirmations()
    for case_id in dict.fromkeys(case_ids):
        try:
            done.confirmed.append(confirm_draft(subject, case_id).id)
        except InputError as error:
            done.refused[case_id] = error.message
    return done


def reopen_case(subject: Subject, case_id: str) -> None:
    """Make a case that has a file of its own a draft again, so that it is not run."""
    drafts.reopen(_path(subject, case_id))


def runs_in_an_agent(subject: Subject) -> bool:
    """Only then can a run tell whether the skill was chosen."""
    runner = subject.config.runner
    return isinstance(runner, AgentConfig | AgentCliConfig) or (runner is None and not subject.scenario_name)


def _path(subject: Subject, case_id: str) -> Path:
    folder = drafts_folder(subject)
    path = drafts.draft_path(folder, case_id)
    if not path.is_file():
        known = draft_ids(subject)
        hint = (
            suggest(case_id, known) if known else f"Write some with: skillgrow cases suggest {subject.name}"
        )
        raise InputError(phrase('there is no draft "{name}".', name=case_id), file=folder, hint=hint)
    return path


def _vet(parts: Parts, case: Case) -> None:
    """Raise now whatever would stop every later run."""
    subject = parts.subject
    if case.should_trigger is not None and not runs_in_an_agent(subject):
        raise InputError(
            phrase("it tests whether the skill is chosen, which this skill's runner cannot tell."),
            file=case.id,
            hint="Remove should_trigger from the draft.",
        )
    # A skill that cannot run at all without a model will be given one, and that grades the rubrics too.
    awaits_model = subject.config.runner is None and not subject.scenario_name
    if not awaits_model and not subject.model("judge") and any(c.type == "rubric" for c in case.checks):
        raise InputError(
            phrase("it has a rubric, which only a model can grade, and this project has none."),
            file=case.id,
            hint="Add [models.judge] to skillgrow.toml, or replace the rubric with --contains or --expected.",
        )
    grader = parts.grader([])
    try:
        grader.fingerprint(case)  # It finds the functions and programs that the checks name.
        if subject.scenario:
            subject.scenario.check_case(case)
        elif grader.scorer:
            grader.scorer(case, Output())
    except SkillGrowError as error:
        raise InputError(
            phrase("it could not be graded: {why}", why=str(error).splitlines()[0]),
            file=case.id,
            hint="Give it the form that the skill's other cases have, or use --contains.",
        ) from error


def _keys_of(case: Case) -> list[tuple[str, ...]]:
    keys: list[tuple[str, ...]] = [("id", case.id), ("trace", case.trace or "-")]
    if isinstance(case.input, str) and case.input.strip():
        keys.append(_task_key(case.input, [file.name for file in case.files]))
    return keys


def _task_key(prompt: str, files: Iterable[str]) -> tuple[str, ...]:
    return "task", " ".join(prompt.split()), *sorted(files)
