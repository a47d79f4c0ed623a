"""One run of an agent CLI: its folder, its empty home, and the login that it is lent."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from skillgrow import limits
from skillgrow.config.agent_cli import AgentCliConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError
from skillgrow.files.writing import write_atomic
from skillgrow.records import Command, Completed
from skillgrow.runners.agent_cli.program import Program
from skillgrow.sandboxes import open_sandbox

HOME = ".agent-home"
_SECRET_NAME = re.compile("key|token|secret|password", re.I)
_TOKEN = re.compile(r"[\w.+/=-]{20,}")
_SHORTEST_SECRET = 8


@dataclass
class Launch:
    config: AgentCliConfig
    model: ModelConfig | None
    sandbox: SandboxConfig
    program: Program
    folder: Path
    skills: Sequence[str] = ()
    """The names of the skills that were placed in the folder."""
    readable: Sequence[Path] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    has_tools: bool = True
    """False where the agent only answers a question, in place of a model."""

    @property
    def home(self) -> Path:
        """Inside the folder, because a sandbox has only one place that can be written."""
        return self.folder / HOME

    @property
    def key(self) -> str | None:
        if self.model is None or self.model.api_key_env is None:
            return None
        if key := os.environ.get(self.model.api_key_env):
            return key
        raise HarnessError(
            f"the environment variable {self.model.api_key_env} is not set.", hint="Export the key in it."
        )

    def lend_login(self) -> None:
        for name, content in self._login.items():
            write_atomic(self.home / name.removeprefix("~/"), content)

    def run(
        self, *arguments: str, stdin: str = "", env: Mapping[str, str] = {}, timeout: float | None = None
    ) -> Completed:
        temp = self.home / "tmp"
        temp.mkdir(parents=True, exist_ok=True)
        places = {"HOME": str(self.home), "USERPROFILE": str(self.home), "TMPDIR": str(temp)}
        command = Command(
            argv=(self.program.path, *arguments),
            workdir=self.folder,
            readable=(*self.program.installation, *self.readable),
            env={**places, "DO_NOT_TRACK": "1", "NO_COLOR": "1", **self.program.env, **env, **self.env},
            stdin=stdin,
            timeout=timeout,
        )
        return open_sandbox(self.sandbox).run(command)

    def own_files(self, pattern: str) -> list[Path]:
        """Files that the agent wrote in its home. A link is refused: we read from outside the sandbox."""
        found = sorted(self.home.glob(pattern))
        return [
            p for p in found if p.resolve() == p and p.is_file() and p.stat().st_size <= limits.SKILL_BYTES
        ]

    def read(self, pattern: str) -> str:
        """The first such file, or nothing."""
        return next((path.read_text("utf-8", errors="replace") for path in self.own_files(pattern)), "")

    def scrub(self, text: str) -> str:
        """The agent's shell can read the login, so whatever comes back may hold it."""
        return self.scrub_bytes(text.encode(errors="replace")).decode()

    def scrub_bytes(self, content: bytes) -> bytes:
        for secret in self._secrets:
            content = content.replace(secret.encode(errors="replace"), b"[secret]")
        return content

    @cached_property
    def _secrets(self) -> list[str]:
        secrets = [os.environ.get(name, "") for name in self.sandbox.env if _SECRET_NAME.search(name)]
        for content in self._login.values():
            secrets += _TOKEN.findall(content.decode(errors="replace"))
        secrets.append(self.key or "")
        return sorted((s for s in secrets if len(s) >= _SHORTEST_SECRET), key=len, reverse=True)

    @cached_property
    def _login(self) -> dict[str, bytes]:
        try:
            return {name: Path(name).expanduser().read_bytes() for name in self.config.login}
        except OSError as error:
            raise HarnessError(
                f"the agent's login cannot be read ({error.strerror}).",
                file=error.filename,
                hint="Log in with the agent itself, or correct `login` in the skill's runner table.",
            ) from error
