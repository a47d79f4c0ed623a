"""The clean environment that every command starts with."""

import os
import site
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.files.writing import remove_tree
from skillgrow.records import Command

# Windows cannot load a DLL or open a socket without these.
_WINDOWS_NEEDS = ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT")


def clean_environment(config: SandboxConfig, command: Command, scratch: str) -> dict[str, str]:
    """`scratch` serves as home and as temporary folder, so that neither litters the command's output."""
    return {
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch),
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        **{name: os.environ[name] for name in config.env if name in os.environ},
        **command.env,
    }


def local_environment() -> dict[str, str]:
    """What finds this machine's programs. `python` means the running interpreter, with its packages."""
    env = {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])}
    if site.ENABLE_USER_SITE:
        env["PYTHONUSERBASE"] = site.getuserbase()
    if sys.platform == "win32":
        env |= {name: os.environ[name] for name in _WINDOWS_NEEDS if name in os.environ}
    return env


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="skillgrow-scratch-"))
    try:
        yield folder
    finally:
        with suppress(OSError):  # Windows holds the files of a killed process for a moment.
            remove_tree(folder)
