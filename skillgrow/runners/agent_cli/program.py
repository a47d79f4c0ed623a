"""Finding an agent CLI, and the folders that a sandbox must show for it to start."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from skillgrow.errors import HarnessError
from skillgrow.wording import phrase


@dataclass(frozen=True)
class InstalledAgent:
    path: str
    installation: tuple[Path, ...] = ()
    env: dict[str, str] = field(default_factory=dict)


def find_program(name: str) -> InstalledAgent:
    found = shutil.which(Path(name).expanduser())
    if found is None:
        raise HarnessError(
            phrase("the agent CLI {name} was not found.", name=name),
            hint=phrase("Install it, or give its path as `executable` in the skill's runner table."),
        )
    path = Path(found).absolute()
    # The interpreter that it was installed for lies beside it.
    search_path = os.pathsep.join([str(path.parent), os.environ.get("PATH", os.defpath)])
    programs = [path, *_interpreter(path, search_path)]
    installation = (place for program in programs for place in _installation(program))
    return InstalledAgent(str(path), tuple(installation), {"PATH": search_path})


def _interpreter(script: Path, search_path: str) -> Iterator[Path]:
    with script.open("rb") as stream:
        line = stream.readline(1024).decode(errors="replace")
    if line.startswith("#!"):
        words = [word for word in line[2:].split() if Path(word).name != "env" and not word.startswith("-")]
        if words and (found := shutil.which(words[0], path=search_path)):
            yield Path(found)


def _installation(program: Path) -> Iterator[Path]:
    """The program with its npm packages or its environment, but never a mere parent such as ~/.local."""
    real = program.resolve()
    yield program
    yield from (folder for folder in real.parents if folder.name == "node_modules")
    for prefix in (program.parent.parent, real.parent.parent):
        if any(any(prefix.glob(mark)) for mark in ("pyvenv.cfg", "conda-meta", "lib/python3*/os.py")):
            yield prefix
