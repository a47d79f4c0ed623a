"""What `doctor` looks at: the store, the models, and each skill's settings, cases and runner."""

import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Literal

from skillgrow.config.project import BudgetConfig
from skillgrow.errors import HarnessError, SkillGrowError
from skillgrow.project.parts import Parts
from skillgrow.project.project import Overrides, Project, Role
from skillgrow.project.session import Observer, open_session
from skillgrow.project.suite import load_suite
from skillgrow.records import Record
from skillgrow.skill import lint
from skillgrow.wording import count

Level = Literal["ok", "note", "problem", "broken"]
_EXTRAS = {"ocr": "rapidocr", "docker": "docker", "dask": "distributed"}
_ROLES: tuple[Role, ...] = ("run", "judge", "propose")


class Finding(Record):
    """A `problem` is in the project. `broken` is a service or the harness."""

    subject: str
    level: Level
    message: str


def examine(project: Project | None, only: str | None, overrides: Overrides) -> Iterator[Finding]:
    git = shutil.which("git")
    yield Finding(subject="git", level="ok" if git else "broken", message="found" if git else "Install git.")
    extras = (f"{extra} {'yes' if find_spec(module) else 'no'}" for extra, module in _EXTRAS.items())
    yield Finding(subject="extras", level="ok", message=", ".join(extras))
    if project is None:
        yield Finding(
            subject="project", level="note", message="There is none here; `skillgrow init .` makes one."
        )
        return
    damage = list(project.store.damage())
    yield from (Finding(subject="store", level="problem", message=message) for message in damage)
    if not damage:
        yield Finding(subject="store", level="ok", message="every version and result matches its hash")
    tried: set[str] = set()
    for name in [only] if only else project.skills():
        parts = Parts(project.skill(name, overrides))
        yield from _guarded("model", _models(parts, tried))
        yield from _guarded(name, _skill(parts))


def _guarded(subject: str, findings: Iterator[Finding]) -> Iterator[Finding]:
    try:
        yield from findings
    except SkillGrowError as error:
        level: Level = "broken" if isinstance(error, HarnessError) else "problem"
        yield Finding(subject=subject, level=level, message=str(error))


def _models(parts: Parts, tried: set[str]) -> Iterator[Finding]:
    for role in _ROLES:
        model = parts.subject.model(role)
        if model and model.model_dump_json() not in tried and (client := parts.client(role)):
            tried.add(model.model_dump_json())
            client.ping()
            yield Finding(subject="model", level="ok", message=f"{model.name or model.agent} answers")


def _skill(parts: Parts) -> Iterator[Finding]:
    subject = parts.subject

    def finding(level: Level, message: str) -> Finding:
        return Finding(subject=subject.name, level=level, message=message)

    version = subject.live.sync()
    if errors := [p for p in lint(subject.skill, lambda path: True) if p.level == "error"]:
        yield finding("note", f"{count(len(errors), 'lint error')}, such as: {errors[0].message}")
    suite = load_suite(subject, optional=True)
    yield from (finding("problem", bad.message) for bad in suite.unreadable)
    held = len(suite.of("holdout"))
    yield finding(
        "ok", f"{version.version}; {len(suite.cases) - held} train and {count(held, 'holdout case')}"
    )
    if parts.runner is None:
        yield finding("note", "no runner or model is set up, so it can learn from traces only")
    elif cases := suite.of("train")[:1]:
        run = subject.project.store.runs.new_id()
        with open_session(parts, cases, run, BudgetConfig(), Observer(), cached=False) as session:
            [result] = session.run(subject.live.versions.tree(version), cases)
            session.harness.workspaces.clear()
        outcome = result.error or result.output.failure or f"it scored {result.score:.2f}"
        yield finding("problem" if result.error else "ok", f"tried the case {result.case.id}: {outcome}")
