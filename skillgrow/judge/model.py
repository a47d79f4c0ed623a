"""A judge that asks a model, and keeps only the diagnoses whose evidence exists."""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from pathlib import Path

from pydantic import BaseModel, Field

from skillgrow.files.text import read_text
from skillgrow.judge.dossier import Dossier, build_dossier
from skillgrow.llm import ModelClient, clip, quoted, quoted_within
from skillgrow.records import Diagnosis, Failure, Fault

_log = logging.getLogger(__name__)

_BATCH = 8
_MOST_FAILURES = 40
_MOST_STRETCHES = 12


class _Finding(BaseModel):
    evidence: list[str]
    summary: str
    fault: Fault
    category: str
    cause: str
    skill_lines: list[int] = Field(default_factory=list)
    suggestion: str = ""


class _Findings(BaseModel):
    diagnoses: list[_Finding]


class _Suspect(BaseModel):
    reason: str
    step: int | None


class ModelJudge:
    """It explains failures and changes no score. With nothing to show for a cause, it abstains."""

    def __init__(self, client: ModelClient) -> None:
        self._client = client

    def __call__(self, skill: Path, failures: Sequence[Failure]) -> Sequence[Diagnosis]:
        lines = read_text(skill / "SKILL.md").splitlines()
        dossiers = _dossiers(failures)
        found: dict[tuple[str, str, Fault], Diagnosis] = {}
        for start in range(0, len(dossiers), _BATCH):
            batch = dossiers[start : start + _BATCH]
            for finding in self._ask(lines, batch, found.values()):
                if new := _verified(finding, batch, len(lines)):
                    key = (new.category, new.cause, new.fault)
                    found[key] = _merged(found[key], new) if key in found else new
        return sorted(found.values(), key=lambda diagnosis: -len(diagnosis.cases))

    def _ask(
        self, lines: Sequence[str], batch: Sequence[Dossier], earlier: Iterable[Diagnosis]
    ) -> list[_Finding]:
        numbered = "\n".join(f"{number}| {line}" for number, line in enumerate(lines, 1))
        names = "\n".join(f"{d.category} / {d.cause}: {d.summary}" for d in earlier)
        share = self._client.room // 2 // len(batch)
        suspects = [self._suspects(dossier) if dossier.length > share else [] for dossier in batch]

        def request(size: int) -> str:
            sections = [quoted("SKILL.md", clip(numbered, size // 3))]
            each = (size - len(sections[0])) * 4 // 5 // len(batch)
            sections += [dossier.render(each, steps) for dossier, steps in zip(batch, suspects, strict=True)]
            if names:
                sections.append(quoted("Causes found in other runs; reuse their names", clip(names, each)))
            return "\n\n".join(sections)

        findings = self._client.structured(self._client.prompt("judge"), request, _Findings)
        return findings.diagnoses if findings else []

    def _suspects(self, dossier: Dossier) -> list[int]:
        """Read a long run stretch by stretch, and return the step that each one points to."""
        count = min(math.ceil(dossier.length / (self._client.room * 0.7)), _MOST_STRETCHES)
        numbers = range(len(dossier.steps))
        width = math.ceil(len(numbers) / count)
        picks = (self._suspect(dossier, numbers[start : start + width]) for start in numbers[::width])
        return [step for step in picks if step is not None]

    def _suspect(self, dossier: Dossier, stretch: range) -> int | None:
        def request(size: int) -> str:
            outline = quoted_within(dossier.parts | {"Last step": dossier.steps[-1]}, size // 6)
            heading = f"Steps {stretch[0]} to {stretch[-1]} of {len(dossier.steps)}, counted from 0."
            return f"{outline}\n\n{heading}\n{dossier.render_steps(stretch, size * 3 // 4)}"

        suspect = self._client.structured(self._client.prompt("locate"), request, _Suspect)
        return suspect.step if suspect and suspect.step in stretch else None


def _dossiers(failures: Sequence[Failure]) -> list[Dossier]:
    """Up to a fixed number, taking from each kind of failure in turn so that a rare kind is seen."""
    passing = {_task(f): f.trace for f in failures if _task(f) and f.trace and f.trace.outcome == "passed"}
    kinds: dict[object, list[Failure]] = defaultdict(list)
    for failure in failures:
        if failure.result and failure.result.status == "failed":
            kinds[frozenset(check.id for check in failure.result.checks if not check.passed)].append(failure)
        elif not failure.result and failure.trace and failure.trace.outcome != "passed":
            kinds[failure.trace.outcome].append(failure)
    ordered = [failure for failure in chain(*zip_longest(*kinds.values())) if failure]
    if len(ordered) > _MOST_FAILURES:
        _log.warning("The judging model reads %d of the %d failures.", _MOST_FAILURES, len(ordered))
    return [
        build_dossier(f"F{number}", failure, passing.get(_task(failure)))
        for number, failure in enumerate(ordered[:_MOST_FAILURES], 1)
    ]


def _task(failure: Failure) -> str:
    return (failure.trace.task_id or failure.trace.task) if failure.trace else ""


def _verified(finding: _Finding, batch: Sequence[Dossier], line_count: int) -> Diagnosis | None:
    """The diagnosis, resting only on ids that exist. It explains just the runs that they belong to."""
    owners = {name: dossier for dossier in batch for name in dossier.evidence}
    cited = [name for name in dict.fromkeys(name.strip("[] ") for name in finding.evidence) if name in owners]
    if not cited:
        _log.warning("A diagnosis was dropped, because it cites no evidence that exists.")
        return None
    return Diagnosis(
        category=_identifier(finding.category),
        cause=_identifier(finding.cause),
        summary=finding.summary.strip(),
        fault=finding.fault,
        cases=tuple(dict.fromkeys(owners[name].source for name in cited)),
        evidence=tuple(place for name in cited for place in owners[name].evidence[name]),
        skill_lines=tuple(sorted({line for line in finding.skill_lines if 1 <= line <= line_count})),
        suggestion=finding.suggestion.strip(),
    )


def _identifier(words: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", words.lower())[:6]) or "other"


def _merged(first: Diagnosis, second: Diagnosis) -> Diagnosis:
    return first.model_copy(
        update={
            field: tuple(dict.fromkeys(getattr(first, field) + getattr(second, field)))
            for field in ("cases", "evidence", "skill_lines")
        }
    )
