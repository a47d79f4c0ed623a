"""Gemini CLI's sessions: one JSON document, or a log in which a message is written again as it grows."""

import re
from typing import Any

from skillgrow.traces.run import Reader
from skillgrow.traces.values import Json, first, mapping, mappings, random_id, text_of, word

_MESSAGES = ("user", "gemini", "info", "warning", "error")
_EXIT = re.compile(r"^Exit Code: (-?\d+)", re.M)


def spoken(parts: Any) -> str:
    """The text among Gemini's parts, without the model's thoughts."""
    if isinstance(parts, str):
        return parts
    texts = [word(part.get("text")) for part in mappings(parts) if not part.get("thought")]
    return "\n".join(filter(None, texts))


def response_text(part: Json) -> str:
    response = mapping(part.get("functionResponse")).get("response")
    return text_of(first(mapping(response), "error", "output") or response or part.get("text"))


class GeminiCli(Reader):
    format = "gemini-cli"

    def __init__(self) -> None:
        super().__init__()
        self._messages: dict[str, tuple[int, Json]] = {}
        """The latest record of each message, with the position of its first."""

    @staticmethod
    def claims(record: Json) -> bool:
        if "type" in record:
            return (
                record["type"] in _MESSAGES and {"id", "content"} <= record.keys() and "message" not in record
            )
        is_header = "sessionId" in record and "projectHash" in record
        return is_header or any(key in record for key in ("$set", "$rewindTo", "$patch"))

    def read(self, record: Json) -> None:
        """Messages that the user rewound are kept, since they did happen."""
        if "projectHash" in record:
            if record.get("sessionId") != self.run.facts.get("session"):
                self._flush()
            self.begin(record.get("sessionId"))
            for position, message in enumerate(mappings(record.get("messages")), 1):
                self._keep(message, position)
        elif "type" in record:
            self._keep(record, self.position)
        for message in mappings(mapping(record.get("$set")).get("messages")):
            self._keep(message, self.position)

    def cut(self) -> None:
        newest = [self._messages.popitem()] if self._messages else []
        self._flush()
        super().cut()
        self._messages.update(newest)

    def close(self) -> None:
        self._flush()
        super().close()

    def _keep(self, message: Json, position: int) -> None:
        key = word(message.get("id")) or f"at {position}"
        if key in self._messages:
            position = self._messages[key][0]
        self._messages[key] = position, message
        self.size += len(str(message))

    def _flush(self) -> None:
        for position, message in self._messages.values():
            self.position = position
            self._read_message(message)
        self._messages.clear()

    def _read_message(self, message: Json) -> None:
        kind, text = message.get("type"), spoken(message.get("content"))
        self.event = random_id(message.get("id"))
        if kind == "error":
            self.error(text)
        elif kind == "user":
            typed, _, attached = text.partition("\n--- Content from referenced files ---\n")
            self.say("user", typed)
            self.say("system", attached)
        else:
            self.say("assistant" if kind == "gemini" else "system", text)
        self.spend(message.get("tokens"))
        self.spend({"output": mapping(message.get("tokens")).get("thoughts")})
        for call in mappings(message.get("toolCalls")):
            self._read_call(call)

    def _read_call(self, call: Json) -> None:
        text = "\n".join(map(response_text, mappings(call.get("result")))) or word(call.get("resultDisplay"))
        # A command that fails still has the status "success". Its exit code follows what it printed.
        codes = _EXIT.findall(text) if "command" in mapping(call.get("args")) else []
        failed = call.get("status") == "error" or (bool(codes) and codes[-1] != "0")
        self.call("", call.get("name"), call.get("args"))
        self.result("", text, failed)
