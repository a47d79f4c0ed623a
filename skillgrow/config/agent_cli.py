"""Settings of an agent CLI that runs the skill."""

from typing import Literal

from skillgrow.records import Record


class AgentCliConfig(Record):
    type: Literal["claude-code", "codex", "openclaw", "msagent"]
