"""What a tool is, whoever provides it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from skillgrow.llm import ToolSpec

Arguments = dict[str, Any]


@dataclass(frozen=True)
class ToolResult:
    text: str
    failed: bool = False
    loaded: str | None = None
    """The skill whose instructions the text holds."""


class ToolError(Exception):
    """A call that cannot be carried out. The model is told why, and goes on."""


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    run: Callable[[Arguments], ToolResult]
    subject: Callable[[Arguments], str] | None = None
    """What a call would change or execute, for allow rules. None marks a tool that only looks."""

    def check(self, arguments: Arguments) -> None:
        """Catch what models most often get wrong. An MCP server checks the rest of its own schema."""
        schema = self.spec.parameters
        for name in schema.get("required", ()):
            if name not in arguments:
                raise ToolError(f'The argument "{name}" is missing.')
            wanted = schema.get("properties", {}).get(name)
            if (
                isinstance(wanted, dict)
                and wanted.get("type") == "string"
                and not isinstance(arguments[name], str)
            ):
                raise ToolError(f'The argument "{name}" must be a string.')


def text_spec(name: str, description: str, /, **parameters: str) -> ToolSpec:
    """A tool whose parameters, given here with their descriptions, are all required text."""
    properties = {key: {"type": "string", "description": text} for key, text in parameters.items()}
    schema = {"type": "object", "properties": properties, "required": list(parameters)}
    return ToolSpec(name=name, description=description, parameters=schema)
