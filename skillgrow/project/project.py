"""A project folder, and a skill within it together with its settings."""

import os
import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from skillgrow.cases.discovery import answer_paths, find_suites, suites_inside
from skillgrow.config.model import ModelConfig
from skillgrow.config.project import CONFIG_FILE, ProjectConfig, SkillConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import InputError
from skillgrow.files.validation import suggest, validate
from skillgrow.project.plugins import scenario_class
from skillgrow.project.secrets import find_secrets
from skillgrow.protocols import Sandbox, Scenario, Setup
from skillgrow.redaction import Redactor
from skillgrow.sandboxes import open_sandbox
from skillgrow.skill import SKILL_FILE, Skill, Tree, find_skills, read_skill
from skillgrow.store.loans import Loans
from skillgrow.store.store import STORE_FOLDER, Store

if TYPE_CHECKING:
    from skillgrow.store.live import LiveSkill

Role = Literal["run", "judge", "propose"]


@dataclass(frozen=True)
class Overrides:
    """What the command line says, over skillgrow.toml."""

    model: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    cases: Path | None = None
    workers: int | None = None
    scheduler: str | None = None

    @property
    def model_flags(self) -> str:
        """The model's options as they were given, to append to a command that we suggest."""
        flags = {"--model": self.model, "--base-url": self.base_url, "--api-key-env": self.api_key_env}
        return "".join(f" {flag} {shlex.quote(value)}" for flag, value in flags.items() if value)


def init_command(folder: Path) -> str:
    """How to start a project from this folder. It goes beside a skill, as it cannot lie inside one."""
    if not (folder / SKILL_FILE).is_file():
        return "skillgrow init . --skill PATH"
    beside = os.path.relpath(folder.resolve().with_name(f"{folder.resolve().name}-grow"))
    return shlex.join(["skillgrow", "init", beside, "--skill", os.path.relpath(folder)])


class Project:
    """Creates nothing on disk until its store is used."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.config = ProjectConfig.read(self.root)

    @classmethod
    def find(cls) -> Self | None:
        """The project that holds the current folder."""
        here = Path.cwd()
        for folder in (here, *here.parents):
            if (folder / CONFIG_FILE).is_file() or (folder / STORE_FOLDER / "store.sqlite").is_file():
                return cls(folder)
        return None

    @classmethod
    def require(cls) -> Self:
        if project := cls.find():
            return project
        raise InputError(
            f"there is no {CONFIG_FILE} here or above.",
            file=Path.cwd(),
            hint=f"Go to your project's folder, or start one with: {init_command(Path.cwd())}",
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if store := self.__dict__.pop("store", None):
            store.close()

    @cached_property
    def store(self) -> Store:
        return Store(self.root)

    def skills(self) -> dict[str, Path]:
        """Every skill by name: those seen before, those under skills/, and those with a configured path."""
        found = {name: folder for name, folder in self._seen().items() if (folder / SKILL_FILE).is_file()}
        folders = find_skills(self.root / self.config.skills_dir)
        for folder in folders:
            shared = sum(other.name == folder.name for other in folders) > 1
            found[f"{folder.parent.name}/{folder.name}" if shared else folder.name] = folder.resolve()
        configured = {name: table.path for name, table in self.config.skills.items() if table.path}
        paths = {name: (self.root / path.expanduser()).resolve() for name, path in configured.items()}
        paths = {name: path.parent if path.name == SKILL_FILE else path for name, path in paths.items()}
        return {name: folder for name, folder in found.items() if folder not in paths.values()} | paths

    def deleted_skills(self) -> dict[str, Path]:
        """Skills with stored versions whose SKILL.md, or whole folder, is gone."""
        known = self.skills()
        return {
            name: folder
            for name, folder in self._seen().items()
            if not (known.get(name, folder) / SKILL_FILE).is_file() and self.has_versions(name)
        }

    def has_versions(self, name: str) -> bool:
        return name in self._seen() and bool(self.store.versions(name).events())

    def _seen(self) -> dict[str, Path]:
        # Opening the store also finishes an `apply` that a kill cut short, so it comes before any search.
        return self.store.folders() if (self.root / STORE_FOLDER / "store.sqlite").exists() else {}

    def skill(self, name: str | Path, overrides: Overrides | None = None) -> "Subject":
        """A skill by its name or by its folder."""
        known, overrides = self.skills(), overrides or Overrides()
        if str(name) in known:
            return Subject(self, str(name), known[str(name)], overrides)
        for base in (self.root, Path.cwd(), self.root / self.config.skills_dir):
            path = (base / name).resolve()
            folder = path.parent if path.name == SKILL_FILE else path
            if (folder / SKILL_FILE).is_file():
                return Subject(self, self._name_for(folder, known), folder, overrides)
        for deleted, folder in self.deleted_skills().items():
            if str(name) == deleted or folder in ((self.root / name).resolve(), Path(name).resolve()):
                return Subject(self, deleted, folder, overrides)
        raise InputError(
            f'there is no skill "{name}".',
            file=self.root,
            hint=suggest(str(name), known) if known else "Adopt one with `skillgrow init . --skill PATH`.",
        )

    def _name_for(self, folder: Path, known: dict[str, Path]) -> str:
        if name := next((name for name, path in known.items() if path == folder), None):
            return name
        if folder.name in known:
            raise InputError(
                f'this project already has a skill "{folder.name}", at {known[folder.name]}.',
                file=folder,
                hint=f"Give this one its own name in {CONFIG_FILE}: a [skills.NAME] table with its path.",
            )
        return folder.name

    def cases_path(self, name: str) -> Path:
        table = self.config.skills.get(name)
        return self.root / (table.cases.expanduser() if table and table.cases else Path("replay_cases", name))


@dataclass(frozen=True)
class Subject:
    """One skill of a project."""

    project: Project
    name: str
    folder: Path
    overrides: Overrides

    @property
    def config(self) -> SkillConfig:
        return self.project.config.skills.get(self.name) or SkillConfig()

    @property
    def store(self) -> Store:
        return self.project.store

    @cached_property
    def skill(self) -> Skill:
        if not (self.folder / SKILL_FILE).is_file() and self.name in self.project.deleted_skills():
            raise InputError(
                f"{SKILL_FILE} was deleted.",
                file=self.folder,
                hint=f"`skillgrow rollback {self.name}` brings it back.",
            )
        return read_skill(self.folder)

    @cached_property
    def live(self) -> "LiveSkill":
        """It needs no readable SKILL.md once there are versions, so that a rollback can bring one back."""
        if not self.project.has_versions(self.name):
            read_skill(self.folder)
        if self.project.root.is_relative_to(self.folder):
            raise InputError(
                "a project cannot lie inside its skill, as every version would hold the project too.",
                file=self.project.root,
                hint=f"Start one beside the skill: {init_command(self.folder)}",
            )
        return self.project.store.live(self.name, self.folder)

    def tree(self, version: str) -> Tree | None:
        """A version's files or, for `git:REF`, the skill's at that commit. None if it had none there."""
        if not version.startswith("git:"):
            return self.live.tree(self.live.versions.get(version))
        from skillgrow.skill.committed import committed_tree

        return committed_tree(self.folder, version.removeprefix("git:"))

    @cached_property
    def cases_path(self) -> Path:
        """Where the cases are, or the first of several such places."""
        return next(iter(self.case_paths), self.project.cases_path(self.name).resolve())

    @cached_property
    def case_paths(self) -> list[Path]:
        if self.overrides.cases:
            return [self.overrides.cases.resolve()]
        path = self.project.cases_path(self.name).resolve()
        own = [path] if path.exists() else []
        return [*own, *(suite for suite in self.suites if suite != path)]

    @cached_property
    def suites(self) -> list[Path]:
        """As the settings say. If they do not, a skill with no cases in the project uses its own."""
        if self.config.suites is not None:
            return [(self.project.root / path.expanduser()).resolve() for path in self.config.suites]
        if self.project.cases_path(self.name).exists():
            return []
        evals = self.folder / "evals" / "evals.json"
        return [evals] if evals.is_file() else find_suites(self.folder)

    @cached_property
    def own_suites(self) -> list[Path]:
        """The suites inside the skill's folder, whether or not they are read."""
        return suites_inside(self.folder)

    @property
    def ledger_path(self) -> Path:
        return self.project.root / "replay_cases" / f"{self.name}.splits.json"

    @cached_property
    def hidden(self) -> list[str]:
        """Cases kept inside the skill's folder, beside evals/, which no runner or proposer may see."""
        inside = [path for path in (*self.case_paths, *self.own_suites) if path.is_relative_to(self.folder)]
        paths = {path for place in inside for path in answer_paths(place, self.folder)}
        return sorted(path.relative_to(self.folder).as_posix() for path in paths)

    @cached_property
    def sandbox_config(self) -> SandboxConfig:
        config = self.config.sandbox
        answers = (*self.case_paths, *(self.folder / name for name in ("evals", *self.hidden)))
        hidden = (*config.hidden, str(self.project.root), *map(str, answers))
        return config.model_copy(update={"hidden": hidden, "readable": (*config.readable, *self._lent())})

    def _lent(self) -> list[str]:
        """The ignored files that a candidate reaches by a link, which a real sandbox must show."""
        if self.config.sandbox.type == "process":
            return []
        loans = Loans.find(self.live.scope(), ["evals", *self.hidden])
        return [str(self.folder / path) for path in loans.linked if (self.folder / path).exists()]

    @cached_property
    def redactor(self) -> Redactor:
        """Hides the models' keys, the variables that the skill is given, and what its .env files hold."""
        models = self.project.config.models
        configured = (models.default, models.run, models.judge, models.propose)
        keys = [self.overrides.api_key_env, *(model.api_key_env for model in configured if model)]
        names = [*filter(None, keys), "OPENAI_API_KEY"]
        return find_secrets(self.project.root, self.folder, self.config.sandbox.env, names)

    @cached_property
    def sandbox(self) -> Sandbox:
        return open_sandbox(self.sandbox_config)

    def model(self, role: Role) -> ModelConfig | None:
        models, given = self.project.config.models, self.overrides
        configured: ModelConfig | None = getattr(models, role) or models.default
        fields = {"name": given.model, "base_url": given.base_url, "api_key_env": given.api_key_env}
        if not any(fields.values()):
            return configured
        # A configured key is never sent to an address that it was not configured for.
        same_place = configured and given.base_url in (None, configured.base_url)
        kept = configured.model_dump(exclude_defaults=True) if configured and same_place else {}
        kept.setdefault("name", configured.name if configured else "")
        return validate(ModelConfig, kept | {k: v for k, v in fields.items() if v}, "the command line")

    @property
    def scenario_name(self) -> str | None:
        return self.config.scenario or self.skill.scenario

    @cached_property
    def setup(self) -> Setup:
        return Setup(
            cache=self.project.root / STORE_FOLDER / "cache" / (self.scenario_name or "none"),
            sandbox=self.sandbox,
            skill=self.folder,
            options=self.config.options,
            decimal=self.config.decimal,
            model=self.model("judge"),
        )

    @cached_property
    def scenario(self) -> Scenario | None:
        return scenario_class(self.scenario_name)(self.setup) if self.scenario_name else None
