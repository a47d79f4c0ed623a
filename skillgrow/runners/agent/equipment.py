"""Putting an agent together from its settings, the same for replay and for a person."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from skillgrow.config.agent import AgentConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.llm import ModelClient
from skillgrow.redaction import Redactor
from skillgrow.runners.agent.loop import Agent
from skillgrow.runners.agent.servers import Servers
from skillgrow.runners.agent.shelf import Shelf
from skillgrow.runners.agent.workbench import Workbench
from skillgrow.runners.agent_cli import ask_agent
from skillgrow.sandboxes import open_sandbox

ALL_TOOLS = ("read", "write", "shell")


class Equipment:
    """It reads the project's files once, so that a pickled copy works on a machine without them."""

    def __init__(
        self,
        config: AgentConfig,
        model: ModelConfig,
        sandbox: SandboxConfig,
        root: Path,
        redactor: Redactor | None = None,
    ) -> None:
        self.config, self.model, self._redactor = config, model, redactor
        self.sandbox = open_sandbox(sandbox)
        self.servers = Servers(root / config.mcp, sandbox.timeout) if config.mcp else None
        reader = ModelClient(model, prompts=root / "prompts")
        self.prompts = {name: reader.prompt(name) for name in ("agent", "choose")}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "client"}

    @cached_property
    def client(self) -> ModelClient:
        return ModelClient(self.model, ask_agent=ask_agent, redactor=self._redactor)

    @property
    def has_tools(self) -> bool:
        return self.config.type == "agent" and self.client.takes_tools

    @contextmanager
    def agent(
        self, client: ModelClient, shelf: Shelf, folder: Path, kinds: Collection[str], *, discover: bool
    ) -> Iterator[Agent]:
        """An agent with tools. Unless it must discover the skill, it starts with the body loaded."""
        sections = [self.prompts["agent"]]
        tools = Workbench(folder, shelf, self.sandbox).tools(kinds)
        if catalogue := shelf.catalogue(with_main=discover):
            sections.append(f"# Skills that you can load with load_skill\n\n{catalogue}")
            tools.append(shelf.tool())
        if shelf.main and not discover:
            sections += ["Follow this skill.", shelf.main.instructions]
        with ExitStack() as stack:
            if self.servers:
                tools += stack.enter_context(self.servers.connect(self.sandbox, folder))
            yield Agent(client, "\n\n".join(sections), tools, self.config.max_steps)

    @contextmanager
    def assistant(self, shelf: Shelf, folder: Path) -> Iterator[Agent]:
        """The agent for a person. Their approval of each command stands in for a sandbox."""
        if not self.has_tools:
            yield self.chat(self.client, [shelf.main.in_full] if shelf.main else [])
            return
        kinds = ALL_TOOLS if self.config.tools is None else self.config.tools
        with self.agent(self.client, shelf, folder, kinds, discover=False) as agent:
            yield agent

    def chat(self, client: ModelClient, instructions: Collection[str]) -> Agent:
        """An agent of one turn and no tools."""
        return Agent(client, "\n\n".join(instructions) or self.prompts["agent"], (), max_steps=1)
