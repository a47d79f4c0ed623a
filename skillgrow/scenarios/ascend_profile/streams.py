"""Profiles as streams of text, since they may be packed or larger than memory."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from skillgrow.kit import InputError, detect_encoding

_SAMPLE = 1 << 16


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """A stray byte, as in a kernel's name or a program's output, is replaced."""
    try:
        with path.open("rb") as stream:
            opener = gzip.open if stream.read(2) == b"\x1f\x8b" else open
        with opener(path, "rb") as stream:
            encoding = detect_encoding(stream.read(_SAMPLE)) or "utf-8"
        with opener(path, "rt", encoding=encoding, errors="replace") as text:
            yield text
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"cannot be read ({getattr(error, 'strerror', None) or error}).",
            file=path,
            hint="Check its permissions, and that it was copied whole.",
        ) from error
