"""The output of `codex exec --json`, often with its standard error mixed in."""

import re

from skillgrow.traces.run import Reader
from skillgrow.traces.values import Json, first, mapping, number, text_of, word

_EVENTS = ("thread.started", "turn.started", "turn.completed", "turn.failed")
_LOGGED_ERROR = re.compile(r"(?:^|\s)ERROR:? +(?:[\w:]+: )?(.*)")
_CALLS = {
    "command_execution": ("command",),
    "file_change": ("changes",),
    "web_search": ("query",),
    "collab_tool_call": ("tool", "prompt"),
}


class CodexExec(Reader):
    format = "codex-exec"

    @staticmethod
    def claims(record: Json) -> bool:
        kind = word(record.get("type"))
        return kind in _EVENTS or (kind.startswith("item.") and "item" in record)

    def read_noise(self, line: str) -> None:
        # Standard error is the only place where Codex says that a skill did not load.
        super().read_noise(line)
        if logged := _LOGGED_ERROR.search(line[:2000]):
            self.error(logged[1])

    def read(self, record: Json) -> None:
        match record.get("type"):
            case "thread.started":
                self.begin(record.get("thread_id"))
            case "item.completed":
                self._read_item(mapping(record.get("item")))
            case "turn.completed":
                self.spend(record.get("usage"), total=True)
            case "turn.failed" | "error":
                self.error(text_of(mapping(record.get("error", record)).get("message")))

    def _read_item(self, item: Json) -> None:
        kind = word(first(item, "type", "item_type"))
        if kind in ("agent_message", "assistant_message"):
            self.say("assistant", text_of(item.get("text")))
        elif kind == "error":
            self.error(text_of(item.get("message")))
        elif kind == "mcp_tool_call":
            self.call("", f"{word(item.get('server'))}.{word(item.get('tool'))}", item.get("arguments"))
        elif kind in _CALLS:
            self.call("", kind, {key: item.get(key) for key in _CALLS[kind]})
        output = mapping(item.get("error")).get("message") or first(item, "aggregated_output", "result")
        failed = item.get("status") in ("failed", "declined") or bool(number(item.get("exit_code")))
        self.result("", text_of(output), failed)
