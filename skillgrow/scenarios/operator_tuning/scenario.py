"""The `operator-tuning` scenario."""

from collections.abc import Sequence
from pathlib import Path

from skillgrow.kit import (
    Block,
    Case,
    CaseResult,
    CaseSet,
    InputError,
    Judge,
    Patch,
    Proposer,
    Runner,
    Scenario,
    Scorer,
    TableBlock,
    Trial,
    phrase,
)
from skillgrow.scenarios.operator_tuning.blocks import comparison_blocks
from skillgrow.scenarios.operator_tuning.comparison import TuningReport
from skillgrow.scenarios.operator_tuning.judge import judge
from skillgrow.scenarios.operator_tuning.lessons import tuning_lessons
from skillgrow.scenarios.operator_tuning.proposer import KernelProposer
from skillgrow.scenarios.operator_tuning.recorded import recorded_cases
from skillgrow.scenarios.operator_tuning.runner import KernelRunner
from skillgrow.scenarios.operator_tuning.scorer import KernelScorer, target_of

_UNSANDBOXED = "allow_unsandboxed"


class OperatorTuning(Scenario):
    """Skills that tune a kernel, by settings or through an agent. Build, precision and timing decide."""

    budget = 300

    def runner(self) -> Runner:
        return self._runner(None)

    def around(self, runner: Runner) -> Runner:
        if not self.setup.sandbox.isolates and self.setup.options.get(_UNSANDBOXED) is not True:
            raise InputError(
                "the code that an agent writes is built and run, which needs a real sandbox.",
                hint='Set the sandbox\'s type to "bubblewrap" or "docker", '
                f"or {_UNSANDBOXED} = true in the skill's options.",
            )
        return self._runner(runner)

    def _runner(self, agent: Runner | None) -> Runner:
        defaults = {name: value for name, value in self.setup.options.items() if name != _UNSANDBOXED}
        return KernelRunner(self.setup.sandbox, self.setup.cache, defaults, agent)

    def scorer(self) -> Scorer:
        return KernelScorer()

    def check_case(self, case: Case) -> None:
        target_of(case)

    def judge(self) -> Judge:
        return judge

    def proposer(self) -> Proposer:
        return KernelProposer(self.setup.skill)

    def lessons(self, skill: Path, trials: Sequence[Trial], before: Sequence[CaseResult]) -> Patch | None:
        return tuning_lessons(skill, trials, before)

    def load_cases(self, path: Path) -> CaseSet | None:
        return recorded_cases(path)

    def view(self, result: CaseResult) -> Sequence[Block]:
        value = result.output.value
        return (
            ()
            if value is None or result.output.failure
            else list(comparison_blocks(TuningReport.model_validate(value)))
        )

    def summarise(self, results: Sequence[CaseResult]) -> Sequence[Block]:
        rows = tuple(
            (result.case.id, f"{check.measurement:.2f}x", f"{check.expected:g}x")
            for result in results
            for check in result.checks
            if check.id == "speed" and check.measurement is not None
        )
        columns = phrase("Case"), phrase("Speed-up"), phrase("Target")
        return [TableBlock(title=phrase("Speed"), columns=columns, rows=rows)] if rows else ()
