"""Text in whatever encoding it was saved in."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.wording import phrase

_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "gb18030",
    "big5hkscs",
    "cp1252",
)
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_ASCII_RUN = re.compile(rb"[ -~]{8,}")
_CONTROLS_AS_SPACES = bytes.maketrans(bytes([*range(1, 32), 127]), b" " * 32)
"""A log's colour codes do not make it binary data. Only NUL does."""
_FENCED = re.compile(r"(\s*)```\w*[ \t]*(\n.*\n)```\s*", re.DOTALL)
_SAMPLE_BYTES = 200_000


def read_bytes(path: Path, limit: int = limits.TEXT_FILE_BYTES) -> bytes:
    try:
        size = path.stat().st_size
        if size > limit:
            raise InputError(
                phrase(
                    "the file has {size} MB, over the limit of {limit} MB.",
                    size=size // limits.MB,
                    limit=limit // limits.MB,
                ),
                file=path,
                hint=phrase("Split it into smaller files."),
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            phrase("cannot be read ({cause}).", cause=error.strerror),
            file=path,
            hint=phrase("Check the path and its permissions."),
        ) from error


def detect_encoding(data: bytes) -> str | None:
    """Name the codec of a file, or of its first bytes. None means that it is not text."""
    return _detected(_sample(data))


@lru_cache(maxsize=32)  # A search reads the same few files of a skill thousands of times.
def _detected(sample: bytes) -> str | None:
    import chardet

    found = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False)
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]  # An edit may add any character.


def _sample(data: bytes) -> bytes:
    """The bytes that tell encodings apart. A few Chinese words among much ASCII would be outweighed."""
    first = _NOT_ASCII.search(data)
    start = first.start() // 1024 * 1024 if first else 0
    window = data[start : start + _SAMPLE_BYTES].translate(_CONTROLS_AS_SPACES)
    return _ASCII_RUN.sub(_shortened, window)


def _shortened(run: re.Match[bytes]) -> bytes:
    """Its two ends. An even number of bytes is left out, which keeps UTF-16 in step."""
    return run[0][: 2 + len(run[0]) % 2] + run[0][-2:]


def decode(data: bytes, source: Path) -> tuple[str, str]:
    """Return the text, with its line ends as they are, and the codec that was used."""
    if encoding := detect_encoding(data):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding), encoding
    raise InputError(
        phrase("this is not text in a known encoding."), file=source, hint=phrase("Save it as UTF-8.")
    )


def read_text(path: Path, limit: int = limits.TEXT_FILE_BYTES) -> str:
    """Read a text file, with every line end as a newline."""
    text, _ = decode(read_bytes(path, limit), path)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """Data that was pasted from a chat, without the code fence round it. Its lines keep their numbers."""
    fenced = _FENCED.fullmatch(text)
    return fenced[1] + fenced[2] if fenced else text
