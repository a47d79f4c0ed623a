"""skillgrow.toml as a whole, and the `[skills.NAME]` table."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, JsonValue, field_validator

from skillgrow.config.model import ModelsConfig
from skillgrow.config.runner import CommandConfig, PythonConfig, RunnerConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.files.documents import read_document
from skillgrow.files.validation import validate
from skillgrow.records import Record

CONFIG_FILE = "skillgrow.toml"


class BudgetConfig(Record):
    """A run stops at whichever limit it reaches first."""

    executions: int | None = Field(default=None, gt=0)
    tokens: int | None = Field(default=None, gt=0)
    dollars: float | None = Field(default=None, gt=0)
    seconds: float | None = Field(default=None, gt=0)


class PatchConfig(Record):
    allow: tuple[str, ...] = ()
    """Glob patterns that patches may write, beside the default ones."""
    max_growth: int = Field(default=20_000, ge=0)
    """Characters that one version may add."""
    max_total_growth: int = Field(default=40_000, ge=0)
    """Characters that all evolved versions may add together; at least `max_growth`."""


class SkillConfig(Record):
    path: Path | None = None
    """The live skill's folder, if it is not under `skills_dir`."""
    cases: Path | None = None
    """A file or folder of cases, in place of `replay_cases/NAME`."""
    suites: tuple[Path, ...] | None = None
    """The skill's own evals, read as well as `cases`."""
    scenario: str | None = None
    """Overrides `metadata.skillgrow-scenario` in the skill's frontmatter."""
    holdout: float = Field(default=1 / 3, ge=0, lt=1)
    """The share of groups that is held out."""
    wrong_cap: float = Field(default=0.03, ge=0, le=1)
    """The share of wrong values up to which a missing value may become a wrong one."""
    margin: float = Field(default=0.1, gt=0, le=0.5)
    """The score that a shorter skill must be proved not to lose, where the runner is noisy."""
    decimal: Literal[".", ","] | None = None
    """`"."` or `","`, where your tables leave the decimal mark ambiguous."""
    workers: int | None = Field(default=None, gt=0)
    """Executions at once. Unset: 4; 1 for a Python function; for PDFs, one a core up to 8."""
    scheduler: str | None = None
    """The address of a Dask cluster."""
    budget: BudgetConfig = BudgetConfig()
    """A number of executions, or a table of `executions`, `tokens`, `dollars` and `seconds`."""
    patch: PatchConfig = PatchConfig()
    runner: RunnerConfig | None = None
    """What executes the skill. Unset: the scenario, or else the built-in agent."""
    proposer: CommandConfig | PythonConfig | None = Field(default=None, discriminator="type")
    """A `command` or `function` that writes patches in the model's place."""
    sandbox: SandboxConfig = SandboxConfig()
    options: dict[str, JsonValue] = Field(default_factory=dict)
    """The scenario's own settings."""

    @field_validator("budget", mode="before")
    @classmethod
    def _number_is_executions(cls, value: Any) -> Any:
        return {"executions": value} if isinstance(value, int) else value

    @field_validator("runner", "proposer", mode="before")
    @classmethod
    def _infer_type(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return {"type": "python" if "function" in value else "command"} | value
        return value


class ProjectConfig(Record):
    skills_dir: Path = Path("skills")
    """Holds `NAME/` or `CATEGORY/NAME/` for each skill."""
    language: Literal["en", "zh"] | None = None
    """`"en"` or `"zh"`, for messages, the dashboard and what models write. JSON stays in English."""
    models: ModelsConfig = ModelsConfig()
    skills: dict[str, SkillConfig] = Field(default_factory=dict)

    @classmethod
    def read(cls, root: Path) -> "ProjectConfig":
        path = root / CONFIG_FILE
        return validate(cls, read_document(path), path) if path.exists() else cls()
