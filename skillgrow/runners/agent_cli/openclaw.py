"""OpenClaw."""

import json
import math
from typing import Any

from skillgrow.files.writing import write_atomic
from skillgrow.runners.agent_cli.launch import Launch
from skillgrow.runners.agent_cli.preset import Ending, Placed, Preset, SkillMention

_EXPORT = ".openclaw/trajectory-exports/run/events.jsonl"
_GRACE_SECONDS = 120


class OpenClawPreset(Preset):
    program = "openclaw"
    skills_folder = "skills"
    needs_model = True

    def run(self, launch: Launch, prompt: str) -> Ending:
        assert launch.model is not None
        state = launch.home / ".openclaw"
        write_atomic(state / "openclaw.json", json.dumps(_settings(launch)))
        env = {"OPENCLAW_NO_AUTO_UPDATE": "1", "ENDPOINT_API_KEY": launch.key or "none"}
        # It keeps the time itself, because a run that is killed does not say which session to export.
        seconds = launch.sandbox.timeout
        completed = launch.run(
            *("agent", "exec", "--json", "--message-file", "-", "--timeout", str(math.ceil(seconds))),
            *("--model", f"endpoint/{launch.model.name}", "--config", str(state / "openclaw.json")),
            *("--cwd", str(launch.folder), "--state-dir", str(state), *launch.config.arguments),
            stdin=prompt,
            env=env,
            timeout=seconds + _GRACE_SECONDS,
        )
        try:
            envelope = dict(json.loads(completed.stdout))
        except (ValueError, TypeError):
            return Ending(completed, "")
        if envelope.get("sessionId"):
            launch.run(
                *("sessions", "export-trajectory", "--workspace", str(launch.home), "--output", "run"),
                *("--session-key", f"agent:main:explicit:{envelope['sessionId']}"),
                env=env,
                timeout=_GRACE_SECONDS,
            )
        trace = launch.read(_EXPORT)
        if envelope.get("ok"):
            return Ending(completed, trace, answer=str(envelope.get("final") or ""))
        if completed.seconds >= seconds:  # If its time ends during a tool call, it reports the tool's error.
            return Ending(completed.model_copy(update={"limit": "time"}), trace)
        return Ending(completed, trace, error=(envelope.get("error") or {}).get("message"))

    def mention(self, placed: Placed) -> SkillMention:
        return SkillMention(f"${placed.name} ")


def _settings(launch: Launch) -> dict[str, Any]:
    model = launch.model
    assert model is not None
    provider = {
        "api": "openai-completions",
        "baseUrl": model.base_url or "https://api.openai.com/v1",
        "apiKey": "${ENDPOINT_API_KEY}",
        "models": [{"id": model.name, "name": model.name}],
    }
    return {
        "agents": {"defaults": {"skills": [folder.name for folder in launch.skills]}},
        "models": {"providers": {"endpoint": provider}, "catalogRefresh": {"enabled": False}},
        "update": {"checkOnStart": False},
    }
