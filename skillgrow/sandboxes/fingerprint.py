"""Hashes of what surrounds a command. Each changes with all that can change a result, and not with a key."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.files.hashing import digest, file_digest
from skillgrow.limits import MB
from skillgrow.protocols import Sandbox
from skillgrow.sandboxes.docker import DockerSandbox

_CREDENTIAL = re.compile(r"(api|access|auth).?(key|token)(.id)?$|secret|passw|credential|authorization", re.I)
# SORT_KEY and STOP_TOKEN are settings, so under these names only a long unbroken value is a credential.
_PERHAPS_CREDENTIAL = re.compile(r"(^|[_-])(key|token|pat)$", re.I)
_LONG_WORD = re.compile(r"\S{16,}")
_CACHES = ("__pycache__", ".git")
_MOST_FILES = 20_000
_MOST_BYTES_READ = 64 * MB


def sandbox_fingerprint(sandbox: Sandbox, keys: Collection[str | None] = ()) -> str:
    """`keys` names variables that are known to hold a credential."""
    config = getattr(sandbox, "config", None)
    if not isinstance(config, SandboxConfig):
        return digest(type(sandbox).__qualname__)
    readable = [Path(name).expanduser().resolve() for name in config.readable]
    hidden = {Path(name).expanduser().resolve() for name in config.hidden}
    return digest(
        config.model_dump(exclude={"env", "readable", "hidden", "allow_unsandboxed"}),
        variables_fingerprint({name: os.environ.get(name) for name in config.env}, keys),
        [(path, path_fingerprint(path, hidden)) for path in readable],
        sandbox.image_id() if isinstance(sandbox, DockerSandbox) else None,
    )


def variables_fingerprint(variables: Mapping[str, str | None], keys: Collection[str | None] = ()) -> str:
    """Of a credential, only that it is set. Of any other variable, its value and the file that it names."""
    return digest(
        {
            name: bool(value) if name in keys or _is_credential(name, value) else [value, _named_by(value)]
            for name, value in variables.items()
        }
    )


def files_named(words: Iterable[str]) -> list[Path]:
    """The files that arguments name by absolute path, alone or as in `--config=PATH`."""
    places = (place for word in words for place in (word, word.partition("=")[2]))
    # os.path, since Path.is_file raises on a text that is too long for a name.
    return [Path(place) for place in places if os.path.isabs(place) and os.path.isfile(place)]  # noqa: PTH113, PTH117


def path_fingerprint(path: Path, hidden: Collection[Path] = ()) -> str:
    """By content. What is too large to read at every start, such as a toolchain, goes by sizes and dates."""
    files = list(islice(_files(path, hidden), _MOST_FILES))
    states = [file.stat() for file in files]
    names = [file.relative_to(path).as_posix() for file in files]
    if sum(max(state.st_size, 16_384) for state in states) <= _MOST_BYTES_READ:
        return digest(names, [file_digest(file) for file in files])
    return digest(names, [(state.st_size, state.st_mtime_ns) for state in states])


def _is_credential(name: str, value: str | None) -> bool:
    return bool(
        _CREDENTIAL.search(name) or (_PERHAPS_CREDENTIAL.search(name) and _LONG_WORD.fullmatch(value or ""))
    )


def _named_by(value: str | None) -> list[str]:
    return [path_fingerprint(path) for path in files_named([value or ""])]


def _files(path: Path, hidden: Collection[Path]) -> Iterator[Path]:
    if not os.access(path, os.R_OK):
        return
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            is_linked_folder = child.is_symlink() and child.is_dir()
            if not (child.name in _CACHES or child in hidden or is_linked_folder):
                yield from _files(child, hidden)
