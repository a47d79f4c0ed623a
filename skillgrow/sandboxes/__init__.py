"""The three ways to start a subprocess. Each holds only its settings, so it can be pickled and shared."""

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError
from skillgrow.protocols import Sandbox
from skillgrow.sandboxes.process import ProcessSandbox
from skillgrow.sandboxes.watch import interrupt_all

__all__ = ["interrupt_all", "open_sandbox"]


def open_sandbox(config: SandboxConfig) -> Sandbox:
    """The sandbox that `config` names. One that is missing fails on first use, and is never replaced."""
    if config.type != "process":
        raise HarnessError(f"the {config.type} sandbox is not available.")
    return ProcessSandbox(config)
