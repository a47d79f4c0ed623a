"""Applying one stage's gates to what the run holds."""

from collections.abc import Mapping
from typing import Any

from skillgrow.files.patterns import search_pattern
from skillgrow.wording import phrase
from skillgrow.workflow.citations import cited_sources
from skillgrow.workflow.readings import MISSING_EVIDENCE, Gap, StageReading, select
from skillgrow.workflow.spec import Gate, Stage, Workflow


def gate_gaps(workflow: Workflow, stage: Stage, readings: Mapping[str, StageReading]) -> list[Gap]:
    own = readings[stage.id]
    scope: dict[str, Any] = {name: reading.documents for name, reading in readings.items()} | own.documents
    gaps = []
    for gate in stage.gates:
        if gate.separate_from:
            gaps += _shared_files(gate, own, readings[gate.separate_from])
        elif gate.value and all(
            _readable(path, stage, readings) for path in (gate.value, gate.within) if path
        ):
            for path, value in select(scope, gate.value):
                gaps += _value_gaps(workflow, gate, path, value, scope)
    return gaps


def _value_gaps(workflow: Workflow, gate: Gate, path: str, value: Any, scope: dict[str, Any]) -> list[Gap]:
    if value is None or (value in ("", [], {}) and value != gate.equals):
        if scope[path.partition(".")[0]].get("missing"):
            return []  # The file has said what it lacks, which is a gap already.
        cause = gate.cause if gate.cause and _bare(gate) else MISSING_EVIDENCE
        return [
            _gap(gate, phrase("{path} is not there", path=path)).model_copy(
                update={"cause": cause, "missing": True}
            )
        ]
    if problem := _problem(workflow, gate, value, scope):
        return [
            _gap(gate, phrase("{path} is {value}, {problem}", path=path, value=repr(value), problem=problem))
        ]
    return []


def _gap(gate: Gate, detail: str) -> Gap:
    return Gap(
        cause=gate.cause or "gate_failed",
        message=phrase('gate "{gate}" failed: {detail}', gate=gate.name, detail=detail),
    )


def _bare(gate: Gate) -> bool:
    """Whether presence is all that a gate asks. Otherwise its cause describes a wrong value only."""
    return gate.model_fields_set <= {"name", "cause", "value"}


def _readable(path: str, stage: Stage, readings: Mapping[str, StageReading]) -> bool:
    """A file that is absent is a gap already, in its own stage; no gate need repeat that."""
    root, part, *_ = [*path.split("."), ""]
    return part in readings[root].documents if root in readings else root in readings[stage.id].documents


def _shared_files(gate: Gate, own: StageReading, other: StageReading) -> list[Gap]:
    if own.documents.get("facts", {}).get("missing"):
        return []  # Two stages that both lack their evidence may well say so in the same words.
    theirs = {digest: name for name, digest in other.hashes.items()}
    return [
        _gap(gate, phrase("{file} is the same as {other}", file=name, other=theirs[digest]))
        for name, digest in own.hashes.items()
        if digest in theirs
    ]


def _problem(workflow: Workflow, gate: Gate, value: Any, scope: dict[str, Any]) -> str | None:
    numeric = isinstance(value, int | float) and not isinstance(value, bool)
    if gate.equals is not None and value != gate.equals:
        return f"not {gate.equals!r}"
    if gate.above is not None and not (numeric and value > workflow.limit(gate.above)):
        return f"not above {workflow.limit(gate.above):g}"
    if gate.below is not None and not (numeric and value < workflow.limit(gate.below)):
        return f"not below {workflow.limit(gate.below):g}"
    if gate.one_of is not None and value not in gate.one_of:
        return f"not one of {', '.join(map(str, gate.one_of))}"
    if gate.matches and not search_pattern(gate.matches, str(value)):
        return f"which does not match /{gate.matches}/"
    if gate.within and value not in [item for _, item in select(scope, gate.within)]:
        return f"which is not in {gate.within}"
    if gate.cites is not None:
        stages = {source.partition(".")[0] for source in cited_sources(value)}
        if not (stages & set(gate.cites) if gate.cites else stages):
            return f"which cites no figure{' of ' if gate.cites else ''}{' or '.join(gate.cites)}"
    return None
