"""OpenClaw."""

import json
import math
from typing import Any

from skillgrow.files.writing import write_atomic
from skillgrow.runners.agent_cli.agent import Agent, Reply
from skillgrow.runners.agent_cli.session import Session

_EXPORT = ".openclaw/trajectory-exports/run/events.jsonl"
_GRACE_SECONDS = 120


class OpenClaw(Agent):
    program = "openclaw"
    skills_folder = "skills"
    mention = "${} "
    needs_model = True

    def run(self, session: Session, prompt: str) -> Reply:
        assert session.model is not None
        state = session.home / ".openclaw"
        write_atomic(state / "openclaw.json", json.dumps(_settings(session)))
        env = {"OPENCLAW_NO_AUTO_UPDATE": "1", "ENDPOINT_API_KEY": session.key or "none"}
        # It keeps the time itself, because a run that is killed does not say which session to export.
        seconds = session.sandbox.timeout
        completed = session.run(
            *("agent", "exec", "--json", "--message-file", "-", "--timeout", str(math.ceil(seconds))),
            *("--model", f"endpoint/{session.model.name}", "--config", str(state / "openclaw.json")),
            *("--cwd", str(session.folder), "--state-dir", str(state), *session.config.arguments),
            stdin=prompt,
            env=env,
            timeout=seconds + _GRACE_SECONDS,
        )
        try:
            envelope = dict(json.loads(completed.stdout))
        except (ValueError, TypeError):
            return Reply(completed, "")
        if envelope.get("sessionId"):
            session.run(
                *("sessions", "export-trajectory", "--workspace", str(session.home), "--output", "run"),
                *("--session-key", f"agent:main:explicit:{envelope['sessionId']}"),
                env=env,
                timeout=_GRACE_SECONDS,
            )
        trace = session.read(_EXPORT)
        if envelope.get("ok"):
            return Reply(completed, trace, answer=str(envelope.get("final") or ""))
        if completed.seconds >= seconds:  # If its time ends during a tool call, it reports the tool's error.
            return Reply(completed.model_copy(update={"limit": "time"}), trace)
        return Reply(completed, trace, error=(envelope.get("error") or {}).get("message"))


def _settings(session: Session) -> dict[str, Any]:
    model = session.model
    assert model is not None
    provider = {
        "api": "openai-completions",
        "baseUrl": model.base_url or "https://api.openai.com/v1",
        "apiKey": "${ENDPOINT_API_KEY}",
        "models": [{"id": model.name, "name": model.name}],
    }
    return {
        "agents": {"defaults": {"skills": list(session.skills)}},
        "models": {"providers": {"endpoint": provider}, "catalogRefresh": {"enabled": False}},
        "update": {"checkOnStart": False},
    }
