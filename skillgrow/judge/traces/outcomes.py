"""Runs that failed with no error to show for it, held against runs of the same task that passed."""

from collections.abc import Sequence

from skillgrow.judge.traces.calls import command_of, describe, only_looks, program_of, tokens_of, went_wrong
from skillgrow.judge.traces.findings import Finding, Run
from skillgrow.records import Fault, Step

_BOOKKEEPING = {"think", "todowrite", "update_plan", "toolsearch", "skill"}
_MOST_CHECKS = 3


def failed_outcome(run: Run, passing: Sequence[Run]) -> Finding:
    """`passing` holds the runs of the same task that passed."""
    ours = not run.skills_used or any(map(run.is_ours, run.skills_used))
    fault: Fault = "skill" if ours else "environment"
    return (_contrast(run, passing, fault) if passing else None) or _verdict(run, fault)


def _verdict(run: Run, fault: Fault) -> Finding:
    trace = run.trace
    said = "; ".join(trace.feedback[:_MOST_CHECKS])
    if said:
        cause, summary = "failed_check", f"The run was marked as failed: {said}"
    elif trace.reward is not None:
        cause, summary = "low_reward", "The verifier gave a reward below 1, and no reason."
    else:
        cause, summary = "labelled_failed", "The run was marked as failed, with no reason."
    advice = (
        "Read the last answer against the task. To find the decisive step, import a run of the same task "
        "that passed, or configure a judging model."
    )
    return Finding("outcome", cause, summary, advice, (run.last_word,), fault, key=said, about=said)


def _contrast(run: Run, passing: Sequence[Run], fault: Fault) -> Finding | None:
    """The plainest difference: a call that is missing, one too many, or one with other arguments."""
    failing, others = _acts(run), [_acts(other) for other in passing]
    model = passing[0]

    def differs(cause: str, program: str, index: int, how: str, advice: str) -> Finding:
        summary = f"Unlike {model.name}, which passed the same task, the run {how}"
        return Finding("outcome", cause, summary, advice, (index,), fault, key=program, terms=(program,))

    for program, (index, *_) in others[0].items():
        if program not in failing and all(program in other for other in others):
            how = f"never called `{program}`: {describe(model.trace.steps[index])}"
            advice = f"Say in SKILL.md when `{program}` is needed."
            return differs("skipped_call", program, _parting(run, model), how, advice)
    for program, (index, *_) in failing.items():
        if not any(program in other for other in others):
            advice = f"Say in SKILL.md when `{program}` must not be used."
            return differs("extra_call", program, index, f"called `{program}`.", advice)
    for program, indexes in reversed(failing.items()):
        accepted = [
            set(tokens_of(other.trace.steps[index]))
            for other, acts in zip(passing, others, strict=True)
            for index in acts.get(program, ())
        ]
        for index in indexes:
            if (given := set(tokens_of(run.trace.steps[index]))) not in accepted:
                nearest = min(accepted, key=lambda tokens: len(tokens ^ given))
                how = f"gave `{program}` {_listed(given - nearest)} and not {_listed(nearest - given)}."
                advice = f"Say in SKILL.md how to choose the arguments of `{program}`."
                return differs("other_arguments", program, index, how, advice)
    return None


def _acts(run: Run) -> dict[str, list[int]]:
    """The calls that worked and did something, by program, in the order of first use."""
    acts: dict[str, list[int]] = {}
    for index in run.calls:
        if _is_act(step := run.trace.steps[index]):
            acts.setdefault(program_of(step), []).append(index)
    return acts


def _is_act(step: Step) -> bool:
    if went_wrong(step) or (step.tool or "").lower() in _BOOKKEEPING:
        return False
    return not (command_of(step) and only_looks(step))


def _parting(run: Run, passed: Run) -> int:
    """The first call at which a run leaves the other's path."""
    for ours, theirs in zip(run.calls, passed.calls, strict=False):
        if program_of(run.trace.steps[ours]) != program_of(passed.trace.steps[theirs]):
            return ours
    return run.last_word


def _listed(tokens: set[str]) -> str:
    return f"`{' '.join(sorted(tokens))[:160]}`" if tokens else "nothing more"
