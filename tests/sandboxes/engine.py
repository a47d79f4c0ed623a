"""A private Docker engine with no network, and an image for it that needs no registry."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import docker

from skillgrow.config.sandbox import SandboxConfig

# The image is all but empty: its programs are this machine's, mounted read-only.
DOCKER = SandboxConfig(type="docker", image="skillgrow-test", readable=("/usr", sys.base_prefix))
_NO_NETWORK = (
    "--bridge=none",
    "--iptables=false",
    "--ip6tables=false",
    "--ip-forward=false",
    "--ip-masq=false",
)


class NoEngine(Exception):
    """Why this machine cannot run the engine."""


@contextmanager
def private_engine() -> Iterator[docker.DockerClient]:
    """Start the engine that .ci/setup.d/docker.sh unpacked, and point DOCKER_HOST at it."""
    tools = os.environ.get("SKILLGROW_TEST_DOCKER")
    if not tools or os.geteuid() != 0:
        raise NoEngine("a private Docker engine needs root, and .ci/setup.d/docker.sh")
    folder = Path(tempfile.mkdtemp(prefix="engine-"))  # Short, because a socket's path is limited.
    host = f"unix://{folder}/docker.sock"
    (folder / "daemon.json").write_text(json.dumps({"deprecated-key-path": f"{folder}/key.json"}))
    argv = [f"{tools}/usr/sbin/dockerd", "--config-file", f"{folder}/daemon.json", *_NO_NETWORK, "-H", host]
    argv += ["--data-root", f"{folder}/data", "--exec-root", f"{folder}/exec", "--pidfile", f"{folder}/pid"]
    path = f"{tools}/usr/sbin:{tools}/usr/bin:{os.environ['PATH']}"
    with patch.dict(os.environ, DOCKER_HOST=host, PATH=path), (folder / "log").open("w") as log:
        daemon = subprocess.Popen(argv, stdout=log, stderr=log)
        try:
            with closing(_connect(daemon, host, folder / "log")) as client:
                _import_image(client)
                yield client
        finally:
            daemon.terminate()
            daemon.wait()
            for mount in folder.glob("exec/netns/*"):  # The engine leaves the host's namespace mounted.
                subprocess.run(["umount", mount], check=False)
            shutil.rmtree(folder, ignore_errors=True)


def _connect(daemon: "subprocess.Popen[bytes]", host: str, log: Path) -> docker.DockerClient:
    for _ in range(600):
        if daemon.poll() is not None:
            break
        try:
            return docker.DockerClient(base_url=host)
        except docker.errors.DockerException:
            time.sleep(0.2)
    raise NoEngine(f"this machine refuses a Docker engine: {log.read_text()[-300:]}")


def _import_image(client: docker.DockerClient) -> None:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name in ("bin", "lib", "lib64"):
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, f"usr/{name}"
            tar.addfile(link)
    changes = [f"ENV PATH={sys.base_prefix}/bin:/usr/bin"]
    client.api.import_image_from_data(archive.getvalue(), repository=DOCKER.image, changes=changes)
    try:
        client.containers.run(
            DOCKER.image, "true", volumes=["/usr:/usr:ro"], network_mode="none", remove=True
        )
    except docker.errors.DockerException as error:
        raise NoEngine(f"this machine refuses a container: {error}") from error
