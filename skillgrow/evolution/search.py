"""Running the baseline, and choosing the search that suits the runner and the budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from skillgrow.errors import InputError
from skillgrow.evolution import proof
from skillgrow.evolution.advisor import Advisor
from skillgrow.evolution.candidate import Candidate, Found
from skillgrow.evolution.gate import MIN_GROUPS, attempt_risk
from skillgrow.evolution.plan import Plan
from skillgrow.evolution.search_broad import BroadSearch
from skillgrow.evolution.search_exact import ExactSearch
from skillgrow.evolution.search_shorter import ShorterSearch
from skillgrow.evolution.search_targeted import TargetedSearch
from skillgrow.files.hashing import digest
from skillgrow.measure.arm import Job, Observation
from skillgrow.measure.pairs import agree
from skillgrow.measure.session import Session
from skillgrow.records import Case
from skillgrow.wording import joined, phrase

NOT_DETERMINISTIC = phrase(
    "The runner is declared deterministic, but a repeat gave another result, so it is treated as noisy."
)

_SPOT_CHECK = 8
_MOST_TRAIN = 300
_BROAD = 160
"""The executions that a search for small, broad effects needs to be of any use."""
_TARGETED_LEAST, _TARGETED_A_CASE = 240, 8
"""A targeted search that needs more executions than this is chasing luck, so the broad one takes over."""
_STUBBORN = 0.72
"""Where a smaller share of failures fails again, they are luck more than missing rules."""


@dataclass
class Search:
    plan: Plan
    session: Session
    advisor: Advisor
    attempt: int
    caution: Callable[[str], None]

    def __post_init__(self) -> None:
        suite, self._budget = self.plan.suite, self.plan.executions
        train, holdout = len(suite.of("train")), len(suite.of("holdout"))
        left = self._budget - train - self._spot_checks
        self.exact = self.plan.deterministic and left - proof.exact_reserve(train, holdout, left) > train
        """Whether one result settles each question. It takes a budget that can run every case."""

    def baseline(self, cases: Sequence[Case]) -> list[Observation]:
        with self.session.stage("baseline", len(cases)):
            results = self._exact_baseline(cases) if self.exact else self._noisy_baseline(cases)
        if results and all(result.error for result in results):
            errors = [result.error or "" for result in results[:10]]
            raise InputError(joined([phrase("no train case could be read:"), *errors], "\n"))
        return [result for result in results if result.error is None]

    def run(self, results: list[Observation]) -> Found:
        expected = self.session.left() - self._reserve
        with self.session.stage("search", min(expected, 12 * len(results)) if self.exact else expected):
            if self.plan.goal == "shorter":
                return ShorterSearch(self.session, self.advisor, results, self._reserve, not self.exact).run()
            if self.exact:
                start, known = Candidate.baseline(self.advisor.guard), {r.case.id: r for r in results}
                wrong_cap = self.plan.subject.config.wrong_cap
                return ExactSearch(self.session, self.advisor, start, known, self._reserve, wrong_cap).run()
            return self._noisy(results)

    def _exact_baseline(self, cases: Sequence[Case]) -> list[Observation]:
        session, tree = self.session, self.plan.tree
        results = session.map(tree, cases, session.slim)
        suspects = sorted((r for r in results if not r.error), key=lambda result: result.status == "passed")
        suspects, arm = suspects[: self._spot_checks], session.arm(tree)
        jobs = [Job(arm, result.case, session.own_series("spot check")) for result in suspects]
        repeats = [repeat for repeat in session.harness.map(jobs, session.slim) if repeat]
        if all(map(agree, suspects, repeats)):
            return results
        self.exact = False
        self.caution(NOT_DETERMINISTIC)
        return results + repeats

    def _noisy_baseline(self, cases: Sequence[Case]) -> list[Observation]:
        """A sample that leaves room to try patches. While nothing fails it goes on, and then repeats."""
        room = self.session.left() - self._reserve
        ordered = sorted(cases, key=lambda case: (not case.critical, digest(case.id)))
        size = max(1, min(len(ordered), int(0.35 * room), _MOST_TRAIN))
        repeats = max(0, min(room // (10 * size + 1), 2))
        results = self._sample(ordered[:size] * (1 + repeats))
        started, position = self.session.executions, len(results)
        while not any(result.status == "failed" for result in results) and self.plan.goal == "better":
            spent = self.session.executions - started
            if (
                spent >= max(len(ordered), min(2 * size, 8))
                or self.session.left() - self._reserve < 0.3 * room
            ):
                break
            more = self._sample([ordered[(position + n) % len(ordered)] for n in range(min(size, 4))])
            if all(result.error for result in more):
                break
            results, position = results + more, position + len(more)
        return results

    def _sample(self, cases: Sequence[Case]) -> list[Observation]:
        return [result for result in self.session.sample([(self.plan.tree, c) for c in cases]) if result]

    def _noisy(self, results: list[Observation]) -> Found:
        reserve = partial(proof.broad_reserve, self._budget, self._gate_size, self._watched)
        broad_needs = max(reserve(0, 0.2) - self._reserve, 0) + _BROAD
        found = Found(None, "", results=results)
        ample = self.session.left() - self._reserve >= broad_needs
        measured = any(c.measurement is not None and not c.passed for r in results for c in r.checks)
        if not measured and (not ample or _share_failing_again(results) >= _STUBBORN):
            enough = max(_TARGETED_LEAST, _TARGETED_A_CASE * len({result.case.id for result in results}))
            beyond = self.session.left() - self._reserve - enough
            kept_back = self._reserve + (beyond if beyond >= broad_needs else 0)
            found = TargetedSearch(self.session, self.advisor, results, kept_back, broad_needs).run()
        still_failing = any(result.status == "failed" for result in found.results)
        if still_failing and (measured or self.session.left() - self._reserve >= broad_needs):
            start = found.finalist or Candidate.baseline(self.advisor.guard)
            broader = BroadSearch(self.session, self.advisor, start, found.results, reserve).run()
            return replace(found, finalist=broader.finalist, stopped=broader.stopped, results=broader.results)
        return found

    @property
    def _reserve(self) -> int:
        """What is kept for the gate."""
        suite = self.plan.suite
        if self.exact:
            train = len(suite.of("train"))
            return proof.exact_reserve(
                train, len(suite.of("holdout")), self._budget - train - self._spot_checks
            )
        return proof.targeted_reserve(
            self._budget, self._gate_size, self._watched, attempt_risk(self.attempt)
        )

    @property
    def _gate_size(self) -> int:
        suite = self.plan.suite
        cases = len(suite.unseen) if suite.unseen_groups >= MIN_GROUPS else len(suite.cases)
        return proof.gate_size(cases, self._budget)

    @property
    def _watched(self) -> int:
        return sum(case.critical for case in self.plan.suite.of("train"))

    @property
    def _spot_checks(self) -> int:
        return min(_SPOT_CHECK, self._budget // 20)


def _share_failing_again(results: Sequence[Observation]) -> float:
    """The chance that another run of a case that failed fails too. It is 1 where too few ran again."""
    outcomes: dict[str, list[bool]] = {}
    for result in results:
        outcomes.setdefault(result.case.id, []).append(result.status == "failed")
    other_runs = sum(sum(failed) * (len(failed) - 1) for failed in outcomes.values())
    other_failures = sum(sum(failed) * (sum(failed) - 1) for failed in outcomes.values())
    return other_failures / other_runs if other_runs >= 10 else 1
