"""The skill that a scenario's own command should use. Such commands need no project."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import InputError
from skillgrow.project.plugins import scenario_class
from skillgrow.project.project import Overrides, Project, Subject
from skillgrow.protocols import Setup
from skillgrow.sandboxes import open_sandbox
from skillgrow.skill import read_skill, skill_digest
from skillgrow.store.store import STORE_FOLDER

if TYPE_CHECKING:
    from skillgrow.llm import ModelClient


@dataclass(frozen=True)
class ActiveSkill:
    folder: Path
    origin: str
    """Which skill this is, in words for the user."""
    version: str
    """Such as `v3` where the project has a record of it, else the start of its hash."""
    setup: Setup


def active_skill(name: str, explicit: Path | None = None) -> ActiveSkill:
    """The given folder, else the project's live skill of this scenario, else the bundled one."""
    with Project.find() or Project(Path.cwd()) as project:
        subject = _of_scenario(project, name) if Project.find() else None
        if explicit:
            read_skill(explicit)
            folder, origin = explicit.resolve(), f"the skill in {explicit}"
        elif subject:
            folder, origin = subject.folder, f"the project's live skill {subject.name}"
        else:
            folder, origin = scenario_class(name).example / "skills" / name, "the bundled skill"
        digest = skill_digest(folder)
        recorded = subject and (project.root / STORE_FOLDER / "store.sqlite").exists()
        versions = project.store.versions(subject.name).all() if subject and recorded else []
        version = next((v.version for v in versions if v.digest == digest), digest[:12])
        setup = subject.setup if subject else Setup(_user_cache() / name, open_sandbox(SandboxConfig()))
        return ActiveSkill(folder, origin, version, replace(setup, skill=folder))


def judging_model(
    name: str, skill: Path, model: str | None = None, base_url: str | None = None
) -> "ModelClient | None":
    """The project's judge for the skill `name`, as `--model` and `--base-url` amend it, if there is one."""
    from skillgrow.llm import ModelClient
    from skillgrow.runners.agent_cli import ask_agent

    with Project.find() or Project(Path.cwd()) as project:
        config = Subject(project, name, skill, Overrides(model=model, base_url=base_url)).model("judge")
    return ModelClient(config, ask_agent=ask_agent) if config else None


def _of_scenario(project: Project, scenario: str) -> Subject | None:
    for name in sorted(project.skills(), key=lambda name: name != scenario):
        subject = project.skill(name)
        try:
            if name == scenario or subject.scenario_name == scenario:
                return subject
        except InputError:
            continue  # Another skill's unreadable SKILL.md is no concern of this command.
    return None


def _user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "skillgrow"
