"""The server: which tools there are, and what a client is told of each one's effects."""

import inspect
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, redirect_stdout
from importlib import metadata
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

from skillgrow.mcp_server import tools

_INSTRUCTIONS = """\
SkillGrow improves an Agent Skill and measures whether the change helps.
Call estimate and tell the user the cost. Then diagnose, write patches that state general rules, and evolve.
Show the user the diff and the verdict, and apply only when they agree.
Some cases are held out to test your patches. No tool returns them, so do not open the case files.
If you wrote or read any case, name it in evolve's `seen`."""

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_STOPS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_SPENDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=True)
_CHANGES_THE_SKILL = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)

_TOOLS: dict[Callable[..., Any], ToolAnnotations] = {
    tools.list_skills: _READS,
    tools.estimate: _READS,
    tools.report: _READS,
    tools.diagnose: _SPENDS,
    tools.evolve: _SPENDS,
    tools.prove: _SPENDS,
    tools.compare: _SPENDS,
    tools.stop: _STOPS,
    tools.apply: _CHANGES_THE_SKILL,
    tools.rollback: _CHANGES_THE_SKILL,
}


def build_server() -> MCPServer[None]:
    server = MCPServer(
        "skillgrow",
        instructions=_INSTRUCTIONS,
        version=metadata.version("skillgrow"),
        lifespan=_prints_diverted,
        log_level="WARNING",
    )
    for tool, annotations in _TOOLS.items():
        server.add_tool(tool, description=inspect.getdoc(tool), annotations=annotations)
    return server


@asynccontextmanager
async def _prints_diverted(_: MCPServer[None]) -> AsyncIterator[None]:
    """A user's runner may print. Left in Python's buffer, that would reach the client at exit."""
    with redirect_stdout(sys.stderr):
        yield
