"""The tools. Their docstrings and argument descriptions are what the client's model reads."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from pydantic import Field
from pydantic_core import to_jsonable_python

from skillgrow import api
from skillgrow.config.project import BudgetConfig
from skillgrow.errors import InputError
from skillgrow.evolution.estimate import estimate as estimate_for
from skillgrow.mcp_server.calls import in_project, inside, long_call, skill_named
from skillgrow.project.exposure import open_ids
from skillgrow.project.project import Project, Subject
from skillgrow.records import Comparison, Patch, Report
from skillgrow.report.blind import blinded
from skillgrow.skill import SKILL_FILE
from skillgrow.wording import phrase

Document = dict[str, Any]

_Skill = Annotated[str, Field(description="The skill's name, as list_skills gives it.")]
_Budget = Annotated[int, Field(ge=1, description="The most executions to spend, as the user has agreed.")]
_Side = Annotated[
    str, Field(description="A version such as v2, `live`, git:REF, a folder in the project, or `none`.")
]
_Run = Annotated[str, Field(description="A run's id, or `latest`.")]
_Traces = Annotated[Sequence[str], Field(description="Transcripts, as paths from the project's root.")]
_Patches = Annotated[Sequence[Patch], Field(description="Your own patches, with one idea in each.")]
_Seen = Annotated[
    Sequence[str],
    Field(description='With patches: the ids of cases that you wrote or read elsewhere, or ["all"].'),
]

_BY_CLIENT = api.Note(actor="mcp")
_RUNS_LISTED = 20


def list_skills() -> Document:
    """The project's skills, each with its folder, and its latest runs."""

    def work(project: Project) -> Document:
        skills = [{"name": name, "folder": folder} for name, folder in project.skills().items()]
        fields = {"id", "skill", "kind", "state", "started", "progress"}
        runs = [run.model_dump(include=fields) for run in project.store.runs.all()[:_RUNS_LISTED]]
        return _document({"root": project.root, "skills": skills, "runs": runs})

    return in_project(work)


def estimate(
    skill: _Skill, operation: Literal["diagnose", "evolve", "compare"], budget: _Budget | None = None
) -> Document:
    """What an operation may cost, at most. It runs nothing. Tell the user before you spend.

    Where `billed` is true and `dollars` is null, the price is unknown, not zero.
    """

    def work(project: Project) -> Document:
        subject = skill_named(project, skill)
        if operation == "compare":
            return _document(api.plan_comparison(subject, "none", "live", budget).estimate())
        if operation == "evolve":
            return _document(api.make_plan(api.Parts(subject), budget=budget).estimate())
        once = BudgetConfig(executions=len(open_ids(subject)) or None)
        return _document(estimate_for(api.Parts(subject), once))

    return in_project(work)


async def diagnose(context: Context[Any, Any], skill: _Skill, traces: _Traces = ()) -> Document:
    """Why a skill fails, grouped by cause, with evidence. It runs each train case once.

    With `traces`, only those are read.
    """

    def work(project: Project, observer: api.Observer) -> Document:
        parts, paths = api.Parts(skill_named(project, skill)), [inside(project, name) for name in traces]
        found = api.run_diagnosis(parts, paths, lambda _: nullcontext(observer))
        return _document(vars(found) | {"diagnoses": [{"id": d.id, **dict(d)} for d in found.diagnoses]})

    return await long_call(context, work)


async def evolve(
    context: Context[Any, Any],
    skill: _Skill,
    budget: _Budget,
    patches: _Patches = (),
    seen: _Seen = (),
    resume: Annotated[bool, Field(description="Continue the same call, after it was cancelled.")] = False,
) -> Document:
    """Try patches on the train cases, and test the best version on held-out ones. The live skill stays.

    Without `patches`, the project's proposer writes them. The verdict is accepted (proved),
    needs_review (promising but unproven, or with a cost), rejected or no_change.
    """

    def work(project: Project, observer: api.Observer) -> Document:
        subject = skill_named(project, skill)
        if patches:
            plan = api.plan_patches(subject, patches, seen, budget=budget)
        else:
            plan = api.make_plan(api.Parts(subject), budget=budget)
        return _blind(subject, api.run_evolution(plan, observer, resume))

    return await long_call(context, work)


async def prove(context: Context[Any, Any], skill: _Skill, version: str, budget: _Budget) -> Document:
    """Go on testing a version that evolve left unproven. Earlier executions count."""

    def work(project: Project, observer: api.Observer) -> Document:
        subject = skill_named(project, skill)
        plan = api.plan_proof(api.Parts(subject), version, budget)
        return _blind(subject, api.run_evolution(plan, observer))

    return await long_call(context, work)


async def compare(context: Context[Any, Any], skill: _Skill, a: _Side, b: _Side, budget: _Budget) -> Document:
    """Measure B against A on every case. The outcome is better, worse or undecided."""

    def work(project: Project, observer: api.Observer) -> Document:
        subject = skill_named(project, skill)
        for side in (a, b):
            inside(project, side.removesuffix(SKILL_FILE))
        plan = api.plan_comparison(subject, a, b, budget)
        return _blind(subject, api.run_comparison(plan, observer))

    return await long_call(context, work)


def report(run: _Run = "latest") -> Document:
    """A finished run's verdict, scores, edits and diff."""

    def work(project: Project) -> Document:
        result = project.store.runs.result(run)
        return _blind(skill_named(project, result.skill), result)

    return in_project(work)


def stop(run: _Run = "latest") -> Document:
    """Stop a run when its next execution finishes. All that it has finished is kept."""

    def work(project: Project) -> Document:
        runs = project.store.runs
        found = runs.find(run)
        if found.state != "running":
            raise InputError(phrase("run {run} is not running.", run=found.id))
        runs.request_stop(found.id)
        return {"stopping": found.id}

    return in_project(work)


def apply(skill: _Skill, version: str) -> Document:
    """Replace the live skill's files with a version. Show the user its diff and verdict, and ask first."""
    return in_project(
        lambda project: {"live": api.apply_version(skill_named(project, skill), version, _BY_CLIENT).version}
    )


def rollback(skill: _Skill, version: str | None = None) -> Document:
    """Replace the live skill's files with an earlier version, by default the one before. Ask first."""
    return in_project(
        lambda project: {"live": api.roll_back(skill_named(project, skill), version, _BY_CLIENT).version}
    )


def _blind(subject: Subject, result: Report | Comparison) -> Document:
    return _document(blinded(result, open_ids(subject)))


def _document(value: object) -> Document:
    document: Document = to_jsonable_python(value, bytes_mode="base64", inf_nan_mode="null")
    return document
