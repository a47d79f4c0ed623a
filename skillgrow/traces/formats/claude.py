"""Claude Code: `--output-format stream-json`, and the sessions under ~/.claude/projects."""

import re

from skillgrow.traces.attribution import bare_name
from skillgrow.traces.run import SUB_AGENT, Reader
from skillgrow.traces.values import Json, first, mapping, mappings, text_of, word

_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use")
_LISTED = re.compile(r"^- ([\w.:-]*\w)(?:: |$)", re.M)
_COMMAND = re.compile(r"<command-name>([^<]*)</command-name>(?:.*?<command-args>(.*?)</command-args>)?", re.S)


class ClaudeStream(Reader):
    format = "claude-stream"
    _last_reply = ""

    @staticmethod
    def claims(record: Json) -> bool:
        kind = record.get("type")
        if kind in ("user", "assistant"):
            return "message" in record
        return kind in ("system", "result") and "subtype" in record

    def read(self, record: Json) -> None:
        kind, self.event = record.get("type"), word(record.get("uuid"))
        if "session" not in self.run.facts or record.get("subtype") == "init":
            self.begin(first(record, "session_id", "sessionId"))
        if kind in ("user", "assistant"):
            self._read_message(kind, record)
        elif kind == "attachment":
            self._read_attachment(mapping(record.get("attachment")))
        elif kind == "result":
            self._read_result(record)
        elif record.get("subtype") == "init" and isinstance(skills := record.get("skills"), list):
            self.run.facts["skills"] = [bare_name(word(mapping(s).get("name", s))) for s in skills]
        elif record.get("subtype") in ("api_error", "api_retry"):
            self.error(f"API Error: {text_of(record.get('error'))}")

    def _read_message(self, kind: str, record: Json) -> None:
        message = mapping(record.get("message"))
        content = message.get("content")
        if record.get("isApiErrorMessage") or (kind == "assistant" and record.get("error")):
            self.error(text_of(content))
            return
        # Every block of one reply is a record of its own, and each repeats the reply's usage.
        if kind == "assistant" and (reply := word(message.get("id"))) != self._last_reply:
            self._last_reply = reply
            self.spend(message.get("usage"))
        speaker = SUB_AGENT if record.get("parent_tool_use_id") or record.get("isSidechain") else None
        if kind == "user" and (
            speaker or any(map(record.get, ("isSynthetic", "isMeta", "isCompactSummary")))
        ):
            kind = "system"
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else mappings(content):
            if block.get("type") == "text":
                self.say(kind, _as_typed(text_of(block)), speaker)
            elif block.get("type") in _CALLS:
                self.call(block.get("id"), block.get("name"), block.get("input"), speaker)
            elif "tool_use_id" in block:
                if call := self.awaits(block["tool_use_id"]):
                    self.run.delegations[word(mapping(record.get("toolUseResult")).get("agentId"))] = call
                self.result(
                    block["tool_use_id"], text_of(block.get("content")), block.get("is_error") is True
                )
            else:
                self.pass_over(block)
        if "tool_calls" in message:
            self.pass_over({"type": "tool_call"})

    def _read_attachment(self, attachment: Json) -> None:
        """A session on disk lists its skills in instalments."""
        if attachment.get("type") == "skill_listing":
            names = map(bare_name, _LISTED.findall(word(attachment.get("content"))))
            self.run.facts["skills"] = list(dict.fromkeys([*self.run.facts.get("skills", ()), *names]))

    def _read_result(self, record: Json) -> None:
        """`success` means only that the run finished, so it sets no outcome."""
        self.spend(record.get("usage"), record.get("total_cost_usd"), total=True)
        self.spend_by_model(mapping(record.get("modelUsage")).values())
        text = text_of(record.get("result") or record.get("errors"))
        if record.get("is_error") or word(record.get("subtype")).startswith("error"):
            self.error(text or word(record.get("subtype")))
        elif not any(step["kind"] == "assistant" for step in reversed(self.run.steps)):
            self.say("assistant", text)


class ClaudeSession(ClaudeStream):
    format = "claude-session"

    @staticmethod
    def claims(record: Json) -> bool:
        return "type" in record and (
            "parentUuid" in record or "isSidechain" in record or "leafUuid" in record
        )


def _as_typed(text: str) -> str:
    """A slash command as the user typed it."""
    command = _COMMAND.search(text) if text.startswith("<command-") else None
    return f"{command[1]} {command[2] or ''}".strip() if command else text
