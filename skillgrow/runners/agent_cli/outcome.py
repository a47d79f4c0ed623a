"""From an agent's reply to a result, telling a bad skill from a broken harness.

The case fails when the agent runs out of turns or context, reaches a sandbox limit while working, or, as
Codex can, refuses the skill's file. The harness is broken when the agent reports an error, reaches a limit
before the model's first reply or while retrying it, did not find the candidate, or read another copy.

Claude Code and OpenClaw list the skills that they found, and Codex does in its rollout. msAgent does not,
nor does Claude Code list a skill that is not `user-invocable`. There a missing candidate shows only when
the model asks for it.
"""

import json
import re

from skillgrow.config.model import ModelConfig
from skillgrow.errors import HarnessError, InputError
from skillgrow.llm.prices import priced
from skillgrow.records import Trajectory, Usage
from skillgrow.runners.agent_cli.launch import Launch
from skillgrow.runners.agent_cli.preset import Ending, Placed, Preset
from skillgrow.runners.folder import scratch_folder
from skillgrow.sandboxes.watch import LIMIT_NAMES
from skillgrow.traces import read_trace, redact
from skillgrow.wording import phrase

# Any other error, known or not, is held against the harness and never against the skill.
_EXHAUSTED = re.compile(
    r"error_max_|recursion limit|context.(length|window|overflow)|prompt is too long|maximum context", re.I
)
_IN_A_SKILLS_FOLDER = r"""(?<![^\s"'])(?:[/~]|[A-Z]:)[^\s"']*skills/(?:[^\s"']*/)?"""
# OpenClaw records the end of its time as if it were an error of the endpoint.
_OWN_DEADLINE = "request timed out"
_HINT = phrase(
    "Check the login, the quota and the endpoint. The agent has only the login that skillgrow.toml names."
)


def read_trajectory(launch: Launch, ending: Ending) -> Trajectory | None:
    with scratch_folder() as folder:
        path = folder / f"{launch.config.type}.jsonl"
        path.write_text(launch.redactor.hide(ending.trace), "utf-8")
        try:
            return read_trace(path).model_copy(update={"source": ""})
        except InputError:
            return None


def usage_of(launch: Launch, ending: Ending, trajectory: Trajectory) -> Usage:
    """At the user's prices for tokens, else the agent's own figure, else `price`, else list prices."""
    usage, config = trajectory.usage + ending.unlisted, launch.config
    model = (launch.model or ModelConfig(agent=config.type)).model_copy(update={"agent": config.type})
    if not model.has_prices and (usage.cost or config.price is not None):
        return usage.model_copy(update={"cost": usage.cost or config.price})
    return priced(model, usage.input_tokens, usage.output_tokens, ending.cached_tokens)


def failure_of(launch: Launch, ending: Ending, trajectory: Trajectory) -> str | None:
    """Why the skill kept the agent from finishing, if it did. Any other cause raises HarnessError."""
    limit = ending.completed.limit
    if ending.answer is not None and limit is None:
        return None
    if ending.error and _EXHAUSTED.search(ending.error):
        return phrase("the agent ran out of steps or context: {why}", why=launch.redactor.hide(ending.error))
    # An agent that only waited for its endpoint, or was last seen retrying it, says nothing of the skill.
    steps = [step for step in trajectory.steps if step.text != _OWN_DEADLINE]
    worked = any(step.kind in ("assistant", "tool") for step in steps)
    if limit and worked and not (steps[-1].kind == "system" and steps[-1].failed):
        return phrase("the agent reached {limit}.", limit=LIMIT_NAMES[limit])
    raise broken(launch, ending)


def broken(launch: Launch, ending: Ending) -> HarnessError:
    completed, hide = ending.completed, launch.redactor.hide
    cause: str
    if ending.error:
        cause = redact(hide(ending.error))
    elif completed.limit:
        cause = phrase(
            "it reached {limit} without a reply from its model.", limit=LIMIT_NAMES[completed.limit]
        )
    elif ending.answer is not None:
        cause = phrase("it left no transcript that can be read.")
    else:
        said = redact(hide(completed.stderr.strip() or completed.stdout.strip()))[-600:]
        cause = phrase(
            "it exited with {code} before it finished. {said}", code=completed.exit_code, said=said
        )
    return HarnessError(phrase("{agent} failed: {cause}", agent=launch.config.type, cause=cause), hint=_HINT)


def load_error(name: str, trajectory: Trajectory) -> str | None:
    """The agent's own words, if it found the candidate and refused it."""
    refusal = re.compile(rf"failed to load skill .*[/\\]{re.escape(name)}[/\\]SKILL\.md: (.*)", re.I)
    for step in trajectory.steps:
        if step.kind == "system" and (found := refusal.search(step.text)):
            return phrase("the agent could not load the skill: {why}", why=found[1])
    return None


def confirm_candidate(preset: Preset, launch: Launch, candidate: Placed, trajectory: Trajectory) -> None:
    """Refuse a run that did not have the candidate, or that loaded another copy of the skill."""
    agent, name = launch.config.type, candidate.name
    if not preset.found(launch, candidate, trajectory):
        place = f"{preset.skills_folder}/{name}"
        raise HarnessError(
            phrase("{agent} did not find the candidate in {place}.", agent=agent, place=place),
            hint=phrase(
                "Run `skillgrow lint` on the skill, and check the programs or settings that it needs."
            ),
        )
    copy = re.compile(rf"{_IN_A_SKILLS_FOLDER}{re.escape(name)}(?![\w-])")
    for step in trajectory.steps:
        if step.failed or step.kind == "assistant":
            continue
        loading = json.dumps(step.arguments) if step.kind == "tool" else step.text.partition("\n")[0]
        if "SKILL.md" in loading or loading.startswith("Base directory for this skill"):
            for path in copy.findall(re.sub(r"\\+", "/", loading)):
                if launch.folder.name not in path:
                    raise HarnessError(
                        phrase("{agent} loaded {path}, and not the candidate.", agent=agent, path=path),
                        hint=phrase("Use a real sandbox, and keep that copy out of its `readable` folders."),
                    )
