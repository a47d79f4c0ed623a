"""Runs that failed with no error to show for it, held against runs of the same task that passed."""

from collections.abc import Sequence

from skillgrow.judge.traces.calls import (
    command_of,
    describe,
    is_own_tool,
    only_looks,
    program_of,
    tokens_of,
    went_wrong,
)
from skillgrow.judge.traces.lines import naming, nearest
from skillgrow.judge.traces.sightings import Sighting, TracedRun
from skillgrow.records import Step
from skillgrow.wording import phrase

_MOST_CHECKS = 3


def failed_outcome(run: TracedRun, passing: Sequence[TracedRun]) -> Sighting | None:
    """`passing` holds the runs of the same task that passed. That a run failed is, alone, no diagnosis."""
    if run.skills_used and not any(map(run.is_ours, run.skills_used)):
        return None
    return (_contrast(run, passing) if passing else None) or _feedback(run)


def _feedback(run: TracedRun) -> Sighting | None:
    if not (said := "; ".join(run.trace.feedback[:_MOST_CHECKS])):
        return None
    if lines := nearest(run.skill, said):
        advice = phrase(
            "Line {line} speaks of this, and it was not enough. Say there exactly what the result must be, "
            "and have the agent check it before it answers.",
            line=lines[0],
        )
    else:
        advice = phrase("If this holds for other tasks too, add it to SKILL.md as a plain rule.")
    summary = phrase("The run was marked as failed: {why}", why=said)
    return Sighting("outcome", "failed_check", summary, advice, (run.last_word,), "skill", said, lines)


def _contrast(run: TracedRun, passing: Sequence[TracedRun]) -> Sighting | None:
    """The plainest difference: a call that is missing, one too many, or one with other arguments."""
    failing, others = _acts(run), [_acts(other) for other in passing]
    model = passing[0]

    def differs(cause: str, program: str, index: int, how: str, advice: str) -> Sighting:
        summary = phrase(
            "Unlike {other}, which passed the same task, the run {how}", other=model.name, how=how
        )
        return Sighting(
            "outcome", cause, summary, advice, (index,), "skill", program, naming(run.skill, program)
        )

    for program, (index, *_) in others[0].items():
        if program not in failing and all(program in other for other in others):
            how = phrase(
                "never called `{program}`: {call}", program=program, call=describe(model.steps[index])
            )
            advice = phrase("Say in SKILL.md when `{program}` is needed.", program=program)
            return differs("skipped_call", program, _parting(run, model), how, advice)
    for program, (index, *_) in failing.items():
        if not any(program in other for other in others):
            advice = phrase("Say in SKILL.md when `{program}` must not be used.", program=program)
            return differs(
                "extra_call", program, index, phrase("called `{program}`.", program=program), advice
            )
    for program, indexes in reversed(failing.items()):
        accepted = [
            set(tokens_of(other.steps[index]))
            for other, acts in zip(passing, others, strict=True)
            for index in acts.get(program, ())
        ]
        for index in indexes:
            if (given := set(tokens_of(run.steps[index]))) not in accepted:
                closest = min(accepted, key=lambda tokens: len(tokens ^ given))
                ours, theirs = _listed(given - closest), _listed(closest - given)
                how = phrase(
                    "gave `{program}` {ours} and not {theirs}.", program=program, ours=ours, theirs=theirs
                )
                advice = phrase(
                    "Say in SKILL.md how to choose the arguments of `{program}`.", program=program
                )
                return differs("other_arguments", program, index, how, advice)
    return None


def _acts(run: TracedRun) -> dict[str, list[int]]:
    """The calls that worked and did something, by program, in the order of first use."""
    acts: dict[str, list[int]] = {}
    for index in run.calls:
        if _is_act(step := run.steps[index]):
            acts.setdefault(program_of(step), []).append(index)
    return acts


def _is_act(step: Step) -> bool:
    if went_wrong(step) or is_own_tool(step) or step.tool == "think":
        return False
    return not (command_of(step) and only_looks(step))


def _parting(run: TracedRun, passed: TracedRun) -> int:
    """The first call at which a run leaves the other's path."""
    for ours, theirs in zip(run.calls, passed.calls, strict=False):
        if program_of(run.steps[ours]) != program_of(passed.steps[theirs]):
            return ours
    return run.last_word


def _listed(tokens: set[str]) -> str:
    return f"`{' '.join(sorted(tokens))[:160]}`" if tokens else phrase("nothing more")
