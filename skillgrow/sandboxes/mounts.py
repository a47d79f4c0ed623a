"""What an isolated command sees of this machine's files.

The deepest mount over a path decides. So a project under /usr is covered up, and yet a virtual
environment or a case's input inside that project can still be shown.
"""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError
from skillgrow.files.bundled import BUNDLED
from skillgrow.records import Command
from skillgrow.wording import phrase


class Mount(NamedTuple):
    path: Path
    access: Literal["read", "write", "none"]


def readable_paths(config: SandboxConfig, command: Command) -> list[Path]:
    """What the user and the caller asked to show."""
    named = [Path(name).expanduser().absolute() for name in config.readable]
    for path in (*named, *map(Path, config.devices)):
        if not path.exists():
            raise HarnessError(
                phrase("the sandbox is set to pass this in, but it does not exist."),
                file=path,
                hint=phrase(
                    "Correct `readable` or `devices` in the skill's sandbox table in skillgrow.toml."
                ),
            )
    return named + [
        path for path in command.readable if path.exists() and not _planted(path, command.workdir)
    ]


def plan_mounts(config: SandboxConfig, readable: Iterable[Path], workdir: Path) -> list[Mount]:
    """The mounts that show `readable` and `workdir` and nothing hidden, outermost first."""
    hidden = _hidden(config)
    wanted = {path: Mount(path, "read") for path in readable}
    for shown in (*wanted, workdir):
        real = shown.resolve()
        covered = (shown / path.relative_to(real) for path in hidden if path.is_relative_to(real))
        wanted |= {path: Mount(path, "none") for path in covered}
    wanted[workdir] = Mount(workdir, "write")
    mounts: list[Mount] = []
    for mount in sorted(wanted.values()):
        if access_to(mount.path, mounts) != mount.access:
            mounts.append(mount)
    return mounts


def access_to(path: Path, mounts: Sequence[Mount]) -> str:
    lineage = {path, *path.parents}
    return next((mount.access for mount in reversed(mounts) if mount.path in lineage), "none")


def _hidden(config: SandboxConfig) -> set[Path]:
    """Truth and stores, other executions' folders, and the truth of the bundled examples."""
    here = Path.cwd()
    projects = [folder for folder in (here, *here.parents) if (folder / "skillgrow.toml").is_file()]
    named = [Path(name).expanduser() for name in config.hidden]
    paths = (*projects, *named, Path(tempfile.gettempdir()), BUNDLED / "replay_cases")
    return {path.resolve() for path in paths if path.exists()}


def _planted(path: Path, workdir: Path) -> bool:
    """Whether it leads out of the writable folder by a link, which an earlier command may have made."""
    return path.is_relative_to(workdir) and not path.resolve().is_relative_to(workdir.resolve())
