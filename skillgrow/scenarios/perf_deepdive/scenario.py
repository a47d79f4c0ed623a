"""Replaying recorded deep dives against a version of the skill."""

from collections.abc import Sequence
from pathlib import Path

from skillgrow.kit import (
    Block,
    Case,
    CaseResult,
    Check,
    Concurrency,
    InputError,
    Judge,
    Output,
    Proposer,
    Runner,
    Scenario,
    Scorer,
    Task,
    digest,
    source_digest,
    workflow,
)
from skillgrow.scenarios.perf_deepdive import learning
from skillgrow.scenarios.perf_deepdive.dive import dive
from skillgrow.scenarios.perf_deepdive.plan import read_plan
from skillgrow.scenarios.perf_deepdive.report import DiveReport, detail_blocks, report_blocks


class _Engine:
    @property
    def fingerprint(self) -> str:
        return digest([source_digest(Path(file).parent) for file in (__file__, workflow.__file__)])


class _Replay(_Engine):
    """A task's files are folders, laid over one another to make one run. Nothing in them is executed."""

    deterministic = True
    concurrency: Concurrency = "threads"

    def __call__(self, skill: Path, task: Task) -> Output:
        if not task.files:
            raise InputError(
                "it has no run.", file=f"case {task.id}", hint='List a run\'s folder under "files".'
            )
        run = workflow.RunFolder(*task.files)
        return Output(value=dive(skill, run, read_plan(run)).model_dump(mode="json"))


class _Stages(_Engine):
    def __call__(self, case: Case, output: Output) -> list[Check]:
        return workflow.stage_checks(case, DiveReport.model_validate(output.value).table)


class PerfDeepdive(Scenario):
    def runner(self) -> Runner:
        return _Replay()

    def scorer(self) -> Scorer:
        return _Stages()

    def check_case(self, case: Case) -> None:
        workflow.expected_gaps(case)

    def judge(self) -> Judge:
        return learning.judge

    def proposer(self) -> Proposer:
        return learning.propose

    def view(self, result: CaseResult) -> Sequence[Block]:
        if result.output.value is None:
            return ()
        report = DiveReport.model_validate(result.output.value)
        return [*report_blocks(report), *detail_blocks(report)]
