"""Putting other people's text into a prompt as data."""

import json
import re


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def clip(text: str, size: int) -> str:
    """The start and the end of a long text. Errors and conclusions tend to come last."""
    if len(text) <= size:
        return text
    head, gap = size * 2 // 3, len(text) - size
    return f"{text[:head]}\n[... {gap} characters left out ...]\n{text[head + gap :]}"


def quoted(label: str, text: str) -> str:
    """Text word for word, in a fence that is longer than any inside it, so that it cannot close it."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{' '.join(label.split())}:\n{fence}\n{text}\n{fence}"
