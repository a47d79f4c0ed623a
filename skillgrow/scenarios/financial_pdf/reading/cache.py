"""What was read of a PDF, on disk as gzipped JSON. A cache that fails is only slower."""

import base64
import contextlib
import gzip
import json
import zlib
from array import array
from itertools import chain
from pathlib import Path
from typing import Any

from skillgrow.kit import write_atomic
from skillgrow.scenarios.financial_pdf.document import Page, Word


def load(file: Path) -> dict[str, Any]:
    """Empty where there is no such file, or it is damaged."""
    try:
        return dict(json.loads(gzip.decompress(file.read_bytes())))
    except (OSError, EOFError, zlib.error, ValueError, TypeError):
        return {}


def save(file: Path, data: dict[str, Any]) -> None:
    with contextlib.suppress(OSError):
        write_atomic(file, gzip.compress(json.dumps(data).encode(), compresslevel=1), durable=False)


def encode(page: Page) -> dict[str, Any]:
    boxes = array("d", chain.from_iterable(word[:4] for word in page.words))
    return {
        "page": [page.number, page.width, page.height],
        "source": page.source,
        "turn": page.turn,
        "boxes": base64.b64encode(boxes).decode(),
        "texts": [word.text for word in page.words],
    }


def decode(data: dict[str, Any]) -> Page:
    boxes = array("d", base64.b64decode(data["boxes"]))
    fields = zip(boxes[0::4], boxes[1::4], boxes[2::4], boxes[3::4], data["texts"], strict=True)
    number, width, height = data["page"]
    return Page(number, width, height, list(map(Word._make, fields)), data["source"], data["turn"])
