"""The three ways to start a subprocess. Each holds only its settings, so it can be pickled and shared."""

from collections.abc import Callable

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.protocols import Sandbox
from skillgrow.sandboxes.bubblewrap import BubblewrapSandbox
from skillgrow.sandboxes.docker import DockerSandbox
from skillgrow.sandboxes.fingerprint import sandbox_fingerprint
from skillgrow.sandboxes.process import ProcessSandbox
from skillgrow.sandboxes.watch import interrupt_all
from skillgrow.wording import phrase

__all__ = ["SHELL_HINT", "interrupt_all", "open_sandbox", "sandbox_fingerprint"]

SHELL_HINT = phrase(
    'Set the sandbox\'s type to "bubblewrap" or "docker", or add "shell" to its allow_unsandboxed.'
)

_SANDBOXES: dict[str, Callable[[SandboxConfig], Sandbox]] = {
    "process": ProcessSandbox,
    "bubblewrap": BubblewrapSandbox,
    "docker": DockerSandbox,
}


def open_sandbox(config: SandboxConfig) -> Sandbox:
    """The sandbox that `config` names. One that is missing fails on first use, and is never replaced."""
    return _SANDBOXES[config.type](config)
