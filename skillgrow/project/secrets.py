"""Finding the values that must stay secret while a skill is worked on.

These are left as they are, to keep ordinary text readable: a value of under 6 characters, and an absolute
path that exists. So are a value of under 8 characters, one word of up to 12 letters, and a value that
SKILL.md states, unless the variable's name has a word such as KEY or TOKEN.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice
from pathlib import Path

from skillgrow.errors import InputError
from skillgrow.files.text import read_text
from skillgrow.redaction import Redactor
from skillgrow.skill import SKILL_FILE
from skillgrow.skill.scope import ENVIRONMENTS
from skillgrow.skill.tree import UNVERSIONED, is_env_file

_SECRET_NAME = re.compile(
    r"(key|token|secret|passw(or)?d|passphrase|credentials?|cookie)(_|\d|$)|(^|_)(pwd?|pass|pin|pat|auth)(_|$)",
    re.IGNORECASE,
)
_SHORTEST_SETTING = 8
_LONGEST_WORD = 12
_FOLDERS_SEARCHED = 200


def find_secrets(root: Path, skill: Path, passed: Iterable[str], keys: Iterable[str]) -> Redactor:
    """`passed` and `keys` name environment variables: those that the skill is given, and the models' keys."""
    variables = [(name, os.environ.get(name, "").strip()) for name in passed]
    for file in (
        *_env_files(skill),
        *(path for path in sorted(root.glob("*env*")) if is_env_file(path.name)),
    ):
        variables += _read_env(file)
    public = _text_of(skill / SKILL_FILE)
    secrets = [(name, os.environ.get(name, "").strip()) for name in keys]
    return Redactor(secrets + [pair for pair in variables if is_secret(*pair, public)])


def is_secret(name: str, value: str, public: str = "") -> bool:
    """Any value but a path that exists and, unless the name says otherwise, a plain or public setting."""
    if all(os.path.isabs(part) and os.path.lexists(part) for part in value.split(os.pathsep)):  # noqa: PTH117
        return False
    if _SECRET_NAME.search(name):
        return True
    is_word = value.isalpha() and value.isascii() and len(value) <= _LONGEST_WORD
    return len(value) >= _SHORTEST_SETTING and not is_word and value not in public


def _env_files(skill: Path) -> Iterator[Path]:
    folders = [skill]
    for folder in islice(folders, _FOLDERS_SEARCHED):
        with suppress(OSError), os.scandir(folder) as listing:
            for entry in sorted(listing, key=lambda entry: entry.name):
                if entry.is_dir(follow_symlinks=False):
                    if entry.name not in ENVIRONMENTS and entry.name not in UNVERSIONED:
                        folders.append(Path(entry.path))
                elif is_env_file(entry.name):
                    yield Path(entry.path)


def _read_env(file: Path) -> list[tuple[str, str]]:
    from dotenv.parser import parse_stream

    found = []
    for line in parse_stream(StringIO(_text_of(file))):
        if line.key and line.value:
            found.append((line.key, line.value))
        elif line.error:  # The skill may read the line in its own way, so all after `=` counts.
            name, _, value = line.original.string.partition("=")
            found.append((name.strip(), value.strip().strip("'\"")))
    return found


def _text_of(file: Path) -> str:
    """A file that we cannot read holds nothing that we could hide. A pipe would never end."""
    with suppress(InputError):
        if file.is_file():
            return read_text(file)
    return ""
