"""Everything that has been said and done, which is all that is needed to go on."""

import json
from collections.abc import Callable, Iterable, Sequence

from pydantic import JsonValue

from skillgrow.files.hashing import digest
from skillgrow.llm import Message, Reply, ToolCall
from skillgrow.records import Record, Step, Trajectory, Usage

_DROPPED = "[This result was dropped to make room. Repeat the call if you need it.]"


class Turn(Record):
    """The user's words, the model's reply, or a tool's result."""

    text: str = ""
    reply: Reply | None = None
    answers: ToolCall | None = None
    failed: bool = False
    loaded: str | None = None
    """The skill that is active from here on."""

    @property
    def message(self) -> Message:
        if self.reply:
            return self.reply.message
        if self.answers:
            return {"role": "tool", "tool_call_id": self.answers.id, "content": self.text or "(no output)"}
        return {"role": "user", "content": self.text}


class Conversation:
    def __init__(self, entries: Iterable[Turn] = (), keep: Callable[[Turn], None] | None = None) -> None:
        self.entries = list(entries)
        self._keep = keep
        self._dropped: set[int] = set()

    def add(self, entry: Turn) -> None:
        if self._keep:
            self._keep(entry)
        self.entries.append(entry)

    @property
    def messages(self) -> list[Message]:
        return [
            entry.message | ({"content": _DROPPED} if index in self._dropped else {})
            for index, entry in enumerate(self.entries)
        ]

    @property
    def unanswered(self) -> Sequence[ToolCall]:
        """The calls of the last reply that have no result yet. They are answered in order."""
        for done, entry in enumerate(reversed(self.entries)):
            if not entry.answers:
                return entry.reply.tool_calls[done:] if entry.reply else ()
        return ()

    @property
    def finished(self) -> bool:
        """Whether it is the user's turn."""
        return not self.entries or bool(self.entries[-1].reply and not self.unanswered)

    @property
    def answer(self) -> str | None:
        """The model's last words, if the conversation ends with them."""
        reply = self.entries[-1].reply if self.entries else None
        return reply.text.strip() if reply else None

    @property
    def usage(self) -> Usage:
        return sum((entry.reply.usage for entry in self.entries if entry.reply), Usage())

    def make_room(self) -> bool:
        """Stop sending the older half of the long tool results. False if none is left to drop."""
        droppable = [
            index
            for index, entry in enumerate(self.entries)
            if entry.answers and not entry.loaded and len(entry.text) > len(_DROPPED)
            if index not in self._dropped
        ]
        self._dropped.update(droppable[: (len(droppable) + 1) // 2])
        return bool(droppable)

    def trajectory(self, skills: Iterable[str]) -> Trajectory:
        steps, active = [], None
        for entry in self.entries:
            active = entry.loaded or active
            if call := entry.answers:
                given = arguments_of(call)
                steps.append(
                    Step(
                        kind="tool",
                        tool=call.name,
                        arguments=given,
                        text=entry.text,
                        failed=entry.failed,
                        skill=active,
                    )
                )
            elif not entry.reply:
                steps.append(Step(kind="user", text=entry.text, skill=active))
            elif entry.reply.text:
                steps.append(Step(kind="assistant", text=entry.reply.text, skill=active))
        return Trajectory(
            id="t-" + digest([step.model_dump() for step in steps])[:12],
            format="skillgrow",
            task=steps[0].text if steps else "",
            steps=tuple(steps),
            skills=tuple(skills),
            usage=self.usage,
        )


def arguments_of(call: ToolCall) -> JsonValue:
    """The call's arguments, or the text that the model wrote if that is not JSON which can be stored."""
    try:
        arguments: JsonValue = json.loads(call.arguments)
        Step(kind="tool", arguments=arguments).model_dump_json()
    except (ValueError, RecursionError):
        return call.arguments
    return arguments
