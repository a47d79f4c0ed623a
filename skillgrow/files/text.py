"""Text in whatever encoding it was saved in."""

import codecs
from pathlib import Path

from skillgrow import limits
from skillgrow.errors import InputError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int = limits.TEXT_FILE_BYTES) -> bytes:
    try:
        size = path.stat().st_size
        if size > limit:
            raise InputError(
                f"the file has {size // limits.MB} MB, over the limit of {limit // limits.MB} MB.",
                file=path,
                hint="Split it into smaller files.",
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"cannot be read ({error.strerror}).", file=path, hint="Check the path and its permissions."
        ) from error


def detect_encoding(data: bytes) -> str | None:
    """Name the codec of a file, or of its first bytes. None means that it is not text."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" in data:
        even, odd = data[0::2].count(0), data[1::2].count(0)
        if max(even, odd) > len(data) / 8 and min(even, odd) * 4 < max(even, odd):
            return "utf-16-le" if odd > even else "utf-16-be"
        return None
    if _decoded(data, "utf-8") is not None:
        return "utf-8"
    return _legacy_encoding(data)


def _decoded(data: bytes, encoding: str) -> str | None:
    """Decode, allowing for a last character that a sample of the file has cut in two."""
    try:
        return codecs.getincrementaldecoder(encoding)().decode(data, final=len(data) < 4096)
    except UnicodeDecodeError:
        return None


def _legacy_encoding(data: bytes) -> str | None:
    # Statistical detectors guess badly on a short, mostly ASCII table. Almost any Western text also
    # decodes as GBK, but only as rare characters, so Chinese must fall within the common set.
    for encoding, common in (("gb18030", "gb2312"), ("big5", "big5")):
        wide = "".join(c for c in _decoded(data, encoding) or "" if not c.isascii())
        kept = len(wide.encode(common, "ignore")) // 2
        if wide and kept >= 0.9 * len(wide) and _mostly_paired(data):
            return encoding
    return "cp1252" if _decoded(data, "cp1252") is not None else None


def _mostly_paired(data: bytes) -> bool:
    """Chinese puts its high bytes side by side; an accented Western letter stands alone."""
    high = [i for i, byte in enumerate(data[:65536]) if byte > 127]
    places = set(high)
    return 2 * sum(i - 1 in places or i + 1 in places for i in high) >= len(high)


def decode(data: bytes, source: Path) -> tuple[str, str]:
    """Return the text, with its line ends as they are, and the codec that was used."""
    encoding = detect_encoding(data)
    try:
        if encoding:
            return data.decode(encoding), encoding
    except UnicodeDecodeError:
        pass
    raise InputError("this is not text in a known encoding.", file=source, hint="Save it as UTF-8.")


def read_text(path: Path, limit: int = limits.TEXT_FILE_BYTES) -> str:
    """Read a text file, with every line end as a newline."""
    text, _ = decode(read_bytes(path, limit), path)
    return text.replace("\r\n", "\n").replace("\r", "\n")
