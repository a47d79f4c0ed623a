"""What `doctor` looks at: the store, the models, and each skill's settings, cases and runner."""

import shlex
import shutil
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from pydantic import Field

from skillgrow.config.project import BudgetConfig
from skillgrow.errors import HarnessError, SkillGrowError
from skillgrow.limits import MB
from skillgrow.measure.arm import Job
from skillgrow.project.agents import agents_to_offer
from skillgrow.project.next_step import next_command
from skillgrow.project.parts import Parts
from skillgrow.project.project import Overrides, Project, Role, Subject, init_command
from skillgrow.project.session import Observer, open_session
from skillgrow.project.suite import Suite, load_suite
from skillgrow.records import Case, Record, Version
from skillgrow.skill import SKILL_FILE, lint
from skillgrow.skill.scope import ENVIRONMENTS
from skillgrow.store.loans import is_key_file
from skillgrow.store.purge import Stowaway, stowaways
from skillgrow.traces.redaction import holds_secret
from skillgrow.wording import count

Level = Literal["ok", "note", "problem", "broken"]
_URGENCY: tuple[Level, ...] = ("broken", "problem", "note", "ok")
_EXTRAS = {"ocr": "rapidocr", "docker": "docker", "dask": "distributed"}
_ROLES: tuple[Role, ...] = ("run", "judge", "propose")
_NAMED = 5


class Remark(Record):
    """A `problem` is in the project. `broken` is a service or the harness."""

    subject: str
    level: Level
    message: str
    step: str = Field(default="", exclude=True)
    """What to do about it."""


def next_step(remarks: Sequence[Remark]) -> str:
    """The step of the first of the most urgent remarks."""
    urgent = min((remark for remark in remarks if remark.step), key=lambda r: _URGENCY.index(r.level))
    return urgent.step


def examine(project: Project | None, only: str | None, overrides: Overrides) -> Iterator[Remark]:
    if not shutil.which("git"):
        yield Remark(subject="git", level="broken", message="it is not on PATH", step="Install git.")
        return
    yield Remark(subject="git", level="ok", message="found")
    extras = [extra for extra, module in _EXTRAS.items() if find_spec(module)]
    installed = f"{', '.join(extras) or 'none'} installed (optional: {', '.join(_EXTRAS)})"
    yield Remark(subject="extras", level="ok", message=installed)
    adopt = init_command(Path.cwd())
    if project is None:
        yield Remark(
            subject="project", level="note", message="there is no skillgrow.toml here or above", step=adopt
        )
        return
    yield from _guarded("store", _store(project))
    deleted = project.deleted_skills()
    names = [only] if only else list(project.skills() | deleted)
    if not names:
        yield Remark(subject="project", level="note", message="it has no skill yet", step=adopt)
    tried: set[str] = set()
    for name in names:
        subject = project.skill(name, overrides)
        if subject.name in deleted:
            yield _deleted(subject, asked_for=bool(only or name in project.config.skills))
            continue
        parts = Parts(subject)
        yield from _guarded("model", _models(parts, tried))
        yield from _guarded(name, _skill(parts))


def _guarded(subject: str, remarks: Iterator[Remark]) -> Iterator[Remark]:
    try:
        yield from remarks
    except SkillGrowError as error:
        level: Level = "broken" if isinstance(error, HarnessError) else "problem"
        yield Remark(subject=subject, level=level, message=str(error), step=_remedy(str(error)))


def _remedy(message: str) -> str:
    """An error's last line says what to do, if it has more than one."""
    *causes, last = message.splitlines()
    return last if causes else f"Correct this, then run `skillgrow doctor` again: {last}"


def _store(project: Project) -> Iterator[Remark]:
    store = project.store
    if damage := list(store.damage()):
        step = "Restore .skillgrow/ from a backup."
        yield from (Remark(subject="store", level="problem", message=line, step=step) for line in damage)
        return
    yield Remark(subject="store", level="ok", message="every version and result matches its hash")
    for skill, folder in store.folders().items():
        live = store.live(skill, folder)
        found = [each for each in stowaways(live.versions, live.scope()) if _is_likely_secret(each)]
        if found:
            versions = ", ".join(dict.fromkeys(each.version for each in found))
            paths = ", ".join(sorted({each.path for each in found})[:_NAMED])
            message = (
                f"a likely secret is stored in {skill} {versions}: {paths}. `skillgrow gc --purge` removes "
                "ignored files from all versions. Replace the key if .skillgrow/ was ever shared."
            )
            yield Remark(subject="store", level="note", message=message, step="skillgrow gc --purge")


def _is_likely_secret(found: Stowaway) -> bool:
    """Libraries are full of names such as token.py, and of example keys."""
    if not ENVIRONMENTS.isdisjoint(found.path.split("/")) or found.entry.kind != "file":
        return False
    return is_key_file(found.path) or holds_secret(found.entry.data[:MB].decode(errors="replace"))


def _deleted(subject: Subject, asked_for: bool) -> Remark:
    """A skill that no setting names may have been removed on purpose."""
    rollback = f"skillgrow rollback {shlex.quote(subject.name)}"
    message = f"its {SKILL_FILE} is gone from {subject.folder}. `{rollback}` brings it back."
    if asked_for:
        return Remark(subject=subject.name, level="problem", message=message, step=rollback)
    others = subject.project.skills()
    return Remark(subject=subject.name, level="note", message=message, step="" if others else rollback)


def _models(parts: Parts, tried: set[str]) -> Iterator[Remark]:
    for role in _ROLES:
        model = parts.subject.model(role)
        if model and model.model_dump_json() not in tried and (client := parts.client(role)):
            tried.add(model.model_dump_json())
            client.ping()
            yield Remark(subject="model", level="ok", message=f"{model.name or model.agent} answers")


def _skill(parts: Parts) -> Iterator[Remark]:
    subject = parts.subject

    def remark(level: Level, message: str, step: str = "") -> Remark:
        return Remark(subject=subject.name, level=level, message=message, step=step)

    version = subject.live.sync()
    if errors := [p for p in lint(subject.skill, lambda path: True) if p.level == "error"]:
        yield remark("note", f"{count(len(errors), 'lint error')}, such as: {errors[0].message}")
    suite = load_suite(subject, optional=True)
    yield from (remark("problem", bad.message, _remedy(bad.message)) for bad in suite.unreadable)
    held = len(suite.of("holdout"))
    split = f", of which {held} held out" if suite.cases else ""
    drafts = f", and {count(len(suite.drafts), 'draft')} to confirm" if suite.drafts else ""
    summary = f"{version.version} is live; {count(len(suite.cases), 'case')}{split}{drafts}"
    yield remark("ok", summary, _way_forward(subject, suite))
    if parts.runner is None:
        yield remark("note", "its cases cannot run yet, as skillgrow.toml names no model and no runner")
    elif cases := suite.of("train"):
        yield _trial(parts, version, cases[0])


def _trial(parts: Parts, version: Version, case: Case) -> Remark:
    subject = parts.subject
    run = subject.store.runs.new_id()
    with open_session(parts, [case], run, BudgetConfig(), Observer(), cached=True) as session:
        job = Job(session.arm(subject.live.tree(version)), case, session.own_series("doctor"))
        [result] = session.harness.map([job], lambda observation: observation)
        session.harness.workspaces.clear()
    assert result, "one execution is within any budget"
    outcome = result.error or result.output.failure or f"it scored {result.score:.2f}"
    message = f'ran the case "{case.id}": {outcome}'
    if result.error:
        return Remark(subject=subject.name, level="problem", message=message, step=_remedy(result.error))
    return Remark(subject=subject.name, level="ok", message=message)


def _way_forward(subject: Subject, suite: Suite) -> str:
    """What a skill in good health needs next."""
    versions = subject.live.versions.all()
    if waiting := [v for v in versions if v.state == "pending" and v.verdict != "rejected"]:
        return f"skillgrow show {waiting[-1].run}"
    if subject.scenario_name and not suite.cases:
        return f"Add cases to {subject.cases_path}."
    has_traces = bool(subject.store.traces.summaries(subject.name))
    root = subject.project.root
    agents = agents_to_offer(root) if root == Path.cwd() else []  # Elsewhere, `init .` would start a project.
    return next_command(subject, agents, has_traces=has_traces)
