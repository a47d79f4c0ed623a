"""What the agent's runtime reports: a provider's error, a run cut short, a skill that was never in play."""

import re
from collections.abc import Iterator

from skillgrow.judge.traces.calls import shorten
from skillgrow.judge.traces.findings import Finding, Run

_PROVIDER = {
    "quota_exceeded": r"quota|billing|credit balance|usage limit|hit your .{0,12}limit"
    r"|insufficient.{0,3}balance|余额不足|额度",
    "rate_limited": r"rate.?limit|too many requests|\b429\b",
    "authentication_failed": r"api.?key|unauthori[sz]ed|authenticat|/login|\b40[13]\b",
    "provider_unavailable": r"overloaded|api ?error|llm_error|\b5[02]\d\b|stream disconnected|connection"
    r"|reconnecting|timed out|exit_api",
}
_OUT_OF_ROOM = re.compile(
    r"max.?(?:turns|steps|budget)|(?:step|turn|recursion) limit|limits?exceeded|exit_(?:cost|context)"
    r"|context.(?:window|length)|prompt is too long",
    re.I,
)
_LOAD_FAILURE = re.compile(r"failed to load skill (?:[^\n]*?[/\\])?([^/\\\n]+)[/\\]SKILL\.md:? *(.*)", re.I)
_UNKNOWN_SKILL = re.compile(
    r"unknown skill:? \W?([\w.:-]*\w)|skill \W?([\w.:-]*\w)\W? (?:was )?not found", re.I
)


def ending(run: Run) -> Finding | None:
    """The error that ended a run. One that the agent went on after explains nothing."""
    steps = run.trace.steps
    acted = max((i for i, step in enumerate(steps) if step.kind in ("assistant", "tool")), default=-1)
    errors = [
        i for i in range(acted + 1, len(steps)) if steps[i].failed and not _LOAD_FAILURE.search(steps[i].text)
    ]
    if run.trace.outcome == "passed" or (acted >= 0 and not errors):
        return None
    if not errors:
        return None if steps[-1].failed else _silence(run)
    for index in errors:
        said = shorten(steps[index].text, 160)
        if _OUT_OF_ROOM.search(said):
            return Finding(
                "run_ended",
                "out_of_steps_or_context",
                f'The run hit a limit before it finished: "{said}"',
                "Find the work that used up the run, and give the skill a shorter way or a script for it.",
                (index,),
                run.fault_at(index),
            )
        for cause, pattern in _PROVIDER.items():
            if re.search(pattern, said, re.I):
                advice = (
                    "This says nothing about the skill. Put the account or service right and run it again."
                )
                summary = f'The model provider ended the run: "{said}"'
                return Finding("provider_error", cause, summary, advice, (index,), "environment")
    said = shorten(max((steps[index].text for index in errors), key=len), 160)
    summary = f'The agent\'s runtime stopped the run: "{said}"'
    return Finding(
        "run_ended", "aborted", summary, "Run it again.", tuple(errors), "environment", key=said[:40]
    )


def _silence(run: Run) -> Finding:
    return Finding(
        "provider_error",
        "no_response",
        "The agent never answered, and the trace does not say why.",
        "Look in the agent's own output for a quota or login error, and run it again.",
        (len(run.trace.steps) - 1,),
        "environment",
    )


def load_failures(run: Run) -> Iterator[Finding]:
    reasons: dict[str, dict[str, int]] = {}
    for index, step in enumerate(run.trace.steps):
        if step.failed and (match := _LOAD_FAILURE.search(step.text[:2000])):
            reasons.setdefault(match[2] or "no reason given", {}).setdefault(match[1], index)
        elif step.failed and (match := _UNKNOWN_SKILL.search(step.text[:2000])):
            reasons.setdefault("the agent does not know the name", {}).setdefault(match[1] or match[2], index)
    for reason, places in reasons.items():
        names = sorted(places, key=lambda name: (not run.is_ours(name), name))
        ours = run.is_ours(names[0])
        mended = "frontmatter" in reason and not run.skill.flaw and run.skill.description
        if not ours:
            advice = f"{run.skill.name} is not one of them. Check them with: skillgrow lint PATH"
        elif mended:
            advice = "This SKILL.md has sound frontmatter, so the agent had another copy. Install this one."
        else:
            advice = (
                "Start SKILL.md with a name and a description between --- lines, then run skillgrow lint."
            )
        yield Finding(
            "skill_loading",
            "skill_not_loaded",
            f"{', '.join(names)} failed to load ({shorten(reason, 120)}), so the agent worked without "
            + ("it." if len(names) == 1 else "them."),
            advice,
            tuple(places[name] for name in names),
            "skill" if ours and not mended else "environment",
            key=" ".join([reason, *names]),
            lines=(1,) if ours else (),
        )


def absence(run: Run) -> Finding | None:
    """The skill took no part in a run that did not pass, as far as the format can tell."""
    trace = run.trace
    if trace.outcome == "passed" or not trace.skills or any(map(run.is_ours, run.skills_used)):
        return None
    first_act = next((i for i, step in enumerate(trace.steps) if step.kind in ("assistant", "tool")), None)
    if first_act is None:
        return None
    if not any(map(run.is_ours, trace.skills)):
        return Finding(
            "skill_loading",
            "skill_not_offered",
            f"{run.skill.name} was not among the skills that the agent could choose from.",
            "Install it where the agent looks. If it was there, it failed to load: run skillgrow lint.",
            (first_act,),
            "environment",
        )
    numbered = enumerate(run.skill.text.splitlines(), 1)
    rivals = f" It chose {', '.join(run.skills_used)}." if run.skills_used else ""
    return Finding(
        "skill_trigger",
        "never_triggered",
        f"The agent was offered {run.skill.name} and never loaded it.{rivals}",
        "An agent chooses by the description alone. Say there when to use the skill, in these tasks' words.",
        (first_act,),
        "skill",
        lines=tuple(number for number, line in numbered if line.startswith("description:"))[:1] or (1,),
    )
