"""OpenAI chat messages: a bare list, one a line, or under a key beside the run's reward."""

from typing import Any

from skillgrow.traces.attribution import offered_skills
from skillgrow.traces.outcomes import outcome_of
from skillgrow.traces.run import Reader
from skillgrow.traces.values import Json, decoded, first, mapping, mappings, number, text_of, word

_LISTS = ("messages", "traj", "history", "conversation", "trajectory")
_KINDS = {"user": "user", "human": "user", "system": "system", "developer": "system"}


def messages_in(record: Json) -> list[Json]:
    for key in _LISTS:
        if (messages := mappings(record.get(key))) and "role" in messages[0]:
            return messages
    return []


class Chat(Reader):
    format = "openai-chat"
    _last_position = 0
    _is_team = False

    @staticmethod
    def claims(record: Json) -> bool:
        if "role" in record:
            return "type" not in record and ("content" in record or "tool_calls" in record)
        return "type" not in record and bool(messages_in(record))

    def read(self, record: Json) -> None:
        if "role" in record:
            if self.position <= self._last_position:
                self.end()
            self._last_position = self.position
            self.read_message(record)
        elif messages := messages_in(record):
            self.end()
            self.read_facts(record)
            for self.position, message in enumerate(messages, 1):
                self.read_message(message)
            self.end()

    def read_facts(self, record: Json) -> None:
        """What the run's wrapper says. A benchmark's answers and labels are left where they are."""
        facts = self.run.facts
        facts.update(
            outcome_of(number(first(record, "reward", "is_correct", "is_corrected", "resolved", "passed")))
        )
        facts["task_id"] = word(first(record, "task_id", "instance_id", "question_ID"))
        if "trial" in record:
            facts["session"] = f"{facts['task_id']}/{word(record['trial'])}"
        # In a team's log the task stands apart, and a named "user" is just another agent.
        self._is_team = isinstance(record.get("question"), str)
        if self._is_team:
            facts["task"] = record["question"]
        self.spend(record.get("usage"))

    def read_message(self, message: Json) -> None:
        role, name, content = word(message.get("role")), word(message.get("name")), message.get("content")
        if role in ("tool", "function"):
            self._read_result(message.get("tool_call_id"), text_of(content), message)
            return
        kind = "assistant" if name and self._is_team else _KINDS.get(role, "assistant")
        speaker = name or (None if role in _KINDS or role == "assistant" else role)
        if kind == "system" and (skills := offered_skills(text_of(content))):
            self.run.facts["skills"] = skills
        self._read_content(kind, content, speaker)
        for call in mappings(message.get("tool_calls")) or mappings([message.get("function_call")]):
            function = mapping(call.get("function")) or call
            self.call(
                call.get("id"), function.get("name"), decoded(first(function, "arguments", "args")), speaker
            )

    def _read_content(self, kind: str, content: Any, speaker: str | None) -> None:
        """Anthropic's messages differ only in keeping calls and results among the content."""
        blocks = mappings(content)
        said = [block for block in blocks if block.get("type") not in ("tool_use", "tool_result", "thinking")]
        self.say(kind, text_of(said if blocks else content), speaker)
        for block in blocks:
            if block.get("type") == "tool_use":
                self.call(block.get("id"), block.get("name"), block.get("input"), speaker)
            elif block.get("type") == "tool_result":
                self._read_result(block.get("tool_use_id"), text_of(block.get("content")), block)
            else:
                self.pass_over(block)

    def _read_result(self, call_id: Any, text: str, marks: Json) -> None:
        failed = text.startswith("Error") or marks.get("is_error") is True or marks.get("status") == "error"
        self.result(call_id, text, failed)
