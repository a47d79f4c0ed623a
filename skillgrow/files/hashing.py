"""Content hashes."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path


def digest(*parts: object) -> str:
    """The SHA-256 of JSON-like values, whatever the order of their keys."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@lru_cache
def source_digest(folder: Path) -> str:
    """The hash of a package's Python source. In a fingerprint, it retires results of an older engine."""
    return digest([(p.relative_to(folder).as_posix(), file_digest(p)) for p in sorted(folder.rglob("*.py"))])
