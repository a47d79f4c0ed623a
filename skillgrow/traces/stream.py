"""A file as a stream of JSON objects, whether it holds lines, an array, indented documents or a database."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from skillgrow import limits
from skillgrow.files.text import detect_encoding
from skillgrow.traces.formats.opencode import sessions_in

Entry = tuple[int, dict[str, Any] | str]
"""A position counted from 1, and the object there or else the text that is not one."""

_HEAD = 65536
_DOCUMENT = re.compile(r'\s*(\[\s*[{\[]|\{[ \t]*\n|\{[^\n]*[,\[{]\n[ \t]+["{])')
_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")


def entries(path: Path) -> Iterator[Entry]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rb") as raw:
        head = raw.read(_HEAD)
    if head.startswith(b"SQLite format 3\0"):
        yield from enumerate(sessions_in(path), 1)
        return
    encoding = _encoding(head)
    with opener(path, "rt", encoding=encoding, errors="replace") as stream:
        is_document = _DOCUMENT.match(stream.read(4096))
        stream.seek(0)
        yield from _values(stream) if is_document else _lines(stream)


def _encoding(head: bytes) -> str:
    encoding = detect_encoding(head) or "utf-8"
    if encoding.startswith("utf"):
        return encoding
    # A line that was cut off inside a character does not make the file a legacy one.
    text = head.decode("utf-8", "replace")
    return "utf-8" if text.count("\ufffd") * 4 < sum(not c.isascii() for c in text) else encoding


def _lines(stream: IO[str]) -> Iterator[Entry]:
    number = 0
    while line := stream.readline(limits.TEXT_FILE_BYTES):
        number += 1
        try:
            value = json.loads(line)
        except (ValueError, RecursionError):
            value = None
        if isinstance(value, dict):
            yield number, value
        elif not line.isspace():
            yield number, line[:_HEAD].strip()
        while len(line) == limits.TEXT_FILE_BYTES and not line.endswith("\n"):
            line = stream.readline(limits.TEXT_FILE_BYTES)


def _values(stream: IO[str]) -> Iterator[Entry]:
    """The items of top-level arrays, one at a time. Each new array counts from 1 again."""
    decode = json.JSONDecoder().raw_decode
    text, start, number = "", 0, 0
    while True:
        gap = _BETWEEN_VALUES.match(text, start)
        assert gap
        start, number = gap.end(), 0 if "[" in gap[0] else number
        try:
            value, start = decode(text, start)
        except (ValueError, RecursionError):
            rest = text[start:]
            more = stream.read(max(len(rest), limits.MB)) if len(rest) < limits.TEXT_FILE_BYTES else ""
            if more:
                text, start = rest + more, 0
                continue
            if rest:
                yield number + 1, rest[:_HEAD]
            return
        number += 1
        yield number, value if isinstance(value, dict) else str(value)
