"""A judge that asks a model, and keeps only the diagnoses whose evidence exists."""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import Annotated

from pydantic import Field, WithJsonSchema, create_model

from skillgrow.files.text import read_text
from skillgrow.judge.choices import diagnose_choices
from skillgrow.judge.dossier import Dossier, build_dossier
from skillgrow.judge.plain import PlainJudge
from skillgrow.llm import ModelClient, clip, quoted, quoted_within
from skillgrow.llm.forms import Form, at_most, in_language, one_of
from skillgrow.records import CaseResult, Diagnosis, Failure, Fault

_log = logging.getLogger(__name__)

_BATCH = 8
_MOST_FAILURES = 40
_MOST_STRETCHES = 12
_MOST_OFFERED_IDS = 60
_MOST_EXCUSED = 1 / 3
_CATEGORIES = ["missing_knowledge", "output_format", "procedure", "tool_use", "triggering", "other"]


class _Cause(Form):
    evidence: list[str]
    summary: str
    suggestion: str = ""
    fault: Fault = "skill"
    category: Annotated[str, WithJsonSchema({"type": "string", "enum": _CATEGORIES})] = "other"
    cause: str = ""
    skill_lines: list[int] = Field(default=[], json_schema_extra={"maxItems": 4})


class _Causes(Form):
    diagnoses: list[_Cause]


class _Suspect(Form):
    reason: str
    step: int | None


class ModelJudge:
    """It explains failures and changes no score. With nothing to show for a cause, it abstains."""

    def __init__(self, client: ModelClient, language: str | None = None) -> None:
        self._client = client
        self._prompt = in_language(client.prompt("judge"), language, "summary and suggestion")

    def __call__(self, skill: Path, failures: Sequence[Failure]) -> Sequence[Diagnosis]:
        text = read_text(skill / "SKILL.md")
        failed = {f.result.case.id: f.result for f in failures if f.result and f.result.status == "failed"}
        diagnoses = diagnose_choices(text, list(failed.values()))
        explained = {case for diagnosis in diagnoses for case in diagnosis.cases}
        rest = [f for f in failures if not (f.result and f.result.case.id in explained)]
        diagnoses += self._read(text.splitlines(), _dossiers(skill, rest))
        diagnoses += PlainJudge()(skill, [Failure(result=r) for r in _worth_a_patch(diagnoses, failed)])
        return sorted(diagnoses, key=lambda diagnosis: -len(diagnosis.cases))

    def _read(self, lines: Sequence[str], dossiers: Sequence[Dossier]) -> list[Diagnosis]:
        found: dict[tuple[str, str, Fault], Diagnosis] = {}
        for start in range(0, len(dossiers), _BATCH):
            batch = dossiers[start : start + _BATCH]
            for cause in self._ask(lines, batch, found.values()):
                if new := _verified(cause, batch, len(lines)):
                    key = (new.category, new.cause, new.fault)
                    found[key] = _merged(found[key], new) if key in found else new
        return list(found.values())

    def _ask(
        self, lines: Sequence[str], batch: Sequence[Dossier], earlier: Iterable[Diagnosis]
    ) -> list[_Cause]:
        numbered = "\n".join(f"{number}| {line}" for number, line in enumerate(lines, 1))
        names = "\n".join(f"{d.category} / {d.cause}: {d.summary}" for d in earlier)
        scripts = {title: text for dossier in batch for title, text in dossier.scripts.items()}
        share = self._client.room // 2 // len(batch)
        suspects = [self._suspects(dossier) if dossier.length > share else [] for dossier in batch]

        def request(size: int) -> str:
            sections = [quoted("SKILL.md", clip(numbered, size // 3))]
            if scripts:
                sections.append(quoted_within(scripts, size // 5))
            each = (size - sum(map(len, sections))) * 4 // 5 // len(batch)
            sections += [dossier.render(each, steps) for dossier, steps in zip(batch, suspects, strict=True)]
            if names:
                sections.append(quoted("Causes found in other runs; reuse their names", clip(names, each)))
            return "\n\n".join(sections)

        reply = self._client.structured(self._prompt, request, _form(batch))
        return reply.diagnoses if reply else []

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


def _form(batch: Sequence[Dossier]) -> type[_Causes]:
    """The reply's schema offers the ids that exist, unless there are too many to list."""
    ids = [name for dossier in batch for name in dossier.evidence]
    cited = at_most(2 * _BATCH, one_of(ids) if len(ids) <= _MOST_OFFERED_IDS else str)
    cause = create_model("Cause", __base__=_Cause, evidence=(cited, ...))
    return create_model("Causes", __base__=_Causes, diagnoses=(at_most(len(batch) + 1, cause), ...))


def _worth_a_patch(diagnoses: Sequence[Diagnosis], failed: Mapping[str, CaseResult]) -> list[CaseResult]:
    """The cases that the model excused the skill for, where it should not be believed.

    A weak model blames the expected answers or the agent for everything. It is believed about a few cases,
    and about a broken environment where something did break. For the rest, replay will decide.
    """
    blamed = {case for diagnosis in diagnoses if diagnosis.fault == "skill" for case in diagnosis.cases}
    excused = {
        case: failed[case]
        for diagnosis in diagnoses
        for case in diagnosis.cases
        if case in failed
        and case not in blamed
        and not (diagnosis.fault == "environment" and _broke(failed[case]))
    }
    return list(excused.values()) if len(excused) > _MOST_EXCUSED * len(failed) else []


def _broke(result: CaseResult) -> bool:
    output = result.output
    return bool(output.failure or output.exit_code or (output.trajectory and output.trajectory.failed_calls))


def _dossiers(skill: Path, failures: Sequence[Failure]) -> list[Dossier]:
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
        build_dossier(skill, f"F{number}", failure, passing.get(_task(failure)))
        for number, failure in enumerate(ordered[:_MOST_FAILURES], 1)
    ]


def _task(failure: Failure) -> str:
    return (failure.trace.task_id or failure.trace.task) if failure.trace else ""


def _verified(cause: _Cause, batch: Sequence[Dossier], line_count: int) -> Diagnosis | None:
    """The diagnosis, resting only on ids that exist. It explains just the runs that they belong to."""
    owners = {name: dossier for dossier in batch for name in dossier.evidence}
    cited = [name for name in dict.fromkeys(name.strip("[] ") for name in cause.evidence) if name in owners]
    if not cited:
        _log.warning("A diagnosis was dropped, because it cites no evidence that exists.")
        return None
    return Diagnosis(
        category=_identifier(cause.category),
        cause=_identifier(cause.cause),
        summary=cause.summary.strip(),
        fault=cause.fault,
        cases=tuple(dict.fromkeys(owners[name].source for name in cited)),
        evidence=tuple(place for name in cited for place in owners[name].evidence[name]),
        skill_lines=tuple(sorted({line for line in cause.skill_lines if 1 <= line <= line_count})),
        suggestion=cause.suggestion.strip(),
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
