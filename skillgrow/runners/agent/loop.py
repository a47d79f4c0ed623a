"""The agent's loop: ask the model, run the tools that it calls, and go round until it answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from skillgrow.errors import HarnessError, InputError
from skillgrow.llm import ModelClient, Reply, ToolCall, clip
from skillgrow.llm.messages import CUT_HINT
from skillgrow.runners.agent.conversation import Conversation, Turn, arguments_of
from skillgrow.runners.agent.tool import Arguments, Tool, ToolError, ToolResult
from skillgrow.wording import phrase

_LONGEST_RESULT = 24_000
_INTERRUPTED = "Interrupted: this call may not have run, or only in part. Check before you repeat it."


@dataclass(frozen=True)
class Agent:
    client: ModelClient
    system: str
    tools: Sequence[Tool]
    max_steps: int
    on_text: Callable[[str], None] | None = None
    before_call: Callable[[Tool, Arguments], None] = lambda tool, arguments: None
    """May raise ToolError to refuse the call."""
    after_call: Callable[[ToolResult], None] = lambda result: None

    def work(self, conversation: Conversation) -> str | None:
        """Go on until it is the user's turn. Returns why the agent stopped short, if it did."""
        self._answer_calls(conversation)
        for _ in range(self.max_steps):
            reply = self._ask(conversation)
            if reply.problem == "cut":
                raise HarnessError(
                    phrase("the server cut the prompt to {n:token}.", n=reply.usage.input_tokens),
                    hint=CUT_HINT,
                )
            if reply.problem:
                # The calls of a reply that was cut off are not to be trusted.
                reply = reply.model_copy(update={"tool_calls": ()})
            if reply.problem not in {None, "truncated"}:
                # This raises if the model treats every request so, which is no fault of the skill.
                self.client.ping()
            if reply.problem != "overflow":
                conversation.add(Turn(reply=reply))
            if not reply.tool_calls:
                return None if reply.problem in {None, "empty"} else reply.explanation
            self._answer_calls(conversation)
        return phrase("the agent did not finish within {n:step}", n=self.max_steps)

    def recover(self, conversation: Conversation) -> None:
        """After an interruption, tell the model about a change that was under way, and do not redo it."""
        for call in conversation.unanswered[:1]:
            if any(tool.spec.name == call.name and tool.subject for tool in self.tools):
                conversation.add(Turn(answers=call, text=_INTERRUPTED, failed=True))

    def _ask(self, conversation: Conversation) -> Reply:
        specs = [tool.spec for tool in self.tools]
        while True:
            messages = [{"role": "system", "content": self.system}, *conversation.messages]
            reply = self.client.chat(messages, specs, self.on_text)
            if not reply.is_too_long or not conversation.make_room():
                return reply

    def _answer_calls(self, conversation: Conversation) -> None:
        for call in conversation.unanswered:
            try:
                result = self._run(call)
            except OSError as error:
                result = ToolResult(error.strerror or "The file cannot be used.", failed=True)
            except (ToolError, InputError, ValueError) as error:
                result = ToolResult(str(error), failed=True)
            text = self.client.redactor.hide(result.text)
            text = text if result.loaded else clip(text, _LONGEST_RESULT)
            conversation.add(Turn(answers=call, text=text, failed=result.failed, loaded=result.loaded))
            self.after_call(replace(result, text=text))

    def _run(self, call: ToolCall) -> ToolResult:
        tools = {tool.spec.name: tool for tool in self.tools}
        if call.name not in tools:
            raise ToolError(f"There is no tool named {call.name}. There are: {', '.join(tools) or 'none'}.")
        tool, arguments = tools[call.name], arguments_of(call)
        # The model saw a placeholder for each secret. A file that it writes back must hold the value again.
        arguments = self.client.redactor.reveal(arguments)
        if not isinstance(arguments, dict):
            raise ToolError("The arguments must be one JSON object.")
        tool.check(arguments)
        self.before_call(tool, arguments)
        return tool.run(arguments)
