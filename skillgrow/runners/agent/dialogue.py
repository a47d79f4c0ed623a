"""The agent at a terminal: its words on standard output, its steps and questions on standard error."""

import sys
from collections.abc import Iterator
from dataclasses import replace

from skillgrow.llm import as_text, clip
from skillgrow.runners.agent.conversation import Conversation, Turn
from skillgrow.runners.agent.loop import Agent
from skillgrow.runners.agent.rules import AllowRules
from skillgrow.runners.agent.tool import Arguments, Tool, ToolError, ToolResult
from skillgrow.terminal import console, printable, warn

_PREVIEW = 2_000
_RESULT_LINES = 4


class Dialogue:
    def __init__(self, agent: Agent, conversation: Conversation, rules: AllowRules, *, quiet: bool) -> None:
        """`quiet` keeps standard output free, for one JSON document."""
        self._agent = replace(
            agent, on_text=self._show_text, before_call=self._approve, after_call=self._show_result
        )
        self._conversation = conversation
        self._rules = rules
        self._out = sys.stderr if quiet else sys.stdout
        self._mid_line = False
        self._always: set[tuple[str, str]] = set()

    def hold(self, skill: str, task: str | None) -> str | None:
        """Finish an interrupted turn, then do the task. With neither, talk until the person leaves.

        Returns why the agent stopped short in its last turn, if it did.
        """
        messages = [task] if task else _typed_messages() if self._conversation.finished else []
        failure = None
        if not self._conversation.finished:
            self._agent.recover(self._conversation)
            failure = self._work()
        client = self._agent.client
        for message in messages:
            text = client.redactor.hide(message.encode(errors="replace").decode())
            self._conversation.add(Turn(text=text, loaded=skill))
            failure = self._work()
        return failure

    def _work(self) -> str | None:
        try:
            failure = self._agent.work(self._conversation)
        finally:
            self._end_line()
        if failure:
            warn(f"Stopped: {failure}.")
        return failure

    def _show_text(self, text: str) -> None:
        shown = printable(text).encode(self._out.encoding or "utf-8", "replace")
        print(shown.decode(self._out.encoding or "utf-8"), end="", file=self._out, flush=True)
        self._mid_line = not text.endswith("\n")

    def _end_line(self) -> None:
        if self._mid_line:
            self._show_text("\n")

    def _approve(self, tool: Tool, arguments: Arguments) -> None:
        self._end_line()
        name = tool.spec.name
        if tool.subject is None:
            warn(f"> {name} {' '.join(map(as_text, arguments.values()))}", "cyan")
            return
        subject = tool.subject(arguments)
        warn(f"> {name} {_visible(subject)}", "cyan")
        if self._rules.allow(name, subject) or (name, subject) in self._always:
            return
        for key, mark in (("content", "+"), ("old", "-"), ("new", "+")):
            if name in {"write", "edit"} and key in arguments:
                lines = clip(str(arguments[key]), _PREVIEW).splitlines()
                warn("\n".join(f"  {mark} {_visible(line)}" for line in lines), "none")
        answer = _ask("Allow? [y]es, [a]lways this one, or [N]o: ")
        if answer is None:
            warn("Refused, as there is nobody to ask. Pass --allow RULE.")
        choice = (answer or "").lower()
        if choice in {"a", "always"}:
            self._always.add((name, subject))
        elif choice not in {"y", "yes"}:
            raise ToolError("The user did not allow this. Do not try to get round that.")

    def _show_result(self, result: ToolResult) -> None:
        lines = result.text.splitlines()
        shown = [f"  {line[:200]}" for line in lines[:_RESULT_LINES]]
        if len(lines) > _RESULT_LINES:
            shown.append(f"  ({len(lines) - _RESULT_LINES} more lines)")
        if shown:
            warn("\n".join(shown), "red" if result.failed else "dim")


def _typed_messages() -> Iterator[str]:
    """Lines from the person, until the input ends or they type /exit."""
    warn("Type a task. End with /exit or Ctrl-D.", "dim")
    while (line := _ask("you: ")) not in {None, "/exit"}:
        if line:
            yield line


def _ask(question: str) -> str | None:
    console(stderr=True).print(question, style="bold", end="")
    line = sys.stdin.readline()
    if not (line and sys.stdin.isatty()):
        warn("")
    return line.strip() if line else None


def _visible(text: str) -> str:
    """A person must see all of what they approve, so hidden characters are spelt out."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)
