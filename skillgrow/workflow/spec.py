"""`gates/workflow.yaml`: a skill's stages, what each depends on, and the gates that it must pass.

Four keys mean the same in every facts or judgement file: `verdict` (shown in the table), `evidence` (more
files), `missing` (what could not be had) and `sends_back`.
"""

from pathlib import Path
from typing import Self

from pydantic import Field, JsonValue, model_validator

from skillgrow.errors import InputError
from skillgrow.files.documents import read_document
from skillgrow.files.patterns import compile_pattern
from skillgrow.files.validation import suggest, validate
from skillgrow.records import Record

WORKFLOW_FILE = "gates/workflow.yaml"


class Gate(Record):
    """A condition on a stage. With `value` alone, that value must be there and not be empty."""

    name: str
    cause: str | None = None
    """What a failure is called in diagnoses and in a case's expected gaps."""
    value: str | None = None
    """A dotted path from `facts`, `judgement` or an earlier stage's id. `*` stands for every item."""
    equals: JsonValue = None
    above: float | str | None = None
    """A number, or the name of a parameter."""
    below: float | str | None = None
    one_of: tuple[JsonValue, ...] | None = None
    matches: str | None = None
    """A regular expression."""
    within: str | None = None
    """Another path, among whose values each of these must be."""
    cites: tuple[str, ...] | None = None
    """The text must cite a figure, from one of these stages if any are listed."""
    separate_from: str | None = None
    """An earlier stage, with which this one may share no file."""

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if (self.value is None) == (self.separate_from is None):
            raise ValueError('a gate needs either "value" or "separate_from"')
        if self.matches:
            try:
                compile_pattern(self.matches)
            except InputError as error:
                raise ValueError(str(error).splitlines()[0]) from error
        return self


class Stage(Record):
    """One step. Its paths are relative to the run's folder."""

    id: str = Field(pattern=r"^[A-Za-z][\w-]*$")
    title: str = ""
    needs: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    """Glob patterns, each of which must match a file that is not empty."""
    facts: str | None = None
    """A JSON or YAML file of measured figures. Only these can be cited by name."""
    judgement: str | None = None
    """A JSON or YAML file of conclusions. A stage that has one is blocked by any gap before it."""
    gates: tuple[Gate, ...] = ()


class Workflow(Record):
    parameters: dict[str, float] = Field(default_factory=dict)
    stages: tuple[Stage, ...] = Field(min_length=1)

    def ancestors(self, stage_id: str) -> list[str]:
        """Every stage that this one depends on, directly or not, in the workflow's order."""
        found = {stage_id}
        for stage in reversed(self.stages):
            if stage.id in found:
                found.update(stage.needs)
        return [stage.id for stage in self.stages if stage.id in found - {stage_id}]

    def limit(self, bound: float | str) -> float:
        return self.parameters[bound] if isinstance(bound, str) else bound


def load_workflow(skill: Path) -> Workflow | None:
    """The workflow that a skill declares, or None where it declares none."""
    path = skill / WORKFLOW_FILE
    if not path.is_file():
        return None
    workflow = validate(Workflow, read_document(path), path)
    earlier: list[str] = []
    for stage in workflow.stages:
        if problem := _problem(workflow, stage, earlier):
            raise InputError(problem[0], file=path, place=f"stage {stage.id}", hint=problem[1])
        earlier.append(stage.id)
    return workflow


def require_workflow(skill: Path) -> Workflow:
    if workflow := load_workflow(skill):
        return workflow
    raise InputError(f"it has no {WORKFLOW_FILE}.", file=skill, hint="Declare the skill's stages there.")


def _problem(workflow: Workflow, stage: Stage, earlier: list[str]) -> tuple[str, str] | None:
    """The first thing in a stage that could never be checked, with the next step."""
    if stage.id in [*earlier, "facts", "judgement"]:
        return "this id is reserved, or an earlier stage has it.", "Choose another."
    if not (stage.evidence or stage.facts or stage.judgement):
        return "it asks for no file, so it could never fail.", 'Give it "evidence", "facts" or "judgement".'
    for name in stage.needs:
        if name not in earlier:
            return f'it needs "{name}", which is not an earlier stage.', suggest(name, earlier)
    ancestors = workflow.ancestors(stage.id)
    roots = [*ancestors, *(part for part in ("facts", "judgement") if getattr(stage, part))]
    for gate in stage.gates:
        references = [
            *((path.split(".")[0], roots) for path in (gate.value, gate.within) if path),
            *((name, [*ancestors, stage.id]) for name in gate.cites or ()),
            *((name, ancestors) for name in [gate.separate_from] if name),
            *((b, list(workflow.parameters)) for b in (gate.above, gate.below) if isinstance(b, str)),
        ]
        for name, known in references:
            if name not in known:
                cause = f'the gate "{gate.name}" names "{name}", which is unknown to this stage.'
                return cause, suggest(name, known)
    return None
