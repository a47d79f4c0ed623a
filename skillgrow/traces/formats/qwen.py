"""Qwen Code's sessions, which put Gemini's parts into Claude Code's envelope."""

from skillgrow.traces.formats.claude import ClaudeSession
from skillgrow.traces.formats.gemini import response_text, spoken
from skillgrow.traces.run import SUB_AGENT
from skillgrow.traces.values import Json, mapping, mappings, text_of, word


class QwenCode(ClaudeSession):
    format = "qwen-code"

    @staticmethod
    def claims(record: Json) -> bool:
        return "uuid" in record and ("parts" in mapping(record.get("message")) or "systemPayload" in record)

    def read(self, record: Json) -> None:
        self.event = word(record.get("uuid"))
        if "session" not in self.run.facts:
            self.begin(record.get("sessionId"))
        speaker = SUB_AGENT if record.get("isSidechain") else None
        parts = mappings(mapping(record.get("message")).get("parts"))
        if record.get("type") == "assistant":
            self.say("assistant", spoken(parts), speaker)
        else:
            is_typed = record.get("type") == "user" and record.get("provenance", "real_user") == "real_user"
            self.say("user" if is_typed and not speaker else "system", spoken(parts), speaker)
        status = mapping(record.get("toolCallResult")).get("status")
        for part in parts:
            if call := mapping(part.get("functionCall")):
                self.call(call.get("id") or call.get("name"), call.get("name"), call.get("args"), speaker)
            elif answer := mapping(part.get("functionResponse")):
                failed = status == "error" if status else bool(mapping(answer.get("response")).get("error"))
                self.result(answer.get("id") or answer.get("name"), response_text(part), failed)
        usage = mapping(record.get("usageMetadata"))
        self.spend({"input": usage.get("promptTokenCount"), "output": usage.get("candidatesTokenCount")})
        # Telemetry repeats every call, but it alone records the provider's errors.
        event = mapping(mapping(record.get("systemPayload")).get("uiEvent"))
        if word(event.get("event.name")).endswith("api_error"):
            self.error(f"API Error: {text_of(event.get('error_message') or event.get('error'))}")
