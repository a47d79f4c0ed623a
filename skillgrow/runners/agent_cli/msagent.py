"""msAgent, of MindStudio.

It is offered no other skill, not even its bundled ones. It runs without approval prompts, and without its
ascend-doc-mcp server, which would download code at every start.
"""

import json
import sqlite3
from contextlib import closing, suppress
from typing import Any

from skillgrow.errors import HarnessError
from skillgrow.files.writing import write_atomic
from skillgrow.records import Trajectory
from skillgrow.runners.agent_cli.launch import Launch
from skillgrow.runners.agent_cli.preset import Ending, Placed, Preset, SkillMention, events
from skillgrow.wording import phrase

_TRACE = "trace.jsonl"
_DEFAULT_TEMPERATURE = 0.7


class MsAgentPreset(Preset):
    program = "msagent"
    skills_folder = "skills"
    needs_model = True

    def run(self, launch: Launch, prompt: str) -> Ending:
        for name, content in _settings(launch).items():
            write_atomic(launch.home / ".msagent/config" / name, json.dumps(content))
        # Without --stream it records nothing until the end, so a run that is stopped leaves no trace.
        completed = launch.run(
            *("--working-dir", str(launch.folder), "--agent", launch.config.agent),
            *("--approval-mode", "aggressive", "--stream", "--trace-jsonl", str(launch.home / _TRACE)),
            *(*launch.config.arguments, "--", prompt),
            env={"ENDPOINT_API_KEY": launch.key or "none"},
        )
        trace = launch.read(_TRACE)
        last: dict[str, Any] = {}
        for event in events(trace):
            match event.get("type"):
                case "error":  # It exits with 0 even so.
                    return Ending(
                        completed, trace, error=f"{event.get('error_type')}: {event.get('message')}"
                    )
                case "assistant_message" if not event.get("origin"):
                    last = event
                case "session_finished" if event.get("exit_code") == 0:
                    return Ending(completed, trace, answer=_whole_text(launch, last))
        return Ending(completed, trace)

    def mention(self, placed: Placed) -> SkillMention:
        return SkillMention(f'Call get_skill(name="{placed.name}") and follow that skill.\n\n')

    def found(self, launch: Launch, placed: Placed, trajectory: Trajectory) -> bool:
        """The trace has no catalogue, so a missing skill shows only when the model asks for it."""
        refusal = f"Skill '{placed.name}' not found"
        asked = [step.text for step in trajectory.steps if step.tool == "get_skill"]
        return not any(refusal in text and f"{refusal} in category" not in text for text in asked)


def _settings(launch: Launch) -> dict[str, Any]:
    model, agent = launch.model, launch.config.agent
    assert model is not None
    llm = {
        "alias": "default",
        "provider": "openai",
        "model": model.name,
        "base_url": model.base_url,
        "api_key_env": "ENDPOINT_API_KEY",
        "max_tokens": model.max_tokens or 0,
        "temperature": _DEFAULT_TEMPERATURE if model.temperature is None else model.temperature,
    }
    return {
        "config.llms.yml": {"llms": [llm]},
        f"agents/{agent}.yml": {
            "name": agent,
            "llm": "default",
            # Only the working folder's skills: a bundled one may have the candidate's name.
            "skills": {"patterns": [f"default:{folder.name}" for folder in launch.skills]},
            "retry": {"model": {"max_retries": model.retries}},
        },
        # Nobody is there to answer, and a question would end the run.
        "config.approval.json": {"interrupt_on": {}, "decision_rules": []},
        # This server would download and run its latest release at every start.
        "config.mcp.json": {"mcpServers": {"ascend-doc-mcp": {"command": "false", "enabled": False}}},
    }


def _whole_text(launch: Launch, message: dict[str, Any]) -> str:
    """The trace cuts a long message short. Its checkpoint holds all of it, as plain UTF-8 in a blob."""
    text = str(message.get("content") or "")
    if not message.get("content_truncated"):
        return text
    start = text.rpartition("... (truncated")[0].encode()
    for path in launch.own_files(".msagent/state/projects/*/checkpoints.sqlite"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as database:
            for (blob,) in database.execute("SELECT value FROM writes ORDER BY rowid DESC"):
                if (at := blob.rfind(start)) >= 0:
                    return str(blob[at:].decode(errors="replace")[: message["content_chars"]])
    raise HarnessError(phrase("msAgent cut its answer short, and the rest is not in its checkpoint."))
