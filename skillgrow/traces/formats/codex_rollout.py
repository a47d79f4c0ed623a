"""Codex's sessions under ~/.codex/sessions. Events that repeat a response item are not counted again."""

import re
from typing import Any

from skillgrow.traces.attribution import offered_skills
from skillgrow.traces.run import Reader
from skillgrow.traces.values import Json, decoded, first, mapping, number, text_of, word

_WRAPPERS = ("response_item", "event_msg", "session_meta", "turn_context", "compacted")
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d+)", re.M)


class CodexRollout(Reader):
    format = "codex-rollout"

    @staticmethod
    def claims(record: Json) -> bool:
        return ("payload" in record and record.get("type") in _WRAPPERS) or "record_type" in record

    def read(self, record: Json) -> None:
        payload = mapping(record.get("payload"))
        match record.get("type"):
            case "session_meta":
                self.begin(payload.get("id"))
            case "event_msg":
                self._read_event(payload)
            case "response_item":
                self._read_item(payload)
            case _ if not payload:
                # In early versions an item had no wrapper.
                self._read_item(record)

    def _read_event(self, event: Json) -> None:
        match event.get("type"):
            case "token_count":
                self.spend(mapping(event.get("info")).get("total_token_usage"), total=True)
            case "error" | "stream_error":
                self.error(text_of(event.get("message")))
            case "task_complete" if event.get("error"):
                self.error(text_of(mapping(event["error"]).get("message", event["error"])))

    def _read_item(self, item: Json) -> None:
        kind = word(item.get("type"))
        if kind == "message":
            role = item.get("role") if item.get("role") in ("user", "assistant") else "system"
            content = item.get("content")
            for text in map(text_of, content if isinstance(content, list) else [content]):
                if role != "assistant" and (skills := offered_skills(text)):
                    self.run.facts["skills"] = skills
                self.say(word(role), text)
        elif kind.endswith("_call"):
            arguments = decoded(first(item, "arguments", "input", "action"))
            self.call(item.get("call_id"), item.get("name") or kind.removesuffix("_call"), arguments)
        elif kind.endswith("_output"):
            self.result(item.get("call_id"), *_output(first(item, "output", "tools")))


def _output(output: Any) -> tuple[str, bool]:
    wrapped = mapping(decoded(output))
    if "metadata" in wrapped and "output" in wrapped:
        return text_of(wrapped["output"]), bool(number(mapping(wrapped["metadata"]).get("exit_code")))
    if isinstance(output, dict) and "content" in output:
        output = output["content"]
    text = text_of(output)
    # Only the header counts: a command may well print the same words.
    header, divider, printed = text.partition("\nOutput:\n")
    status = _EXIT.search(header[:500])
    if not status:
        return text, False
    failed = status[1] != "0"
    return (f"Exit code {status[1]}\n" * failed + printed if divider else text), failed
