"""All of a case's checks: the output contract, the scenario's scorer, and the case's own expectations."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

from skillgrow.errors import HarnessError, SkillGrowError
from skillgrow.files.hashing import digest, source_digest
from skillgrow.measure import checks
from skillgrow.measure.expectations import SHOWN, Checker
from skillgrow.protocols import Sandbox, Scorer
from skillgrow.records import Case, CaseResult, Check, Evidence, Expectation, Output
from skillgrow.wording import joined, phrase

_NAMED = 20

_log = logging.getLogger(__name__)


class Rubric(Protocol):
    @property
    def fingerprint(self) -> str: ...

    def __call__(self, case: Case, output: Output, rubrics: Mapping[str, Expectation]) -> dict[str, Check]:
        """Grades all of a case's rubrics, given and returned by the ids of their checks."""


@dataclass(frozen=True)
class Grader:
    root: Path
    sandbox: Sandbox
    scorer: Scorer | None = None
    """Where there is one, it has the say on `Case.expected`."""
    rubric: Rubric | None = None
    ruled: Callable[[Iterable[Check]], tuple[Check, ...]] = tuple
    """Applies people's rulings. Checks are stored as graded, and go through this whenever they are read."""
    suite_sandbox: Sandbox | None = None
    """Where `shell` and `code` checks run, if that is not `sandbox`."""

    @property
    def _checker(self) -> Checker:
        return Checker(self.root, self.sandbox, self.suite_sandbox or self.sandbox)

    @cached_property
    def _scorer_fingerprint(self) -> str | None:
        """It may hash files of source, so it is asked for once and not for each case."""
        return self.scorer.fingerprint if self.scorer else None

    def warn_of_unchecked(self, cases: Sequence[Case]) -> None:
        """A case with no check passes whenever the skill does not crash, which is seldom what was meant."""
        names = [case.id for case in cases if not (case.check_count or self.scorer)]
        if names:
            _log.warning(
                phrase(
                    'There is nothing to check in {n:case}, so any output passes: {names}. Add "expected" or '
                    '"checks". The check "exit_code: 0" asks only that the skill runs.',
                    n=len(names),
                    names=joined([*names[:_NAMED], "…" if len(names) > _NAMED else ""], ", "),
                )
            )

    def fingerprint(self, case: Case) -> str:
        """Changes with the case's expectations, and with any code that grades them."""
        tools: list[str | None] = [self._scorer_fingerprint]
        for expectation in case.checks:
            if expectation.type == "rubric" and self.rubric:
                tools.append(self.rubric.fingerprint)
            else:
                tools.append(self._checker.fingerprint(expectation))
        graded = case.model_dump_json(exclude={"files", "companions", "split"})
        return digest(graded, tools, source_digest(Path(__file__).parent))

    def refused(self, case: Case, error: str) -> CaseResult:
        """The runner could not read the input. That is an error, unless it is what the case expects."""
        if case.expect_error is None:
            return CaseResult(case=case, error=error)
        check = _refusal_check(case, error, case.expect_error.casefold() in error.casefold())
        return CaseResult(case=case, checks=(check,))

    def __call__(self, case: Case, output: Output) -> tuple[Check, ...]:
        try:
            return tuple(self._checks(case, output)) or (Check(id="ran", score=1, layer="contract"),)
        except SkillGrowError as error:
            raise type(error)(f'checking case "{case.id}": {error}') from error
        except Exception as error:
            raise HarnessError(
                f'checking case "{case.id}" raised {type(error).__name__}: {error}',
                hint="A broken check says nothing about the skill, so nothing was scored. Mend the check.",
            ) from error

    def _checks(self, case: Case, output: Output) -> Iterator[Check]:
        if failure := output.failure or self._crash(case, output):
            evidence = (Evidence(source=case.id, quote=output.log[-SHOWN:] or failure),)
            yield Check(
                id="ran", score=0, layer="contract", problem="missing", message=failure, evidence=evidence
            )
            return
        if case.expect_error is not None:
            yield _refusal_check(case, "no error", False)
            return
        if case.should_trigger is not None:
            yield _trigger_check(case, output)
        if self.scorer:
            yield from self.scorer(case, output)
        elif case.expected is not None:
            expected = Expectation(type="equals", value=checks.as_spelled(case.expected, case.spellings))
            yield self._checker.check(case, output, expected, "expected")
        named = _named(case)
        graded = self._rubric_checks(case, output, named)
        for name, expectation in named.items():
            yield graded.get(name) or self._checker.check(case, output, expectation, name)

    def _rubric_checks(
        self, case: Case, output: Output, named: Mapping[str, Expectation]
    ) -> dict[str, Check]:
        rubrics = {name: expectation for name, expectation in named.items() if expectation.type == "rubric"}
        if not rubrics:
            return {}
        assert self.rubric, "a run with rubrics and no model is refused before it starts"
        return self.rubric(case, output, rubrics)

    def _crash(self, case: Case, output: Output) -> str | None:
        if output.exit_code and all(expectation.type != "exit_code" for expectation in case.checks):
            return phrase("it exited with code {code}", code=str(output.exit_code))
        return None


def _named(case: Case) -> dict[str, Expectation]:
    """The case's expectations by the ids of their checks. A name that is taken gets a number."""
    named: dict[str, Expectation] = {}
    for expectation in case.checks:
        name = stem = expectation.id or expectation.type
        number = 1
        while name in named:
            number += 1
            name = f"{stem}-{number}"
        named[name] = expectation
    return named


def _refusal_check(case: Case, actual: str, passed: bool) -> Check:
    message = (
        "" if passed else phrase('expected the input to be refused with "{text}"', text=case.expect_error)
    )
    return Check(
        id="refused",
        score=passed,
        layer="contract",
        expected=case.expect_error,
        actual=actual,
        message=message,
    )


def _trigger_check(case: Case, output: Output) -> Check:
    if output.triggered is None:
        raise HarnessError(
            "it sets should_trigger, but this runner cannot tell whether the skill was loaded.",
            hint='Use the runner type "agent" or an agent CLI, or remove should_trigger.',
        )
    passed = output.triggered == case.should_trigger
    message = (
        phrase("the skill loaded needlessly") if output.triggered else phrase("the skill was not loaded")
    )
    return Check(
        id="triggered",
        score=passed,
        layer="contract",
        problem=None if passed else "wrong" if output.triggered else "missing",
        expected=case.should_trigger,
        actual=output.triggered,
        message="" if passed else message,
        evidence=() if passed else (Evidence(source=case.id, quote=checks.as_text(case.input)[:SHOWN]),),
    )
