"""What a run of `evolve` is about to do and spend, worked out before it spends anything."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from skillgrow.cases.splits import Ledger, Look
from skillgrow.config.project import BudgetConfig
from skillgrow.errors import InputError
from skillgrow.evolution.gate import MIN_GROUPS, cumulative_risk
from skillgrow.evolution.proof import CONFIRM_FROM
from skillgrow.files.hashing import digest
from skillgrow.project.parts import Parts
from skillgrow.project.suite import Suite, load_suite, no_cases
from skillgrow.project.transcripts import Transcripts, gather_transcripts
from skillgrow.records import Case, Record, Version
from skillgrow.skill import Tree
from skillgrow.wording import count

_PAID_BUDGET = 80


class Settings(Record):
    """What a resumed run takes over from the interrupted one."""

    budget: BudgetConfig
    seed: int


class Estimate(Record):
    train: int
    holdout: int
    traces: int
    gate: str
    executions: int
    """The most that the run may use."""
    tokens: int | None
    dollars: float | None
    seconds: float | None
    """Each is None where neither the runner nor an earlier run gives a rate."""
    cautions: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    parts: Parts
    suite: Suite
    transcripts: Transcripts
    baseline: Version
    tree: Tree
    settings: Settings

    @property
    def replayable(self) -> bool:
        return bool(self.suite.cases and self.parts.runner)

    @property
    def deterministic(self) -> bool:
        return bool(self.parts.runner and self.parts.runner.deterministic)

    @cached_property
    def train_digest(self) -> str:
        """Names the train cases and the runner: what a search's findings hold for."""
        runner = self.parts.runner
        cases = [case.model_dump_json() for case in self.suite.of("train")]
        return digest(cases, runner.fingerprint if runner else None)

    @cached_property
    def inputs(self) -> str:
        """A run can be resumed only while these stay the same."""
        holdout = [case.model_dump_json() for case in self.suite.of("holdout")]
        return digest(
            self.baseline.digest, self.train_digest, holdout, [t.id for t in self.transcripts.traces]
        )

    def look(self, run: str) -> Look:
        # By content, not modes, so that every clone of a team's repository counts the same baseline.
        files = [(path, digest(entry.data.hex())) for path, entry in sorted(self.tree.entries.items())]
        return Look(run=run, baseline=digest(files)[:16], holdout=digest(self.suite.holdout_groups)[:16])

    def cautions(self, run: str = "") -> Iterator[str]:
        groups = self.suite.holdout_groups
        ledger = Ledger.read(self.parts.subject.ledger_path)
        yield from self.transcripts.problems
        if self.transcripts.withheld:
            yield f"{count(self.transcripts.withheld, 'trace')} of holdout tasks kept from the judge."
        if self.suite.drafts:
            yield f"{count(len(self.suite.drafts), 'draft case')} will not count until confirmed."
        if not self.replayable:
            yield "No case can be run, so the result will at best be needs_review, not replayed."
            return
        if exposed := len(set(groups) & set(ledger.exposed)):
            yield f"{exposed} of the {len(groups)} holdout groups are exposed; add fresh cases."
        if not self.deterministic and len(groups) < MIN_GROUPS:
            needed = int(MIN_GROUPS / (self.parts.subject.config.holdout or 1 / 3))
            yield (
                f"{count(len(self.suite.cases), 'case')} are too few for any proof ({needed} groups are the "
                "least), so the result will at best be needs_review."
            )
        elif not self.deterministic and (attempt := ledger.attempt(self.look(run))) > 1:
            yield (
                f"This is attempt {attempt} on this baseline and holdout. The risk that one of them promotes "
                f"noise is now {cumulative_risk(attempt, CONFIRM_FROM):.1%}."
                + " A gain must therefore pass a second, independent confirmation."
                * (attempt >= CONFIRM_FROM)
            )

    def estimate(self) -> Estimate:
        """Rates come from this skill's latest run, else from the runner's own price."""
        subject, limits = self.parts.subject, self.settings.budget
        executions = (limits.executions or 0) * self.replayable
        runs = subject.project.store.runs
        finished = (run for run in runs.all(subject.name) if run.outcome and run.progress.executions)
        last = next((runs.report(run.id) for run in finished), None)
        scale = executions / last.executions if last else 0

        def capped(amount: float, limit: float | None) -> float | None:
            return min(amount, limit) if amount and limit else amount or limit

        tokens = capped(last.usage.tokens * scale if last else 0, limits.tokens)
        few = len(self.suite.holdout_groups) < MIN_GROUPS
        gate = "deterministic" if self.deterministic else "few_cases" if few else "noisy"
        return Estimate(
            train=len(self.suite.of("train")),
            holdout=len(self.suite.of("holdout")),
            traces=len(self.transcripts.traces),
            gate=gate if self.replayable else "none",
            executions=executions,
            tokens=round(tokens) if tokens else None,
            dollars=capped(
                (last.usage.cost * scale if last else 0) or self.parts.price * executions, limits.dollars
            ),
            seconds=capped(sum(last.seconds.values()) * scale if last else 0, limits.seconds),
            cautions=tuple(self.cautions()),
        )


def make_plan(
    parts: Parts,
    cases: Sequence[Case] | None = None,
    traces: Sequence[Path] = (),
    budget: BudgetConfig | None = None,
    seed: int = 0,
) -> Plan:
    subject = parts.subject
    baseline = subject.live.sync()
    suite = load_suite(subject, cases, optional=True)
    transcripts = gather_transcripts(subject, suite, traces)
    if not transcripts.traces:
        if not suite.cases:
            raise no_cases(subject, suite)
        parts.required_runner()
        if not suite.of("train"):
            raise InputError(
                "every case is held out, so there is nothing to learn from.", hint="Add train cases."
            )
    given = budget.model_dump(exclude_none=True) if budget else {}
    limits = subject.config.budget.model_copy(update=given)
    limits = limits.model_copy(
        update={"executions": limits.executions or _default_budget(parts, len(suite.cases))}
    )
    tree = subject.live.versions.tree(baseline)
    return Plan(parts, suite, transcripts, baseline, tree, Settings(budget=limits, seed=seed))


def _default_budget(parts: Parts, cases: int) -> int:
    scenario, runner = parts.subject.scenario, parts.runner
    if parts.price:
        return _PAID_BUDGET
    if scenario and scenario.budget:
        return max(scenario.budget, 8 * cases)
    if runner and runner.deterministic:
        return max(500, 60 * cases)
    return max(300, min(25 * cases, 1500), 4 * cases)
