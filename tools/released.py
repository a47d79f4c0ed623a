"""The last release, installed from git history with the dependencies that it had locked."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

COMMIT = "71d04f2"

_ROOT = Path(__file__).parents[1]
FOLDER = Path(os.environ.get("CI_TOOLS") or Path.home() / ".cache" / "skillgrow-ci") / f"release-{COMMIT}"


def in_history() -> bool:
    """A shallow clone or a source archive does not hold the release."""
    found = subprocess.run(["git", "cat-file", "-e", COMMIT], cwd=_ROOT, capture_output=True)
    return found.returncode == 0


def install() -> Path:
    """Unpack the release in FOLDER and install it there, unless that is done. Return its Python."""
    if not (FOLDER / "pyproject.toml").exists():
        packed = subprocess.run(["git", "archive", COMMIT], cwd=_ROOT, stdout=subprocess.PIPE, check=True)
        with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as archive:
            archive.extractall(FOLDER, filter="data")
    uv = os.environ.get("UV") or shutil.which("uv") or str(_ROOT / "uvw")
    options = ["--quiet", "--frozen", "--no-dev", "--no-editable", "--no-compile-bytecode"]
    environment = os.environ | {"UV_PROJECT_ENVIRONMENT": str(FOLDER / ".venv")}
    environment.pop("VIRTUAL_ENV", None)
    subprocess.run(
        [uv, "sync", *options, "--python", sys.executable], cwd=FOLDER, env=environment, check=True
    )
    return FOLDER / ".venv" / "bin" / "python"


def with_bytecode() -> dict[str, str]:
    """The environment, less a ban on caching bytecode, under which each start would compile every library."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
