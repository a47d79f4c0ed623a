"""The file that `msagent --trace-jsonl` writes. It does not hold the prompt."""

from skillgrow.traces.run import Reader
from skillgrow.traces.values import Json, decoded, mapping, mappings, text_of, word


class MsAgent(Reader):
    format = "msagent"

    @staticmethod
    def claims(record: Json) -> bool:
        kind = record.get("type")
        if kind in ("tool_call", "tool_result"):
            return "item_id" in record
        return kind in ("session_started", "session_finished", "assistant_message", "token_usage")

    def read(self, record: Json) -> None:
        origin = word(record.get("origin"))
        speaker = None if origin.lower() in ("", "main") else origin
        match record.get("type"):
            case "session_started":
                self.begin(record.get("thread_id"))
            case "assistant_message":
                self.say("assistant", _spoken(record.get("content")), speaker)
            case "tool_call":
                self.call(record.get("item_id"), record.get("tool"), record.get("input"), speaker)
            case "tool_result":
                output = mapping(record.get("output"))
                text = text_of(output.get("content", record.get("output")))
                self.result(record.get("item_id"), text, output.get("is_error") is True)
            case "token_usage":
                self.spend(record.get("usage"))
            case "session_finished":
                self.spend(record.get("token_usage"), total=True)
            case "error":
                self.error(f"{word(record.get('error_type')) or 'Error'}: {text_of(record.get('message'))}")


def _spoken(content: object) -> str:
    """A list of content blocks is recorded as a JSON string."""
    blocks = mappings(decoded(content))
    if blocks and all("type" in block for block in blocks):
        return "\n".join(word(block.get("text")) for block in blocks).strip()
    return text_of(content)
