"""Putting other people's text into a prompt as data."""

import json
import re
from collections.abc import Mapping

from skillgrow.files.text import detect_encoding

_SHORTEST_CLIP = 80


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def file_text(data: bytes) -> str | None:
    """The text of a file, or None for a binary one."""
    encoding = detect_encoding(data[:65536])
    return data.decode(encoding, errors="replace").replace("\r\n", "\n") if encoding else None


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


def quoted_within(parts: Mapping[str, str], size: int) -> str:
    """Labelled texts in about `size` characters. Short ones stay whole, and long ones share what is left."""
    spare, longest = size - sum(map(len, parts)), size
    for index, length in enumerate(sorted(map(len, parts.values()))):
        if length > (share := spare // (len(parts) - index)):
            longest = max(share, _SHORTEST_CLIP)
            break
        spare -= length
    return "\n".join(quoted(label, clip(text, longest)) for label, text in parts.items())
