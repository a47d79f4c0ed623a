"""Cursor's agent transcripts. They record neither ids nor the results of calls."""

import re

from skillgrow.traces.formats.chat import Chat
from skillgrow.traces.values import Json, mapping, text_of

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Cursor(Chat):
    format = "cursor"

    @staticmethod
    def claims(record: Json) -> bool:
        return "role" in record and "type" not in record and "content" in mapping(record.get("message"))

    def read(self, record: Json) -> None:
        if _UUID.fullmatch(self.source.stem):
            self.begin(self.source.stem)
        if self.claims(record):
            self.read_message({"role": record["role"], "content": record["message"]["content"]})
        elif record.get("type") == "turn_ended" and record.get("status") == "error":
            self.error(text_of(record.get("error")))

    def say(self, kind: str, text: str, speaker: str | None = None) -> None:
        """What the user typed is marked off from what the editor attached. Reasoning is blanked out."""
        attached, marked, rest = text.partition("<user_query>")
        if kind == "user" and marked:
            super().say("system", attached)
            text = rest.partition("</user_query>")[0]
        super().say(kind, text.removesuffix("[REDACTED]").strip(), speaker)
