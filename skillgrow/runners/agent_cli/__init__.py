"""Claude Code, Codex, OpenClaw and msAgent, run headless."""

from skillgrow.runners.agent_cli.ask import ask_agent
from skillgrow.runners.agent_cli.runner import AgentCliRunner

__all__ = ["AgentCliRunner", "ask_agent"]
