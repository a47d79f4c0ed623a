"""Codex."""

import json
import re

from skillgrow.records import Trajectory
from skillgrow.runners.agent_cli.launch import Launch
from skillgrow.runners.agent_cli.preset import Ending, Preset, events

_HEADLESS = ("exec", "--json", "--skip-git-repo-check")
_WITHOUT_TOOLS = ("--ephemeral", "--ignore-user-config", "--sandbox", "read-only")
_TOOL_FEATURES = ("shell_tool", "unified_exec", "view_image", "multi_agent", "goals", "apps")


class Codex(Preset):
    program = "codex"
    skills_folder = ".agents/skills"
    mention = "${} "
    inlines_mention = True

    def run(self, launch: Launch, prompt: str) -> Ending:
        env = {"CODEX_API_KEY": launch.key} if launch.key else {}
        completed = launch.run(*_options(launch), *launch.config.arguments, "-", stdin=prompt, env=env)
        # Standard error is where it says that a skill did not load. It comes first, as it happens first.
        trace = f"{completed.stderr}\n{completed.stdout}"
        text, answer, error = "", None, None
        for event in events(completed.stdout):
            match event:
                case {"type": "item.completed", "item": {"type": "agent_message", "text": str(said)}}:
                    text = said
                case {"type": "turn.completed"}:
                    answer, error = text, None
                case {"type": "turn.failed", "error": {"message": str(message)}}:
                    answer, error = None, message
        return Ending(completed, trace, answer, error)

    def found(self, launch: Launch, name: str, trajectory: Trajectory) -> bool:
        """The stream does not say. The rollout holds the catalogue, where this version writes one."""
        rollout = launch.read(".codex/sessions/**/rollout-*.jsonl")
        return not rollout or f"{name}/SKILL.md" in re.sub(r"\\+", "/", rollout)


def _options(launch: Launch) -> list[str]:
    options = [*_HEADLESS]
    settings: dict[str, object] = {"analytics.enabled": False, "features.plugins": False}
    if not launch.has_tools:
        options += _WITHOUT_TOOLS
        settings |= {f"features.{name}": False for name in _TOOL_FEATURES} | {"web_search": "disabled"}
    else:  # Its own sandbox cannot start inside ours.
        options += [
            "--sandbox",
            "workspace-write" if launch.sandbox.type == "process" else "danger-full-access",
        ]
    if model := launch.model:
        options += ["--model", model.name] if model.name else []
        if model.base_url:
            provider = {"name": "endpoint", "base_url": model.base_url}
            provider |= {"env_key": "CODEX_API_KEY"} if launch.key else {}
            settings |= {f"model_providers.endpoint.{name}": value for name, value in provider.items()}
            settings["model_provider"] = "endpoint"
    return options + [
        word for name, value in settings.items() for word in ("-c", f"{name}={json.dumps(value)}")
    ]
