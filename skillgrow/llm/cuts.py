"""Noticing that a server cut a prompt to fit its context, which shows only in the tokens that it counts.

The sign is a count of fewer tokens than the prompt has words, so a slight cut goes unseen.
"""

import re
from collections.abc import Sequence
from typing import Literal

from skillgrow.llm.messages import Message

# No common tokenizer fits more than a word, or three Chinese characters, in a token.
_AT_LEAST_A_TOKEN = re.compile(r"[\u3000-\u9fff]{1,3}|[^\s\u3000-\u9fff]+")
_BYTES_A_TOKEN = 4
_SMALLEST_CONTEXT = 1_000
_MARGIN = 0.9
_CONTEXT_STEP = 1024
_SLACK = 8


def was_cut(messages: Sequence[Message], counted: int, *, local: bool) -> Literal["yes", "maybe", "no"]:
    """A hosted gateway may count in its own way, so there a low count must also be a context's size."""
    text = "\n".join(str(message["content"] or "") for message in messages)
    if counted < _SMALLEST_CONTEXT or counted * _BYTES_A_TOKEN >= len(text.encode(errors="replace")):
        return "no"
    if counted < _MARGIN * len(_AT_LEAST_A_TOKEN.findall(text)):
        near_a_context_size = (counted + _SLACK) % _CONTEXT_STEP <= 2 * _SLACK
        return "yes" if local or near_a_context_size else "maybe"
    return "maybe" if counted % _CONTEXT_STEP == 0 else "no"
