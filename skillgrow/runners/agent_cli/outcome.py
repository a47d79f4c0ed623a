"""From an agent's reply to a result, telling a bad skill from a broken harness."""

import json
import re

from skillgrow.errors import HarnessError, InputError
from skillgrow.llm.prices import priced
from skillgrow.records import Trajectory, Usage
from skillgrow.runners.agent_cli.launch import Launch
from skillgrow.runners.agent_cli.preset import Ending, Preset
from skillgrow.runners.folder import scratch_folder
from skillgrow.traces import read_trace, redact

# Any other error, known or not, is held against the harness and never against the skill.
_EXHAUSTED = re.compile(
    r"error_max_|recursion limit|context.(length|window|overflow)|prompt is too long|maximum context", re.I
)
# OpenClaw records the end of its time as if it were an error of the endpoint.
_OWN_DEADLINE = "request timed out"
_HINT = "Check the login, the quota and the endpoint. The agent has only the login that skillgrow.toml names."


def read_trajectory(launch: Launch, ending: Ending) -> Trajectory | None:
    with scratch_folder() as folder:
        path = folder / f"{launch.config.type}.jsonl"
        path.write_text(launch.scrub(ending.trace), "utf-8")
        try:
            return read_trace(path).model_copy(update={"source": ""})
        except InputError:
            return None


def usage_of(launch: Launch, trajectory: Trajectory) -> Usage:
    """The user's own prices come before the agent's, which knows nothing of another endpoint's."""
    usage, model = trajectory.usage, launch.model
    if model and model.has_prices:
        return priced(model, usage.input_tokens, usage.output_tokens)
    if usage.cost or launch.config.price == 0:
        return usage
    return usage.model_copy(update={"unpriced_tokens": usage.tokens})


def failure_of(launch: Launch, ending: Ending, trajectory: Trajectory) -> str | None:
    """Why the skill kept the agent from finishing, if it did. Any other cause raises HarnessError."""
    limit = ending.completed.limit
    if ending.answer is not None and limit is None:
        return None
    if ending.error and _EXHAUSTED.search(ending.error):
        return f"the agent ran out of steps or context: {launch.scrub(ending.error)}"
    # An agent that only waited for its endpoint, or was last seen retrying it, says nothing of the skill.
    steps = [step for step in trajectory.steps if step.text != _OWN_DEADLINE]
    worked = any(step.kind in ("assistant", "tool") for step in steps)
    if limit and worked and not (steps[-1].kind == "system" and steps[-1].failed):
        return f"the agent reached the {limit} limit."
    raise broken(launch, ending)


def broken(launch: Launch, ending: Ending) -> HarnessError:
    completed = ending.completed
    if ending.error:
        cause = ending.error
    elif completed.limit:
        cause = f"it reached the {completed.limit} limit without a reply from its model."
    elif ending.answer is not None:
        cause = "it left no transcript that can be read."
    else:
        said = completed.stderr.strip() or completed.stdout.strip()
        cause = f"it exited with {completed.exit_code} before it finished. {launch.scrub(said)[-600:]}"
    return HarnessError(f"{launch.config.type} failed: {redact(launch.scrub(cause))}", hint=_HINT)


def load_error(name: str, trajectory: Trajectory) -> str | None:
    """The agent's own words, if it found the candidate and refused it."""
    refusal = re.compile(rf"failed to load skill .*[/\\]{re.escape(name)}[/\\]SKILL\.md: (.*)", re.I)
    for step in trajectory.steps:
        if step.kind == "system" and (found := refusal.search(step.text)):
            return f"the agent could not load the skill: {found[1]}"
    return None


def confirm_candidate(agent: Preset, launch: Launch, name: str, trajectory: Trajectory) -> None:
    """Refuse a run that did not have the candidate, or that loaded another copy of the skill."""
    if not agent.found(launch, name, trajectory):
        raise HarnessError(
            f"{launch.config.type} did not find the candidate in {agent.skills_folder}/{name}.",
            hint="Run `skillgrow lint` on the skill, and check any programs or settings that it requires.",
        )
    copy = re.compile(
        rf"""(?<![^\s"'])(?:[/~]|[A-Z]:)[^\s"']*skills/(?:[^\s"']*/)?{re.escape(name)}(?![\w-])"""
    )
    for step in trajectory.steps:
        if step.failed or step.kind == "assistant":
            continue
        loading = json.dumps(step.arguments) if step.kind == "tool" else step.text.partition("\n")[0]
        if "SKILL.md" in loading or loading.startswith("Base directory for this skill"):
            for path in copy.findall(re.sub(r"\\+", "/", loading)):
                if launch.folder.name not in path:
                    raise HarnessError(
                        f"{launch.config.type} loaded {path}, and not the candidate.",
                        hint="Use a real sandbox, and keep that copy out of its `readable` folders.",
                    )
