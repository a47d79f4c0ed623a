"""Grading one of a case's expectations, other than a rubric."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from skillgrow import limits
from skillgrow.files.patterns import TooLongToSearch
from skillgrow.measure import checks, suite_code, user_checks
from skillgrow.protocols import Sandbox
from skillgrow.records import Case, Check, Evidence, Expectation, Output
from skillgrow.runners.user_code import Program, function_fingerprint, load_function
from skillgrow.wording import joined, phrase

SHOWN = 500
"""How many characters of an output a check quotes."""

_LAYERS: dict[str, Literal["contract", "structure"]] = {
    "exit_code": "contract",
    "file_exists": "contract",
    "json_schema": "structure",
}


class _Outcome(NamedTuple):
    """A score before `negate` is applied."""

    score: float
    message: str = ""
    actual: Any = None
    absent: bool = False
    undecided: bool = False
    """The check could not look at the output, so it fails whether or not it is negated."""


@dataclass(frozen=True)
class Checker:
    root: Path
    sandbox: Sandbox
    suite_sandbox: Sandbox

    def fingerprint(self, expectation: Expectation) -> str | None:
        """The hash of the code that the expectation names, if it names any."""
        if expectation.type == "python":
            return function_fingerprint(self._function(expectation))
        if expectation.type == "command":
            return self._program(expectation).fingerprint
        return suite_code.fingerprint(expectation) if expectation.type in suite_code.TYPES else None

    def check(self, case: Case, output: Output, expectation: Expectation, name: str) -> Check:
        found = self._best(case, output, expectation)
        negated = expectation.negate and not found.undecided
        score, message = 1 - found.score if negated else found.score, found.message
        if score < 1 and (negated or not message):
            message = _expected(expectation)
        text = checks.as_text(found.actual)
        shown = found.actual if len(text) <= SHOWN else f"{text[:SHOWN]}…"
        if text.count("[", 0, SHOWN) > limits.NESTING:  # Too deep to be stored as data.
            shown = text[:SHOWN]
        return Check(
            id=name,
            score=score,
            layer=_LAYERS.get(expectation.type, "truth"),
            problem=None if score >= 1 else "missing" if found.absent else "wrong",
            weight=expectation.weight,
            required=expectation.required,
            expected={"not": expectation.value} if expectation.negate else expectation.value,
            actual=shown,
            message=message if score < 1 else "",
            evidence=(Evidence(source=case.id, quote=checks.as_text(shown)),) if score < 1 else (),
        )

    def _best(self, case: Case, output: Output, expectation: Expectation) -> _Outcome:
        """Where `file` is a glob, one matching file that passes is enough."""
        if expectation.whole_folder:
            output = checks.with_inputs(case, output, expectation.file or str(expectation.value))
        if expectation.file is None or expectation.type == "file_exists":
            return self._outcome(case, output, expectation)
        each = (
            expectation.model_copy(update={"file": f})
            for f in checks.matching(expectation.file, output.files)
        )
        outcomes = [self._outcome(case, output, one) for one in each]
        if not outcomes:
            return self._outcome(case, output, expectation)._replace(undecided=expectation.whole_folder)
        return max(outcomes, key=lambda outcome: (outcome.score, outcome.undecided, not outcome.absent))

    def _outcome(self, case: Case, output: Output, expectation: Expectation) -> _Outcome:
        actual = None
        try:
            actual = checks.subject(expectation, output)
            score, message = self._score(case, output, expectation, actual)
            return _Outcome(score, message, None if expectation.type == "shell" else actual)
        except checks.Absent as absent:
            return _Outcome(0, absent.why, actual, absent=True)
        except suite_code.Unfinished as unfinished:
            return _Outcome(0, unfinished.why, actual, undecided=True)
        except TooLongToSearch:
            why = phrase(
                "the output has {n:character}, too many to search in time", n=len(checks.as_text(actual))
            )
            return _Outcome(0, why, actual, undecided=True)

    def _score(self, case: Case, output: Output, expectation: Expectation, actual: Any) -> tuple[float, str]:
        if expectation.type == "python":
            return user_checks.read_score(self._function(expectation)(case, output))
        if expectation.type == "command":
            return user_checks.run_command(self._program(expectation), self.sandbox, case, output)
        if expectation.type in suite_code.TYPES:
            return suite_code.run(expectation, self.suite_sandbox, case, output, checks.as_text(actual))
        return float(checks.SCORES[expectation.type](expectation, actual)), ""

    def _function(self, expectation: Expectation) -> Callable[..., Any]:
        return load_function(str(expectation.value), self.root)

    def _program(self, expectation: Expectation) -> Program:
        assert isinstance(expectation.value, list), "the Expectation has checked this"
        return Program.resolve([str(argument) for argument in expectation.value], self.root)


def _expected(expectation: Expectation) -> str:
    values = {"type": expectation.type, "value": json.dumps(expectation.value, ensure_ascii=False)[:SHOWN]}
    if expectation.negate:
        wanted = phrase("expected not {type} {value}", **values)
    else:
        wanted = phrase("expected {type} {value}", **values)
    return joined([expectation.file, wanted], ": ") if expectation.file else wanted
