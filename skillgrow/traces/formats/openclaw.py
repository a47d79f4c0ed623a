"""OpenClaw: a session transcript, or events.jsonl and session-branch.json from `export-trajectory`."""

from skillgrow.traces.attribution import offered_skills
from skillgrow.traces.run import Reader
from skillgrow.traces.values import Json, decoded, first, mapping, mappings, random_id, text_of, word

_CALLS = ("toolCall", "toolUse", "functionCall")


class OpenClaw(Reader):
    format = "openclaw"
    _snapshot: tuple[Json, ...] = ()
    _has_transcript = False

    @staticmethod
    def claims(record: Json) -> bool:
        kind = record.get("type")
        if kind is None:
            return "entries" in record and "leafId" in record
        return (
            (kind == "message" and isinstance(record.get("message"), dict))
            or (kind == "session" and "id" in record)
            or record.get("traceSchema") == "openclaw-trajectory"
        )

    def read(self, record: Json) -> None:
        if "traceSchema" in record:
            self._read_event(record)
        elif "entries" in record:
            self.begin(mapping(record.get("header")).get("id"))
            for self.position, entry in enumerate(mappings(record["entries"]), 1):
                self._read_message(mapping(entry.get("message")))
        elif record.get("type") == "session":
            self.begin(record.get("id"))
        else:
            self.event = random_id(record.get("id"))
            self._read_message(mapping(record.get("message")))

    def close(self) -> None:
        # The runtime's own file has no transcript events, only snapshots of the conversation.
        if not self._has_transcript:
            for message in self._snapshot:
                self._read_message(message)
        super().close()

    def _read_event(self, event: Json) -> None:
        """A `tool.call` event repeats a block of the assistant's message, so it is passed over."""
        self.begin(event.get("sessionId"))
        data = mapping(event.get("data"))
        if isinstance(data.get("message"), dict):
            self._has_transcript = True
            self._read_message(data["message"])
        listed = [word(skill.get("name")) for skill in mappings(mapping(data.get("skills")).get("entries"))]
        if skills := listed or offered_skills(word(data.get("systemPrompt"))):
            self.run.facts["skills"] = skills
        if event.get("type") == "model.completed":
            self._snapshot = tuple(mappings(data.get("messagesSnapshot")))
            if data.get("promptError"):
                self.error(text_of(data["promptError"]))

    def _read_message(self, message: Json) -> None:
        role, content = message.get("role"), message.get("content")
        if role == "toolResult":
            self.result(message.get("toolCallId"), text_of(content), message.get("isError") is True)
        elif role == "user":
            self.say("user", text_of(content))
        elif role == "assistant" and message.get("model") != "delivery-mirror":
            for block in [{"text": content}] if isinstance(content, str) else mappings(content):
                if block.get("type") in _CALLS:
                    self.call(block.get("id"), block.get("name"), decoded(first(block, "arguments", "input")))
                else:
                    self.pass_over(block)
                    self.say("assistant", word(block.get("text")))
            usage = mapping(message.get("usage"))
            self.spend(usage, mapping(usage.get("cost")).get("total"))
            if message.get("stopReason") == "error":
                self.error(text_of(message.get("errorMessage")))
