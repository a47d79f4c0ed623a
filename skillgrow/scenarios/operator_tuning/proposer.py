"""Proposes other settings and written lessons, with no model. Only a run can tell which of them help."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from skillgrow.kit import Append, Context, Diagnosis, Patch, Set, phrase, read_text
from skillgrow.scenarios.operator_tuning.strategy import (
    SCHEMA,
    STRATEGY,
    Setting,
    alternatives,
    read_strategy,
)

_log = logging.getLogger(__name__)


@dataclass
class KernelProposer:
    live: Path | None
    """The skill that the search began with. Going back to one of its settings would waste runs."""
    _warned: set[str] = field(default_factory=set)

    def __call__(self, skill: Path, diagnoses: Sequence[Diagnosis], context: Context) -> Sequence[Patch]:
        # Only an agent reads SKILL.md, and only an agent leaves files.
        by_agent = any(result.output.files for result in context.results)
        return [*(_lessons(skill, diagnoses) if by_agent else ()), *self._settings(skill, diagnoses, context)]

    def _settings(self, skill: Path, diagnoses: Sequence[Diagnosis], context: Context) -> Iterator[Patch]:
        """Changes of one setting each."""
        answered = tuple(diagnosis.id for diagnosis in diagnoses if diagnosis.category != "execution")
        if not answered:
            return
        first = read_strategy(self.live or skill)
        found = alternatives(skill, _tried(first, context))
        for name in sorted({*first, *found} - self._warned):
            if not found.get(name):
                self._warned.add(name)
                _log.warning(
                    "The setting %s is not searched. Give it an enum or a range in %s.", name, SCHEMA
                )
        for name, values in found.items():
            for value in (value for value in values if value != first.get(name)):
                reason = phrase("Build with {name} = {value}", name=name, value=json.dumps(value))
                edit = Set(path=STRATEGY, pointer=_pointer(name), value=value)
                yield Patch(reason=reason, edits=(edit,), diagnoses=answered)


def _pointer(name: str) -> str:
    return "/" + name.replace("~", "~0").replace("/", "~1")


def _tried(first: Mapping[str, Setting], context: Context) -> dict[str, list[Setting]]:
    names = {_pointer(name): name for name in first}
    tried = defaultdict(list, {name: [value] for name, value in first.items()})
    for edit in (edit for rejection in context.rejected for edit in rejection.patch.edits):
        if isinstance(edit, Set) and edit.pointer in names and isinstance(edit.value, Setting):
            tried[names[edit.pointer]].append(edit.value)
    return tried


def _lessons(skill: Path, diagnoses: Sequence[Diagnosis]) -> Iterator[Patch]:
    text = read_text(skill / "SKILL.md")
    for suggestion, diagnosis in {diagnosis.suggestion: diagnosis for diagnosis in diagnoses}.items():
        if suggestion not in text:
            edit = Append(path="SKILL.md", text=f"- {suggestion}")
            yield Patch(reason=diagnosis.summary, edits=(edit,), diagnoses=(diagnosis.id,))
