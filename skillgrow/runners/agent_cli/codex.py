"""Codex."""

import json
import os
import re
import sys
from pathlib import Path

from skillgrow.records import Trajectory, Usage
from skillgrow.runners.agent_cli.launch import Launch
from skillgrow.runners.agent_cli.preset import Ending, Placed, Preset, SkillMention, events
from skillgrow.skill import SKILL_FILE, Skill

_HEADLESS = ("exec", "--json", "--skip-git-repo-check")
_AS_A_MODEL = ("--ephemeral", "--ignore-user-config", "--sandbox", "read-only")
_TOOL_FEATURES = ("shell_tool", "unified_exec", "view_image", "multi_agent", "goals", "apps")
_ROLLOUTS = ".codex/sessions/**/rollout-*.jsonl"
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_-]+")


class CodexPreset(Preset):
    program = "codex"
    skills_folder = ".agents/skills"

    def run(self, launch: Launch, prompt: str) -> Ending:
        env = {"CODEX_API_KEY": launch.key} if launch.key else {}
        completed = launch.run(*_options(launch), *launch.config.arguments, "-", stdin=prompt, env=env)
        # Standard error is where it says that a skill did not load. It comes first, as it happens first.
        trace = f"{completed.stderr}\n{completed.stdout}"
        thread, text, answer, error, cached = "", "", None, None, 0
        for event in events(completed.stdout):
            match event:
                case {"type": "thread.started", "thread_id": str(started)}:
                    thread = started
                case {"type": "item.completed", "item": {"type": "agent_message", "text": str(said)}}:
                    text = said
                case {"type": "turn.completed"}:
                    answer, error = text, None
                    cached = event.get("usage", {}).get("cached_input_tokens", 0)
                case {"type": "turn.failed", "error": {"message": str(message)}}:
                    answer, error = None, message
        others = [_tokens(path) for path in launch.own_files(_ROLLOUTS) if thread not in path.name]
        cached += sum(count for _, count in others)
        return Ending(completed, trace, answer, error, cached, sum((usage for usage, _ in others), Usage()))

    def mention(self, placed: Placed) -> SkillMention:
        """`$name` does nothing, in silence, for a name with a space or in Chinese. A link always works."""
        if _PLAIN_NAME.fullmatch(placed.skill.name):
            return SkillMention(f"${placed.name} ", loads=True)
        return SkillMention(f"[$skill]({placed.folder / SKILL_FILE}) ", loads=True)

    def folder_name(self, skill: Skill) -> str:
        """Without spaces, so that a command which reads the skill can be recognised."""
        return "-".join(skill.name.split())

    def found(self, launch: Launch, placed: Placed, trajectory: Trajectory) -> bool:
        """The stream does not say. The rollout holds the catalogue, where this version writes one."""
        rollout = launch.read(_ROLLOUTS)
        return not rollout or f"{placed.name}/{SKILL_FILE}" in re.sub(r"\\+", "/", rollout)


def link_login(home: Path) -> None:
    """Give an empty home folder the user's login. It is a link, so that a renewed token reaches the user."""
    login = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "auth.json").resolve()
    if login.is_file():
        link = home / ".codex" / "auth.json"
        link.parent.mkdir(parents=True)
        if sys.platform == "win32":  # A symbolic link needs a privilege there.
            link.hardlink_to(login)
        else:
            link.symlink_to(login)


def _tokens(rollout: Path) -> tuple[Usage, int]:
    """What one sub-agent used, and how much of its input was cached."""
    total = {}
    for event in events(rollout.read_text("utf-8", errors="replace")):
        match event.get("payload"):
            case {"type": "token_count", "info": {"total_token_usage": dict(so_far)}}:
                total = so_far
    usage = Usage(input_tokens=total.get("input_tokens", 0), output_tokens=total.get("output_tokens", 0))
    return usage, total.get("cached_input_tokens", 0)


def _options(launch: Launch) -> list[str]:
    options = [*_HEADLESS]
    settings: dict[str, object] = {"analytics.enabled": False, "features.plugins": False}
    if launch.has_tools:
        # Its own sandbox cannot start inside ours.
        options += [
            "--sandbox",
            "workspace-write" if launch.sandbox.type == "process" else "danger-full-access",
        ]
        # By default it lists only the names of skills, so no trigger case could test a description.
        settings["features.omit_skill_descriptions"] = False
    else:
        options += _AS_A_MODEL
        settings |= {f"features.{name}": False for name in _TOOL_FEATURES}
        settings |= {"web_search": "disabled", "agents.enabled": False, "skills.include_instructions": False}
    if model := launch.model:
        options += ["--model", model.name] if model.name else []
        if model.base_url:
            provider: dict[str, object] = {"name": "endpoint", "base_url": model.base_url}
            provider |= {"request_max_retries": model.retries, "stream_max_retries": model.retries}
            provider |= {"env_key": "CODEX_API_KEY"} if launch.key else {}
            settings |= {f"model_providers.endpoint.{name}": value for name, value in provider.items()}
            settings["model_provider"] = "endpoint"
    for name, value in settings.items():
        options += ["-c", f"{name}={json.dumps(value)}"]
    return options
