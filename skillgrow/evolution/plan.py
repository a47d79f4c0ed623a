"""What a run is about to do and spend, worked out before it spends anything."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from skillgrow.cases.splits import Ledger, Look
from skillgrow.config.project import BudgetConfig
from skillgrow.errors import InputError
from skillgrow.evolution.estimate import Estimate, budget_for, estimate
from skillgrow.evolution.gate import MIN_GROUPS
from skillgrow.files.hashing import digest
from skillgrow.project.parts import Parts
from skillgrow.project.project import Subject
from skillgrow.project.session import is_noisy
from skillgrow.project.suite import Suite, load_suite, no_cases
from skillgrow.project.transcripts import Transcripts, gather_transcripts
from skillgrow.records import Case, Patch, Record, Report, Trial, Version
from skillgrow.records.run import Goal
from skillgrow.skill import Tree
from skillgrow.store.runs import RunKind
from skillgrow.wording import phrase

_KEYS_IN_A_LOOK = 32


class Settings(Record):
    """What a resumed run takes over from the interrupted one."""

    budget: BudgetConfig
    seed: int


@dataclass(frozen=True)
class Given:
    """A finalist that needs no search: a version's edits, as they are or as a reviewer changed them."""

    source: str
    report: Report
    edits: Sequence[Trial]
    dropped: Sequence[Patch] = ()


@dataclass(frozen=True)
class Plan:
    parts: Parts
    suite: Suite
    baseline: Version
    tree: Tree
    settings: Settings
    goal: Goal = "better"
    transcripts: Transcripts = field(default_factory=Transcripts)
    kind: RunKind = "evolve"
    given: Given | None = None
    supplied: Sequence[Patch] = ()
    """Patches that were written outside the run, which the search tries in place of a proposer's."""

    @property
    def subject(self) -> Subject:
        return self.parts.subject

    @property
    def executions(self) -> int:
        return self.settings.budget.executions or 0

    @property
    def replayable(self) -> bool:
        return bool(self.suite.cases and self.parts.runner)

    @property
    def deterministic(self) -> bool:
        return self.parts.runner is not None and not is_noisy(self.parts.runner, self.suite.cases)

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
        traces = [trace.id for trace in self.transcripts.traces]
        edits = [trial.patch.id for trial in self.given.edits] if self.given else None
        edits = [patch.id for patch in self.supplied] or edits
        return digest(self.baseline.digest, self.train_digest, holdout, traces, self.goal, edits)

    def look(self, run: str, finalist: Tree) -> Look:
        keys = sorted({self.suite.keys[case.id] for case in self.suite.unseen})
        return Look(
            run=run,
            baseline=_content(self.tree),
            finalist=_content(finalist),
            holdout=digest(keys)[:16],
            cases=tuple(keys[:_KEYS_IN_A_LOOK]),
        )

    def cautions(self) -> Iterator[str]:
        suite = self.suite
        yield from self.transcripts.problems
        if self.transcripts.withheld:
            yield phrase("{n:trace} of held-out tasks were kept from the judge.", n=self.transcripts.withheld)
        if suite.drafts:
            yield phrase("{n:draft case} will not count until confirmed.", n=len(suite.drafts))
        if not self.replayable:
            yield phrase("No case can be run, so the result will at best be needs_review, not replayed.")
            return
        if self.supplied and suite.unseen:
            yield phrase(
                "The patches were written outside this run. "
                "The verdict holds only if their author has not read the {n:case} still held out.",
                n=len(suite.unseen),
            )
        scarce = suite.unseen_groups < MIN_GROUPS or suite.exposed > len(suite.unseen)
        if suite.exposed and (scarce or self.supplied):
            yield phrase(
                "{n:held-out case} became exposed: a judge, a proposer or a shared note has seen them. "
                "They can prove nothing now, so add fresh cases.",
                n=suite.exposed,
            )
        if copies := len(suite.cases) - len(set(suite.keys.values())):
            yield phrase("{n:case} repeat the input of another. Copies count as one case.", n=copies)
        if not self.deterministic and suite.unseen_groups < MIN_GROUPS:
            yield phrase(
                "A proof needs {least} different held-out cases, and this skill has {n}. "
                "The edit will be measured, but the verdict will at best be needs_review.",
                n=suite.unseen_groups,
                least=MIN_GROUPS,
            )

    def estimate(self) -> Estimate:
        limits = self.settings.budget if self.replayable else BudgetConfig()
        cost, cautions = estimate(self.parts, limits), list(self.cautions())
        gate = "noisy" if self.suite.unseen_groups >= MIN_GROUPS else "few_cases"
        if self.deterministic or not self.replayable:
            gate = "deterministic" if self.replayable else "none"
        attempt = Ledger.read(self.subject.ledger_path).attempt(self.look("", Tree({})))
        if gate == "noisy" and attempt > 1 and self.kind != "prove":
            cautions.append(attempt_caution(attempt))
        update = {
            "train": len(self.suite.of("train")),
            "holdout": len(self.suite.of("holdout")),
            "traces": len(self.transcripts.traces),
            "gate": gate,
            "cautions": (*cautions, *cost.cautions),
        }
        return cost.model_copy(update=update)


def attempt_caution(attempt: int) -> str:
    return phrase(
        "This is attempt {n} on these held-out cases. The attempts share one 5% risk, so it must show more.",
        n=attempt,
    )


def _content(tree: Tree) -> str:
    """By content, not modes, so that every clone of a team's repository names a version alike."""
    return digest([(path, digest(entry.data.hex())) for path, entry in sorted(tree.entries.items())])[:16]


def make_plan(
    parts: Parts,
    cases: Sequence[Case] | None = None,
    traces: Sequence[Path] = (),
    budget: int | None = None,
    seed: int = 0,
    goal: Goal = "better",
) -> Plan:
    subject = parts.subject
    baseline = subject.live.sync()
    suite = load_suite(subject, cases, optional=True)
    transcripts = gather_transcripts(subject, suite, traces) if goal == "better" else Transcripts()
    if not transcripts.traces:
        if not suite.cases:
            raise no_cases(subject, suite)
        parts.required_runner()
        if not suite.of("train"):
            cause = phrase("every case is held out, so there is nothing to learn from.")
            raise InputError(cause, hint=phrase("Add train cases."))
    settings = Settings(budget=budget_for(parts, len(suite.cases), budget), seed=seed)
    return Plan(parts, suite, baseline, subject.live.tree(baseline), settings, goal, transcripts)
