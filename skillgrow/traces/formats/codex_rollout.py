"""Codex's sessions under ~/.codex/sessions. Events that repeat a response item are not counted again."""

import re
import shlex
from typing import Any

from skillgrow.traces.attribution import offered_skills
from skillgrow.traces.run import Reader, clipped
from skillgrow.traces.values import Json, decoded, first, mapping, number, text_of, word

_WRAPPERS = ("response_item", "event_msg", "session_meta", "turn_context", "compacted")
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d+)", re.M)
_SCRIPT_TOOLS = ("exec", "wait")
_SCRIPTED_ITEMS = ("CommandExecution", "FileChange", "McpToolCall")


class CodexRollout(Reader):
    format = "codex-rollout"
    _origin = ""
    """The thread whose history this one starts with. A fork copies it step for step."""
    _script: Json | None = None
    """The latest call, if it runs JavaScript. Its output does not say whether its commands failed."""

    @staticmethod
    def claims(record: Json) -> bool:
        return ("payload" in record and record.get("type") in _WRAPPERS) or "record_type" in record

    def read(self, record: Json) -> None:
        payload = mapping(record.get("payload"))
        self.event = f"{self._origin}/{len(self.run.steps)}" if self._origin else ""
        match record.get("type"):
            case "session_meta":
                # A fork's own header is followed by a copy of its parent's.
                if payload.get("id") != self._origin:
                    self.begin(payload.get("id"))
                self._origin = word(payload.get("forked_from_id") or payload.get("id"))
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
            case "item_completed":
                self._read_scripted(mapping(event.get("item")))
            case "error" | "stream_error":
                self.error(text_of(event.get("message")))
            case "task_complete" if event.get("error"):
                self.error(text_of(mapping(event["error"]).get("message", event["error"])))

    def _read_scripted(self, item: Json) -> None:
        """Something that a script did. The call takes the command that failed first, or else the last."""
        script = self._script
        if script is None or script.get("failed") or item.get("type") not in _SCRIPTED_ITEMS:
            return
        if command := item.get("command"):
            line = shlex.join(map(str, command)) if isinstance(command, list) else command
            source = mapping(script["arguments"]).get("script", script["arguments"])
            script["arguments"] = {"command": line, "script": source}
        code = word(item.get("exit_code"))
        if item.get("status") in ("failed", "declined") or number(code):
            printed = text_of(first(item, "aggregated_output", "stderr", "error", "result"))
            script.update(failed=True, text=clipped(f"Exit code {code}\n{printed}" if code else printed))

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
            call = self.call(item.get("call_id"), item.get("name") or kind.removesuffix("_call"), arguments)
            self._script = call if call["tool"] in _SCRIPT_TOOLS else None
        elif kind.endswith("_output"):
            text, failed = _output(first(item, "output", "tools"))
            if (waiting := self.awaits(item.get("call_id"))) and waiting.get("failed"):
                text, failed = waiting["text"], True
            self.result(item.get("call_id"), text, failed)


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
        return text, text.startswith("Script failed")
    if status[1] == "0":
        return printed if divider else text, False
    return f"Exit code {status[1]}\n{printed}" if divider else text, True
