"""What the diagnoses leave out, folded into a line each."""

from collections.abc import Sequence

from skillgrow.judge.traces.calls import is_own_tool, went_wrong
from skillgrow.records import Diagnosis, Step, Trajectory
from skillgrow.skill import Skill
from skillgrow.wording import joined, phrase

_NAMED = 3
_ON_THE_WAY = ("tool_error", "tool_use", "skill_files")
"""Categories of mishaps that do not, by themselves, say why a run was marked as failed."""


def remarks_on(
    skill: Skill, traces: Sequence[Trajectory], diagnoses: Sequence[Diagnosis], has_model: bool
) -> list[str]:
    causal = [diagnosis for diagnosis in diagnoses if has_model or diagnosis.category not in _ON_THE_WAY]
    failed = [trace for trace in _uncovered(traces, causal) if trace.outcome == "failed"]
    remarks = [_unexplained(failed, has_model)] if failed else []
    if quiet := [trace for trace in _uncovered(traces, diagnoses) if trace.outcome == "unknown"]:
        remarks.append(_nothing_found(quiet, has_model))
    errors = (step for trace in traces for step in _errors(trace) if not is_own_tool(step))
    if others := {step.skill for step in errors if step.skill} - {skill.name, skill.folder_name}:
        names = ", ".join(sorted(others))
        remarks.append(
            phrase("Calls also failed under {skills}, which you can diagnose in turn.", skills=names)
        )
    return remarks


def _uncovered(traces: Sequence[Trajectory], diagnoses: Sequence[Diagnosis]) -> list[Trajectory]:
    """A diagnosis of one format of a session covers its other formats."""
    names = {name for diagnosis in diagnoses for name in diagnosis.cases}
    formats = {trace.session: trace.format for trace in traces if trace.id in names and trace.session}
    return [t for t in traces if t.id not in names and formats.get(t.session, t.format) == t.format]


def _errors(trace: Trajectory) -> list[Step]:
    return [step for step in trace.steps if step.kind == "tool" and went_wrong(step)]


def _nothing_found(quiet: Sequence[Trajectory], has_model: bool) -> str:
    said = [phrase("No fault of the skill was found in {n:trace}.", n=len(quiet))]
    if slips := sum(len(_errors(trace)) for trace in quiet):
        said.append(phrase("{n:failed call} there held nothing new for it.", n=slips))
    if not has_model:
        said.append(phrase("Only a model could say more: add --model NAME --base-url URL."))
    return joined(said)


def _unexplained(failed: Sequence[Trajectory], has_model: bool) -> str:
    names = ", ".join(trace.id for trace in failed[:_NAMED]) + (", …" if len(failed) > _NAMED else "")
    gap = phrase("It remains open why {n:run} failed ({names}).", n=len(failed), names=names)
    if has_model:
        return joined([gap, phrase("A note in outcomes.csv, or a passing run of the same task, would help.")])
    return joined([gap, phrase("Only a model could say more: add --model NAME --base-url URL.")])
