"""The clean environment that every command starts with."""

import os
import sys
from pathlib import Path

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.records import Command

# Windows cannot load a DLL or open a socket without these.
_WINDOWS_NEEDS = ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT")


def search_path() -> str:
    """The user's PATH, with the running interpreter first so that `python` means this one."""
    return os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])


def clean_environment(config: SandboxConfig, command: Command, scratch: str) -> dict[str, str]:
    """`scratch` serves as home and as temporary folder, so that neither litters the command's output."""
    named = (*_WINDOWS_NEEDS, *config.env) if sys.platform == "win32" else config.env
    return {
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch),
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        **{name: os.environ[name] for name in named if name in os.environ},
        **command.env,
    }
