"""Proposes other settings and written lessons, with no model. Only a run can tell which of them help."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from skillgrow.files.text import read_text
from skillgrow.protocols import Context
from skillgrow.records import Append, Diagnosis, Patch, Set
from skillgrow.scenarios.operator_tuning.strategy import STRATEGY, Setting, alternatives, read_strategy


@dataclass(frozen=True)
class KernelProposer:
    live: Path | None
    """The skill that the search began with. Going back to one of its settings would waste runs."""

    def __call__(self, skill: Path, diagnoses: Sequence[Diagnosis], context: Context) -> Sequence[Patch]:
        # Only an agent reads SKILL.md, and only an agent leaves files.
        by_agent = any(result.output.files for result in context.results)
        settings = _settings(skill, diagnoses, read_strategy(self.live or skill))
        return [*(_lessons(skill, diagnoses) if by_agent else ()), *settings]


def _lessons(skill: Path, diagnoses: Sequence[Diagnosis]) -> Iterator[Patch]:
    text = read_text(skill / "SKILL.md")
    for suggestion, diagnosis in {diagnosis.suggestion: diagnosis for diagnosis in diagnoses}.items():
        if suggestion not in text:
            edit = Append(path="SKILL.md", text=f"- {suggestion}")
            yield Patch(reason=diagnosis.summary, edits=(edit,), diagnoses=(diagnosis.id,))


def _settings(skill: Path, diagnoses: Sequence[Diagnosis], first: Mapping[str, Setting]) -> Iterator[Patch]:
    """Every change of one setting."""
    answered = tuple(diagnosis.id for diagnosis in diagnoses if diagnosis.category != "execution")
    for name, values in alternatives(skill).items() if answered else ():
        for value in (value for value in values if value != first.get(name)):
            edit = Set(path=STRATEGY, pointer=f"/{name}", value=value)
            yield Patch(reason=f"Build with {name} = {json.dumps(value)}", edits=(edit,), diagnoses=answered)
