"""Copilot CLI's events.jsonl. A call is announced, started and completed under one id."""

from skillgrow.traces.attribution import bare_name, offered_skills
from skillgrow.traces.run import SUB_AGENT, Reader
from skillgrow.traces.values import Json, decoded, first, mapping, mappings, random_id, text_of, word

_EVENTS = ("session.", "user.message", "system.message", "assistant.", "tool.execution_")


class CopilotCli(Reader):
    format = "copilot-cli"

    @staticmethod
    def claims(record: Json) -> bool:
        return (
            word(record.get("type")).startswith(_EVENTS)
            and isinstance(record.get("data"), dict)
            and "traceSchema" not in record
        )

    def read(self, record: Json) -> None:
        data, call_id = mapping(record.get("data")), mapping(record.get("data")).get("toolCallId")
        self.event = random_id(record.get("id"))
        speaker = SUB_AGENT if data.get("parentToolCallId") else None
        text = text_of(data.get("content"))
        match record.get("type"):
            case "session.start":
                self.begin(data.get("sessionId"))
            case "system.message":
                if skills := offered_skills(text):
                    self.run.facts["skills"] = skills
                self.say("system", text)
            case "user.message":
                self.say("system" if speaker else "user", text, speaker)
            case "assistant.message":
                self.say("assistant", text, speaker)
                self.spend({"output": data.get("outputTokens")})
                for call in mappings(data.get("toolRequests")):
                    self.call(
                        call.get("toolCallId"), call.get("name"), decoded(call.get("arguments")), speaker
                    )
            case "tool.execution_start" if not self.awaits(call_id):
                self.call(call_id, data.get("toolName"), decoded(data.get("arguments")), speaker)
            case "tool.execution_complete":
                outcome = first(data, "error", "result")
                said = first(mapping(outcome), "message", "content")
                self.result(call_id, text_of(outcome if said is None else said), data.get("success") is False)
            case "skill.invoked" if name := bare_name(word(data.get("name"))):
                self.say("system", f"Skill invoked: {name}", speaker)
                self.run.steps[-1]["skill"] = name
            case "session.error":
                self.error(text_of(data.get("message")))
            case "session.shutdown":
                self.spend_by_model(
                    mapping(m).get("usage") for m in mapping(data.get("modelMetrics")).values()
                )
