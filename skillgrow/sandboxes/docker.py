"""One container for each command, through the Docker SDK.

It runs as the user, with no capabilities and a read-only root. If SkillGrow is killed, a container ends
itself soon after its limit, and a later run removes it.
"""

import os
import shutil
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError
from skillgrow.limits import MB
from skillgrow.records import Command, Completed
from skillgrow.sandboxes.environment import clean_environment
from skillgrow.sandboxes.mounts import plan_mounts, readable_paths
from skillgrow.sandboxes.watch import Watch, in_background
from skillgrow.wording import phrase

if TYPE_CHECKING:
    from docker import DockerClient
    from docker.models.containers import Container

_EXPIRES = "skillgrow.expires"
_GRACE_SECONDS = 10
_DAY_SECONDS = 24 * 3600
_NOT_STARTED = (126, 127)


@dataclass(frozen=True)
class DockerSandbox:
    config: SandboxConfig

    @property
    def isolates(self) -> bool:
        return True

    def run(self, command: Command) -> Completed:
        # The container ends itself a little after its limit, in case this process is killed first.
        lifetime = (command.timeout or self.config.timeout) + _GRACE_SECONDS
        with _engine() as client, self._container(client, command, lifetime) as container:
            streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
            with closing(client.api.attach_socket(str(container.id), params=streams)) as channel:
                container.start()
                completed = self._supervise(container, channel, command)
        if completed.exit_code in _NOT_STARTED and completed.stderr.startswith("timeout: "):
            raise HarnessError(
                phrase(
                    "cannot start {program} in the image {image}.",
                    program=command.argv[0],
                    image=self.config.image,
                ),
                hint=phrase("Set `image` in the skill's sandbox table to one that has it."),
            )
        return completed

    @contextmanager
    def wrap(self, command: Command) -> Iterator[Command]:
        program = shutil.which("docker")
        if program is None:
            raise HarnessError(phrase("a server in the docker sandbox needs the `docker` command on PATH."))
        with _engine() as client, self._container(client, command, _DAY_SECONDS) as container:
            argv = (program, "start", "--attach", "--interactive", str(container.id))
            env = {name: value for name, value in os.environ.items() if name.startswith("DOCKER_")}
            yield command.model_copy(update={"argv": argv, "env": env})

    def image_id(self) -> str | None:
        """What the image's tag stands for now. None if that cannot be learnt, which `run` will explain."""
        with suppress(HarnessError), _engine() as client:
            return client.images.get(self.config.image).id
        return None

    def _supervise(self, container: "Container", channel: Any, command: Command) -> Completed:
        watch = Watch(self.config, command, writable=[command.workdir])
        reader = in_background(_read, channel, watch)
        in_background(_write, channel, command.stdin)
        try:
            watch.wait()
        finally:
            with suppress(OSError):  # The SDK's errors are OSErrors. It has usually ended already.
                container.kill()
        exit_code = container.wait()["StatusCode"]
        reader.join(_GRACE_SECONDS)
        container.reload()
        if container.attrs["State"]["OOMKilled"]:
            watch.stop("memory")
        return watch.completed(exit_code)

    @contextmanager
    def _container(self, client: "DockerClient", command: Command, lifetime: float) -> Iterator["Container"]:
        from docker.errors import ImageNotFound

        _remove_abandoned(client)
        program, *arguments = command.argv
        try:
            container = client.containers.create(
                self.config.image,
                entrypoint=["timeout", "-s", "KILL", str(round(lifetime))],
                command=["python3" if program == sys.executable else program, *arguments],
                working_dir=str(command.workdir),
                environment=clean_environment(self.config, command, "/tmp"),
                labels={_EXPIRES: str(time.time() + lifetime)},
                user=_user(client),
                mounts=self._mounts(command),
                stdin_open=True,
                **self._restrictions(),
            )
        except ImageNotFound as error:
            raise HarnessError(
                phrase("Docker has no image {image}.", image=self.config.image),
                hint=phrase("Run: docker pull {image}", image=self.config.image),
            ) from error
        try:
            yield container
        finally:
            container.remove(force=True, v=True)

    def _restrictions(self) -> dict[str, Any]:
        memory = self.config.memory_mb * MB
        return {
            "read_only": True,
            "tmpfs": {"/tmp": f"exec,mode=1777,size={self.config.disk_mb}m"},
            "network_mode": "host" if self.config.network else "none",
            "devices": list(self.config.devices),
            "cap_drop": ["ALL"],
            "security_opt": ["no-new-privileges"],
            "mem_limit": memory,
            "memswap_limit": memory,
            "pids_limit": self.config.processes,
            "log_config": {"type": "none"},
        }

    def _mounts(self, command: Command) -> list[Any]:
        from docker.types import Mount

        mounts = []
        for path, access in plan_mounts(self.config, readable_paths(self.config, command), command.workdir):
            if access == "none" and path.is_dir():
                mounts.append(Mount(str(path), None, type="tmpfs", read_only=True))
            else:
                source = os.devnull if access == "none" else str(path.resolve())
                mounts.append(Mount(str(path), source, type="bind", read_only=access != "write"))
        return mounts


@contextmanager
def _engine() -> Iterator["DockerClient"]:
    if sys.platform == "win32":
        raise HarnessError(
            phrase("the docker sandbox cannot mount Windows paths."), hint=phrase("Run SkillGrow in WSL.")
        )
    try:
        import docker
        from docker.errors import DockerException
        from requests import RequestException
    except ImportError as error:
        raise HarnessError(
            phrase("the docker sandbox needs the Docker SDK."),
            hint=phrase("Install SkillGrow with its `docker` extra."),
        ) from error
    try:
        with closing(docker.from_env()) as client:
            yield client
    except (DockerException, RequestException) as error:
        raise HarnessError(
            phrase("Docker failed: {error}", error=error),
            hint=phrase("Check that the engine is running, and that DOCKER_HOST names it."),
        ) from error


def _user(client: "DockerClient") -> str:
    """The id inside that is this user outside, so that the files which it writes are ours."""
    rootless = "name=rootless" in (client.info().get("SecurityOptions") or ())
    return "0:0" if rootless else f"{os.getuid()}:{os.getgid()}"


def _remove_abandoned(client: "DockerClient") -> None:
    """Clear the containers of runs that were killed before they could."""
    for found in client.api.containers(all=True, filters={"label": _EXPIRES}):
        if float(found["Labels"][_EXPIRES]) + _GRACE_SECONDS < time.time():
            with suppress(OSError):  # Another run may be removing it.
                client.api.remove_container(found["Id"], force=True, v=True)


def _read(channel: Any, watch: Watch) -> None:
    from docker.utils.socket import frames_iter

    try:
        with suppress(OSError, ValueError):  # The channel is closed when a run is interrupted.
            for stream, chunk in frames_iter(channel, tty=False):  # type: ignore[no-untyped-call]
                watch.collect(stream - 1, chunk)
    finally:
        watch.exited()


def _write(channel: Any, text: str) -> None:
    with suppress(OSError, ValueError), socket.socket(fileno=os.dup(channel.fileno())) as connection:
        connection.sendall(text.encode(errors="replace"))
        connection.shutdown(socket.SHUT_WR)
