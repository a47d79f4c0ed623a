"""Tools from the MCP servers of an `mcpServers` file, through the official SDK."""

import base64
import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TextIO

from pydantic import BaseModel, Field, model_validator

from skillgrow.errors import HarnessError
from skillgrow.files.documents import read_document
from skillgrow.files.hashing import digest
from skillgrow.files.validation import validate
from skillgrow.llm import ToolSpec, as_text, clip, file_text
from skillgrow.protocols import Sandbox
from skillgrow.records import Command
from skillgrow.runners.agent.tool import Arguments, Tool, ToolError, ToolResult
from skillgrow.runners.imports import with_own_imports
from skillgrow.sandboxes.fingerprint import path_fingerprint, variables_fingerprint
from skillgrow.wording import phrase

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal
    from mcp import Client
    from mcp.types import ContentBlock

_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")
_LONGEST_NAME = 64


class _Server(BaseModel):
    """Unknown keys are ignored, since the file is shared with other programs."""

    type: Literal["stdio", "http", "streamable-http", "sse"] | None = None
    command: str = ""
    args: list[str] = Field(default_factory=list)
    env: dict[str, str] = Field(default_factory=dict)
    url: str = ""
    headers: dict[str, str] = Field(default_factory=dict)
    disabled: bool = False

    @model_validator(mode="after")
    def _check_reachable(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        return self


class _File(BaseModel):
    servers: dict[str, _Server] = Field(alias="mcpServers")


class Servers:
    """The servers of one file. Each execution starts its own, so that none carries state to the next."""

    def __init__(self, file: Path, timeout: float) -> None:
        self._file = file.resolve()
        self._timeout = timeout
        listed = validate(_File, read_document(file), file).servers
        self._servers = {name: server for name, server in listed.items() if not server.disabled}

    @property
    def fingerprint(self) -> str:
        return digest({name: self._server_fingerprint(server) for name, server in self._servers.items()})

    def _server_fingerprint(self, server: _Server) -> str:
        used = {name: os.environ.get(name) for name, _ in _VARIABLE.findall(server.model_dump_json())}
        files = [file for path in self._local_files(server).values() for file in with_own_imports(path)]
        return digest(
            server.model_dump(exclude={"env", "headers"}),
            [variables_fingerprint(variables) for variables in (server.env, server.headers, used)],
            [path_fingerprint(file) for file in files],
        )

    @contextmanager
    def connect(self, sandbox: Sandbox, folder: Path) -> Iterator[list[Tool]]:
        from anyio.from_thread import start_blocking_portal

        # The stack is closed without the caller's exception, which the SDK would wrap in a group.
        stack = ExitStack()
        try:
            portal = stack.enter_context(start_blocking_portal())
            yield [
                tool for name in self._servers for tool in self._start(name, sandbox, folder, portal, stack)
            ]
        finally:
            stack.close()

    def _start(
        self, name: str, sandbox: Sandbox, folder: Path, portal: "BlockingPortal", stack: ExitStack
    ) -> list[Tool]:
        from mcp import Client

        server = self._servers[name]
        log = stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))  # noqa: SIM115
        if server.url:
            transport = self._remote(server, portal, stack)
        else:
            transport = _local(stack.enter_context(sandbox.wrap(self._command(server, folder))), log)
        try:
            connection = Client(transport, read_timeout_seconds=self._timeout)
            client = stack.enter_context(portal.wrap_async_context_manager(connection))
            return portal.call(_tools, name, client, portal)
        except Exception as error:
            log.seek(0)
            said = clip(log.read().strip(), 600) or _innermost(error)
            raise HarnessError(
                phrase('the MCP server "{name}" did not start: {said}', name=name, said=said),
                file=self._file,
                hint=phrase("Start it by hand to see why. In a sandbox it may need `readable` or `network`."),
            ) from error

    def _command(self, server: _Server, folder: Path) -> Command:
        files = self._local_files(server)
        argv = [str(files.get(word) or self._expand(word)) for word in (server.command, *server.args)]
        return Command(
            argv=tuple(argv), workdir=folder, readable=tuple(files.values()), env=self._expanded(server.env)
        )

    def _local_files(self, server: _Server) -> dict[str, Path]:
        """The words that name a file beside the settings. Never a folder, which might hold the truth."""
        words = [*server.args, *([server.command] if "/" in server.command else [])]
        paths = {word: self._file.parent / word for word in words}
        return {word: path for word, path in paths.items() if os.path.isfile(path)}  # noqa: PTH113

    def _remote(self, server: _Server, portal: "BlockingPortal", stack: ExitStack) -> Any:
        import httpx2
        from mcp.client.sse import sse_client
        from mcp.client.streamable_http import streamable_http_client

        url, headers = self._expand(server.url), self._expanded(server.headers)
        if server.type == "sse":
            return sse_client(url, headers)
        http = httpx2.AsyncClient(headers=headers, timeout=self._timeout)
        stack.callback(portal.call, http.aclose)
        return streamable_http_client(url, http_client=http)

    def _expanded(self, values: Mapping[str, str]) -> dict[str, str]:
        return {key: self._expand(value) for key, value in values.items()}

    def _expand(self, text: str) -> str:
        def value(match: re.Match[str]) -> str:
            if (found := os.environ.get(match[1], match[2])) is None:
                raise HarnessError(
                    phrase("the variable {name} is not set.", name=match[1]),
                    file=self._file,
                    hint=phrase("Set it."),
                )
            return found

        return _VARIABLE.sub(value, text)


def _local(command: Command, log: TextIO) -> Any:
    from mcp import StdioServerParameters, stdio_client

    program, *arguments = command.argv
    parameters = StdioServerParameters(command=program, args=arguments, env=command.env, cwd=command.workdir)
    return stdio_client(parameters, log)


async def _tools(server: str, client: "Client", portal: "BlockingPortal") -> list[Tool]:
    page = await client.list_tools()
    listed = list(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        listed += page.tools
    return [
        Tool(
            ToolSpec(
                name=_public_name(server, tool.name),
                description=tool.description or "",
                parameters=tool.input_schema,
            ),
            partial(_call, client, portal, tool.name),
            subject=as_text,
        )
        for tool in listed
    ]


def _public_name(server: str, tool: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]", "_", f"mcp__{server}__{tool}")
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 8] + digest(name)[:8]


def _call(client: "Client", portal: "BlockingPortal", name: str, arguments: Arguments) -> ToolResult:
    from mcp import MCPError
    from mcp.types import CONNECTION_CLOSED

    try:
        result = portal.call(client.call_tool, name, arguments)
    except Exception as error:
        if isinstance(error, MCPError) and error.code != CONNECTION_CLOSED:
            raise ToolError(str(error)) from error
        raise HarnessError(
            phrase("the MCP server behind {name} failed: {why}", name=name, why=_innermost(error)),
            hint=phrase("Check that server."),
        ) from error
    parts = [_text_of(part) for part in result.content]
    if result.structured_content and not any(part.type == "text" for part in result.content):
        parts.append(as_text(result.structured_content))
    return ToolResult("\n".join(parts), failed=result.is_error)


def _text_of(part: "ContentBlock") -> str:
    """A part of a tool's result. Of a picture or a sound, the model learns only that there is one."""
    from mcp.types import TextResourceContents

    if part.type == "text":
        return part.text
    if part.type == "resource_link":
        return f"[{part.name}]({part.uri}) {part.description or ''}".strip()
    if part.type != "resource":
        return f"[{part.type}]"
    resource = part.resource
    if isinstance(resource, TextResourceContents):
        return f"{resource.uri}:\n{resource.text}"
    return f"{resource.uri}:\n{file_text(base64.b64decode(resource.blob)) or '[a binary file]'}"


def _innermost(error: BaseException) -> str:
    return _innermost(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else str(error)
