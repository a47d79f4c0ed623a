"""The seams: the Protocols, and the Scenario that bundles them for one kind of skill.

A `skill` argument is always the folder of one version, which must be treated as read-only.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol

from skillgrow.files.bundled import BUNDLED
from skillgrow.records import (
    Block,
    Case,
    CaseResult,
    CaseSet,
    Check,
    Command,
    Completed,
    Diagnosis,
    Failure,
    Figure,
    Output,
    Patch,
    Reading,
    Rejection,
    Task,
    Trial,
)

if TYPE_CHECKING:
    from skillgrow.config.model import ModelConfig

Concurrency = Literal["threads", "processes", "serial"]


class Runner(Protocol):
    """Executes a skill on a task.

    An unreadable input raises InputError. A crash or timeout of the skill's own making is returned
    as `Output.failure`. Any other exception is a broken harness: it is retried, then stops the run.
    A runner must be picklable to run in processes or on a cluster.
    """

    @property
    def deterministic(self) -> bool: ...

    @property
    def concurrency(self) -> Concurrency: ...

    @property
    def fingerprint(self) -> str:
        """Changes whenever the engine, the model or a setting could change an output."""

    def __call__(self, skill: Path, task: Task) -> Output: ...


class Scorer(Protocol):
    """Grades an output. It is called from several threads, and never for an output that has a `failure`."""

    @property
    def fingerprint(self) -> str: ...

    def __call__(self, case: Case, output: Output) -> Sequence[Check]: ...


class Judge(Protocol):
    """Groups train failures by cause."""

    def __call__(self, skill: Path, failures: Sequence[Failure]) -> Sequence[Diagnosis]: ...


@dataclass(frozen=True)
class Context:
    """What a proposer may know beside the diagnoses. Nothing in it comes from the holdout."""

    results: Sequence[CaseResult] = ()
    """The latest result of every train case, passed or failed, on the skill being patched."""
    rejected: Sequence[Rejection] = ()
    notes: Sequence[str] = ()
    """What reviewers chose to pass on."""
    seed: int = 0
    """Differs from call to call within a run."""
    writable: Sequence[str] = ()
    """The whitelist, as glob patterns."""
    refusal: Callable[[Patch], str | None] = lambda patch: None
    """Asks the guard why it would refuse a patch. Nothing is executed."""


class Proposer(Protocol):
    """Returns alternative patches, best first. The search tries each, and stacks those that help."""

    def __call__(self, skill: Path, diagnoses: Sequence[Diagnosis], context: Context) -> Sequence[Patch]: ...


class Sandbox(Protocol):
    """Starts every subprocess. A sandbox that cannot start one raises HarnessError."""

    @property
    def isolates(self) -> bool:
        """Whether it is a security boundary."""

    def run(self, command: Command) -> Completed: ...

    def wrap(self, command: Command) -> AbstractContextManager[Command]:
        """A command that the caller starts itself, for a long-lived server. Its `env` is complete."""


class Teacher(Protocol):
    """Lets a person make truth by pointing at the figures of a document. Called from several threads."""

    @property
    def suffixes(self) -> Sequence[str]:
        """Of the documents that it reads, such as `.pdf`."""

    def read(self, skill: Path, document: Path) -> Reading:
        """Every figure of the document's tables, named or not. An unreadable document raises InputError."""

    def draw(self, document: Path, page: int) -> bytes:
        """A whole page, as a PNG image."""

    def truth(self, cases: Path, document: Path) -> Sequence[tuple[str, str, str]]:
        """The name, period and value of each figure that a document in the folder `cases` has as truth."""

    def teach(self, cases: Path, document: Path, figures: Sequence[Figure]) -> None:
        """Make each figure's name, period and value truth, in place of any for that name and period."""

    def forget(self, cases: Path, document: Path, name: str, period: str) -> None:
        """Take back a figure that was taught."""


@dataclass(frozen=True)
class Setup:
    """What a project gives a scenario."""

    cache: Path
    """A folder of the scenario's own, which `gc` may empty. It may not exist yet."""
    sandbox: Sandbox
    skill: Path | None = None
    """The live skill's folder, for what no patch may change, such as its `gates/`."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The skill's `options` table in skillgrow.toml."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark of the user's tables, where they have declared it."""
    model: "ModelConfig | None" = None
    """The judging model, where the user has configured one."""


class Scenario(ABC):
    """Everything that one kind of skill needs. Register a subclass under `skillgrow.scenarios`.

    Only the runner is required. A part left as None is the generic one.
    """

    example: ClassVar[Path] = BUNDLED
    """The folder whose `skills/<name>` and `replay_cases/<name>` `init --example <name>` copies."""
    budget: ClassVar[int | None] = None
    """The default budget in executions, where the general one does not suit."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abstractmethod
    def runner(self) -> Runner: ...

    def around(self, runner: Runner) -> Runner:
        """How this scenario runs a runner that the user has configured in place of its own."""
        return runner

    def scorer(self) -> Scorer | None:
        """Grades against `Case.expected`. A case's own `checks` are graded beside it."""
        return None

    def check_case(self, case: Case) -> None:
        """Raise InputError if the scorer could not use this case. It is asked before a draft is confirmed."""
        return

    def read_value(self, case: Case, place: Sequence[str | Mapping[str, str]], text: str) -> Any:
        """What `text` means, typed to correct the value at `place`. None leaves it to the generic reader."""
        return None

    def unit(self, case: Case, place: Sequence[str | Mapping[str, str]]) -> int | None:
        """What `read_value` multiplies a bare figure by, such as 1,000,000 for a sheet in millions."""
        return None

    def judge(self) -> Judge | None:
        return None

    def proposer(self) -> Proposer | None:
        return None

    def lessons(self, skill: Path, trials: Sequence[Trial], before: Sequence[CaseResult]) -> Patch | None:
        """Prose to add to a finalist, about what the search tried. It joins the finalist before the gate.

        `before` holds the baseline's results on the train cases.
        """
        return None

    def load_cases(self, path: Path) -> CaseSet | None:
        """Read a file or folder in the scenario's own form. None leaves it to the generic case reader."""
        return None

    def view(self, result: CaseResult) -> Sequence[Block]:
        return ()

    def summarise(self, results: Sequence[CaseResult]) -> Sequence[Block]:
        """What to show under a whole replay, such as a scorecard.

        Each result is unpacked when it is read. One pass that keeps none suits a suite of any size.
        """
        return ()

    def teacher(self) -> Teacher | None:
        return None
