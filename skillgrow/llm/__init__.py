"""The one model client: chat, tools, structured output, retries and usage."""

from skillgrow.llm.client import PING, AskAgent, Memo, ModelClient
from skillgrow.llm.messages import Message, Reply, ToolCall, ToolSpec
from skillgrow.llm.quoting import as_text, clip, file_text, quoted, quoted_within

__all__ = [
    "PING",
    "AskAgent",
    "Memo",
    "Message",
    "ModelClient",
    "Reply",
    "ToolCall",
    "ToolSpec",
    "as_text",
    "clip",
    "file_text",
    "quoted",
    "quoted_within",
]
