"""Choosing a skill's runner, scorers, judges and proposers: the caller's, the configured, the scenario's."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skillgrow.config.agent import AgentConfig
from skillgrow.config.agent_cli import AgentCliConfig
from skillgrow.config.runner import CommandConfig, PythonConfig
from skillgrow.errors import InputError
from skillgrow.judge.plain import PlainJudge
from skillgrow.measure import suite_code
from skillgrow.measure.grader import Grader
from skillgrow.measure.results import loaded
from skillgrow.patch.lessons import LessonProposer
from skillgrow.patch.user import CommandProposer, FunctionProposer
from skillgrow.project.project import Role, Subject
from skillgrow.protocols import Judge, Proposer, Runner, Scorer
from skillgrow.records import Case, CaseResult, Diagnosis, Failure, Usage
from skillgrow.runners.command import CommandRunner
from skillgrow.runners.function import FunctionRunner
from skillgrow.runners.processes import ProcessRunner
from skillgrow.runners.user_code import Program, load_function
from skillgrow.workflow import WorkflowScorer, diagnose_gaps, load_workflow

if TYPE_CHECKING:
    from skillgrow.llm import ModelClient

Memo = Callable[[str, Callable[[], str]], str]

_THREADS = 4


@dataclass
class Parts:
    subject: Subject
    given_runner: Runner | None = None
    given_scorer: Scorer | None = None
    given_judge: Judge | None = None
    given_proposer: Callable[..., Any] | None = None
    memo: Memo | None = None
    """Set by a run, so that its model calls are paid for once."""
    malformed: list[str] = field(default_factory=list)
    _clients: list["ModelClient"] = field(default_factory=list)

    @cached_property
    def runner(self) -> Runner | None:
        if scenario := self.subject.scenario:
            return scenario.around(self._chosen) if self._chosen else scenario.runner()
        return self._chosen

    @cached_property
    def _chosen(self) -> Runner | None:
        """The user's own choice of runner. Without a scenario, a model alone means the built-in agent."""
        subject, config = self.subject, self.subject.config.runner
        root, model = subject.project.root, subject.model("run")
        if self.given_runner:
            return self.given_runner
        if isinstance(config, CommandConfig):
            program = Program.resolve(config.command, root)
            return CommandRunner(program, subject.sandbox, config.timeout, config.deterministic)
        if isinstance(config, PythonConfig):
            return FunctionRunner(load_function(config.function, root), config.deterministic)
        if isinstance(config, AgentCliConfig):
            from skillgrow.runners.agent_cli import AgentCliRunner

            return AgentCliRunner(config, model, subject.sandbox_config)
        if config and not model:
            raise InputError(
                f'the runner "{config.type}" needs a model.',
                file=subject.name,
                hint="Pass --model NAME --base-url URL, or add [models.default] to skillgrow.toml.",
            )
        if model is None or (config is None and subject.scenario):
            return None
        from skillgrow.runners.agent import AgentRunner

        return AgentRunner(config or AgentConfig(), model, subject.sandbox_config, root, subject.redactor)

    def required_runner(self) -> Runner:
        if self.runner is None:
            raise InputError(
                "nothing is set up to execute this skill.",
                file=self.subject.name,
                hint="Pass --model NAME --base-url URL, or add [models.default] or "
                f'[skills."{self.subject.name}".runner] to skillgrow.toml.',
            )
        return self.runner

    @property
    def price(self) -> float:
        """Estimated dollars an execution, where the runner knows."""
        return float(getattr(self._chosen or self.runner, "price", 0))

    @property
    def billed(self) -> bool:
        """Whether executions cost money, at a known price or not."""
        return bool(self.price or getattr(self._chosen or self.runner, "billed", False))

    @property
    def isolated(self) -> bool:
        """Whether a candidate's scripts would run in a real sandbox, which a function never promises."""
        in_process = self.given_runner is not None or isinstance(self._chosen, FunctionRunner)
        return self.subject.sandbox.isolates and not in_process

    @contextmanager
    def placed_runner(self) -> Iterator[tuple[Runner, int]]:
        """The runner where it will execute (here, in processes or on a cluster), and how many at once."""
        runner, subject = self.required_runner(), self.subject
        if check_fit := getattr(self._chosen, "check_fit", None):
            check_fit(subject.folder)
        workers = subject.overrides.workers or subject.config.workers
        if scheduler := subject.overrides.scheduler or subject.config.scheduler:
            from skillgrow.runners.remote import RemoteRunner

            with closing(RemoteRunner(runner, scheduler)) as remote:
                yield remote, workers or remote.slots
        elif runner.concurrency == "processes":
            workers = workers or min(_cores(), 8)
            with closing(ProcessRunner(runner, workers)) as pool:
                # Twice as many lanes as processes, so that none idles while a result is graded.
                yield (pool, 2 * workers) if workers > 1 else (runner, 1)
        elif runner.concurrency == "serial":
            yield runner, 1
        else:
            # A plain function may not be thread-safe, so it gets threads only on request.
            yield runner, workers or (1 if isinstance(runner, FunctionRunner) else _THREADS)

    def grader(self, cases: Sequence[Case]) -> Grader:
        subject, rubric = self.subject, None
        scorer = self.given_scorer or (subject.scenario.scorer() if subject.scenario else None)
        if scorer is None and (workflow := load_workflow(subject.folder)):
            scorer = WorkflowScorer(workflow)
        if graded := next((case for case in cases if any(c.type == "rubric" for c in case.checks)), None):
            from skillgrow.measure.rubric import RubricGrader

            # Each repeat needs a grade of its own, or one lucky grade would count many times as proof.
            if (client := self.client("judge", remember=False)) is None:
                raise InputError(
                    f'case "{graded.id}" has a rubric, which only a model can grade.',
                    file=subject.cases_path,
                    hint="Pass --model NAME --base-url URL, or add [models.judge] to skillgrow.toml.",
                )
            rubric = RubricGrader(client, self._language)
        project = subject.project
        rulings = project.store.rulings(subject.name)
        has_code = any(check.type in suite_code.TYPES for case in cases for check in case.checks)
        isolated = suite_code.isolating_sandbox(subject.sandbox_config) if has_code else None
        grader = Grader(project.root, subject.sandbox, scorer, rubric, rulings.applied, isolated)
        grader.warn_of_unchecked(cases)
        return grader

    def judge(
        self,
        skill: Path,
        failures: Sequence[Failure],
        whole: Callable[[CaseResult], CaseResult] = lambda result: result,
    ) -> list[Diagnosis]:
        """A failed case goes to the first judge that explains it. Trajectories are read as well.

        `whole` gives a slim result its output and evidence back.
        """

        def load(failure: Failure) -> Failure:
            return Failure(result=whole(failure.result)) if failure.result else failure

        full = loaded(failures, load)
        found: list[Diagnosis] = []
        for judge in self._judges:
            explained = {case for diagnosis in found for case in diagnosis.cases}
            if left := [
                n for n, f in enumerate(failures) if not (f.result and f.result.case.id in explained)
            ]:
                found += judge(skill, loaded(left, full.__getitem__))
        if traced := [n for n, f in enumerate(full) if f.trace or (f.result and f.result.output.trajectory)]:
            from skillgrow.judge.traces.judge import TraceJudge

            found += TraceJudge()(skill, loaded(traced, full.__getitem__))
        return found

    @cached_property
    def _judges(self) -> list[Judge]:
        if self.given_judge:
            return [self.given_judge]
        scenario = self.subject.scenario
        judges: list[Judge | None] = [scenario.judge() if scenario else None, diagnose_gaps]
        if client := self.client("judge"):
            from skillgrow.judge.model import ModelJudge

            judges.append(ModelJudge(client, self._language))
        return [*filter(None, judges), PlainJudge()]

    @cached_property
    def proposers(self) -> list[Proposer]:
        subject, config = self.subject, self.subject.config.proposer
        root, report = subject.project.root, self.malformed.append
        if self.given_proposer:
            return [FunctionProposer(self.given_proposer, report)]
        proposers: list[Proposer | None] = [subject.scenario.proposer() if subject.scenario else None]
        if isinstance(config, CommandConfig):
            program = Program.resolve(config.command, root)
            proposers.append(CommandProposer(program, subject.sandbox, config.timeout, report))
        elif config:
            proposers.append(FunctionProposer(load_function(config.function, root), report))
        elif client := self.client("propose"):
            from skillgrow.patch.model import ModelProposer

            proposers.append(ModelProposer(client, self._language))
        return [*filter(None, proposers), LessonProposer()]

    @property
    def _language(self) -> str | None:
        project = self.subject.project
        return project.config.language

    def client(self, role: Role, remember: bool = True) -> "ModelClient | None":
        if (model := self.subject.model(role)) is None:
            return None
        from skillgrow.llm import ModelClient
        from skillgrow.runners.agent_cli import ask_agent

        prompts = self.subject.project.root / "prompts"
        self._clients.append(
            ModelClient(
                model,
                memo=self._remembered if remember else None,
                prompts=prompts,
                ask_agent=ask_agent,
                redactor=self.subject.redactor,
            )
        )
        return self._clients[-1]

    def model_usage(self) -> Usage:
        return sum((client.usage for client in self._clients), Usage())

    def _remembered(self, key: str, compute: Callable[[], str]) -> str:
        return self.memo(key, compute) if self.memo else compute()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
