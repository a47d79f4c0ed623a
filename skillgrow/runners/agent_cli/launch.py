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
from skillgrow.redaction import Redactor
from skillgrow.runners.agent_cli.program import InstalledAgent
from skillgrow.sandboxes import open_sandbox
from skillgrow.wording import phrase

HOME = ".agent-home"
NETWORK_VARIABLES = (
    *("HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"),
    *("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"),
)
_SECRET_NAME = re.compile("key|token|secret|password", re.I)
_TOKEN = re.compile(r"[\w.+/=-]{20,}")


@dataclass
class Launch:
    config: AgentCliConfig
    model: ModelConfig | None
    sandbox: SandboxConfig
    program: InstalledAgent
    folder: Path
    skills: Sequence[Path] = ()
    """The skills that were placed in the folder. A real sandbox keeps them read-only."""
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
            phrase("the environment variable {name} is not set.", name=self.model.api_key_env),
            hint=phrase("Export the key in it."),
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
            readable=(*self.program.installation, *self.skills),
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

    @cached_property
    def redactor(self) -> Redactor:
        """The agent's shell can read the login, so whatever comes back may hold it."""
        names = [name for name in self.sandbox.env if _SECRET_NAME.search(name)]
        if self.model and self.model.api_key_env:
            names.append(self.model.api_key_env)
        logins = (content.decode(errors="replace") for content in self._login.values())
        tokens = [("agent_login", token) for login in logins for token in _TOKEN.findall(login)]
        return Redactor([*((name, os.environ.get(name, "")) for name in names), *tokens])

    @cached_property
    def _login(self) -> dict[str, bytes]:
        try:
            return {name: Path(name).expanduser().read_bytes() for name in self.config.login}
        except OSError as error:
            raise HarnessError(
                phrase("the agent's login cannot be read ({why}).", why=error.strerror),
                file=error.filename,
                hint=phrase("Log in with the agent itself, or correct `login` in the skill's runner table."),
            ) from error
