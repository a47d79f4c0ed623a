"""What the agent's runtime reports: a provider's error, a run cut short, a skill that was never in play."""

import re
from collections.abc import Iterator

from skillgrow.judge.traces.calls import shorten
from skillgrow.judge.traces.lines import words_of
from skillgrow.judge.traces.sightings import Sighting, TracedRun
from skillgrow.traces.attribution import offered_skills
from skillgrow.wording import joined, phrase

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


def ending(run: TracedRun) -> Sighting | None:
    """The error that ended a run. One that the agent went on after explains nothing."""
    steps = run.steps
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
            return Sighting(
                "run_ended",
                "out_of_steps_or_context",
                phrase('The run hit a limit before it finished: "{error}"', error=said),
                phrase(
                    "Find the work that used up the run, and give the skill a shorter way or a script for it."
                ),
                (index,),
                run.fault_at(index),
            )
        for cause, pattern in _PROVIDER.items():
            if re.search(pattern, said, re.I):
                advice = phrase(
                    "This says nothing about the skill. Put the account or service right and run it again."
                )
                summary = phrase('The model provider ended the run: "{error}"', error=said)
                return Sighting("provider_error", cause, summary, advice, (index,), "environment")
    said = shorten(max((steps[index].text for index in errors), key=len), 160)
    summary = phrase('The agent\'s runtime stopped the run: "{error}"', error=said)
    return Sighting(
        "run_ended", "aborted", summary, phrase("Run it again."), tuple(errors), "environment", key=said[:40]
    )


def _silence(run: TracedRun) -> Sighting:
    if run.trace.usage.output_tokens:
        summary = phrase("The model spent tokens, but gave no answer and made no call.")
        advice = phrase("This says nothing about the skill. Run it again, or use another model.")
    else:
        summary = phrase("The agent never answered, and the trace does not say why.")
        advice = phrase("Look in the agent's own output for a quota or login error, and run it again.")
    return Sighting("provider_error", "no_response", summary, advice, (len(run.steps) - 1,), "environment")


def load_failures(run: TracedRun) -> Iterator[Sighting]:
    reasons: dict[str, dict[str, int]] = {}
    for index, step in enumerate(run.steps):
        if step.failed and (match := _LOAD_FAILURE.search(step.text[:2000])):
            reasons.setdefault(shorten(match[2], 120) or phrase("no reason given"), {}).setdefault(
                match[1], index
            )
        elif step.failed and (match := _UNKNOWN_SKILL.search(step.text[:2000])):
            reasons.setdefault(phrase("the agent does not know the name"), {}).setdefault(
                match[1] or match[2], index
            )
    for reason, places in reasons.items():
        names = sorted(places, key=lambda name: (not run.is_ours(name), name))
        ours = run.is_ours(names[0])
        mended = "frontmatter" in reason and not run.skill.flaw and run.skill.description
        if not ours:
            advice = phrase(
                "{skill} is not one of them. Check them with: skillgrow lint PATH", skill=run.skill.name
            )
        elif mended:
            advice = phrase(
                "This SKILL.md has sound frontmatter, so the agent had another copy. Install this one."
            )
        else:
            advice = phrase(
                "Start SKILL.md with a name and a description between --- lines, then run skillgrow lint."
            )
        yield Sighting(
            "skill_loading",
            "skill_not_loaded",
            phrase("The agent could not load {skills}: {why}.", skills=", ".join(names), why=reason),
            advice,
            tuple(places[name] for name in names),
            "skill" if ours and not mended else "environment",
            key=" ".join([reason, *names]),
            lines=(1,) if ours else (),
        )


def absence(run: TracedRun) -> Sighting | None:
    """The skill took no part in a run that did not pass, as far as the format can tell."""
    trace = run.trace
    if trace.outcome == "passed" or not trace.skills or any(map(run.is_ours, run.skills_used)):
        return None
    if not any(step.kind in ("assistant", "tool") for step in run.steps):
        return None
    return _not_offered(run) if run.lacked_skill else _not_chosen(run)


def _not_offered(run: TracedRun) -> Sighting:
    listing = next((i for i, step in enumerate(run.steps) if offered_skills(step.text)), 0)
    offered = shorten(", ".join(run.trace.skills), 100)
    return Sighting(
        "skill_loading",
        "skill_not_offered",
        phrase(
            "The agent did not have {skill}. It was offered: {others}", skill=run.skill.name, others=offered
        ),
        phrase("Install it where the agent looks. If it was there, it failed to load: run skillgrow lint."),
        (listing,),
        "environment",
    )


def _not_chosen(run: TracedRun) -> Sighting | None:
    """Unless the run is known to have failed, a task that shares no word with the skill did not need it."""
    task = run.trace.task
    is_related = not task or words_of(task) & words_of(f"{run.skill.name} {run.skill.description}")
    if run.trace.outcome != "failed" and not is_related:
        return None
    said = [phrase("The agent was offered {skill} and never loaded it.", skill=run.skill.name)]
    if run.skills_used:
        said.append(phrase("It chose {others}.", others=", ".join(run.skills_used)))
    numbered = enumerate(run.skill.text.splitlines(), 1)
    return Sighting(
        "skill_trigger",
        "never_triggered",
        joined(said),
        phrase(
            "An agent chooses by the description alone. If the skill is meant for these requests, "
            "say there when to use it, in their words."
        ),
        (next(i for i, step in enumerate(run.steps) if step.kind != "system"),),
        "skill",
        lines=tuple(number for number, line in numbered if line.startswith("description:"))[:1] or (1,),
    )
