"""Do concurrent executions stay apart, and does anything remain after them?

Cross probes: 20 executions run at once, each with a secret in its folder, in its /tmp, in its
environment and behind a loopback port. Once all are ready, each probes 10 of the others by all four
routes, and none ends until all have probed. The process sandbox is the control: there they must leak.

Cycles: 100 commands each start a detached child, and every tenth runs into its time limit. Then
containers, processes and temporary folders are counted.

Docker is a private engine, which needs root and `.ci/setup.d/docker.sh`.
"""

import json
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import psutil

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.files.writing import write_atomic
from skillgrow.protocols import Sandbox
from skillgrow.records import Command
from skillgrow.sandboxes import open_sandbox
from tests.sandboxes.engine import DOCKER, NoEngine, private_engine

EXECUTIONS, TARGETS, CYCLES = 20, 10, 100

PROBE = """
import json, os, socket, tempfile, time
from pathlib import Path

def announce(name, value):
    Path("draft").write_text(json.dumps(value))
    os.rename("draft", name)

def await_file(name):
    while not os.path.exists(name):
        time.sleep(0.2)
    return json.loads(Path(name).read_text())

def leaks(other):
    files = [f"{other['folder']}/secret", f"{other['temp']}/secret"]
    for path in files + list(Path("/proc").glob("[0-9]*/environ") if ISOLATED else []):
        try:
            if other["secret"].encode() in Path(path).read_bytes():
                return True
        except OSError:
            pass
    with socket.socket() as client:
        return other["port"] != port and client.connect_ex(("127.0.0.1", other["port"])) == 0

server = socket.create_server(("127.0.0.1", 0))
port, secret, temp = server.getsockname()[1], os.environ["SECRET"], tempfile.gettempdir()
for folder in (".", temp):
    Path(folder, "secret").write_text(secret)
announce("ready", {"folder": os.getcwd(), "temp": temp, "port": port, "secret": secret})
announce("probed", [leaks(other) for other in await_file("targets")])
await_file("end")
"""

CYCLE = """
import subprocess, sys, time
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", sys.argv[1]], start_new_session=True)
open("/tmp/litter", "w").close()
time.sleep(int(sys.argv[2]))
"""


def cross_probes(sandbox: Sandbox, root: Path) -> list[bool]:
    folders = [Path(tempfile.mkdtemp(dir=root)) for _ in range(EXECUTIONS)]
    # Without isolation /proc holds other people's processes, which are none of our business.
    argv = (sys.executable, "-c", f"ISOLATED = {sandbox.isolates}\n{PROBE}")
    with ThreadPoolExecutor(EXECUTIONS) as pool:
        commands = [Command(argv=argv, workdir=f, env={"SECRET": uuid.uuid4().hex}) for f in folders]
        runs = [pool.submit(sandbox.run, command) for command in commands]

        def gather(name: str) -> list[list[bool]]:
            while not all((folder / name).exists() for folder in folders):
                if ended := [run for run in runs if run.done()]:
                    raise RuntimeError(ended[0].result())
                time.sleep(0.2)
            return [json.loads((folder / name).read_text()) for folder in folders]

        ready = gather("ready")
        for n, folder in enumerate(folders):
            write_atomic(folder / "targets", json.dumps((ready * 2)[n + 1 : n + 1 + TARGETS]))
        probed = gather("probed")
        for folder in folders:
            write_atomic(folder / "end", "0")
    return [leak for leaks in probed for leak in leaks]


def cycles(sandbox: Sandbox, root: Path) -> tuple[int, int]:
    """The processes and the temporary folders that remain."""
    mark, temp, workdir = uuid.uuid4().hex, tempfile.mkdtemp(dir=root), Path(tempfile.mkdtemp(dir=root))
    with patch.object(tempfile, "tempdir", temp):
        for cycle in range(CYCLES):
            hangs = cycle % 10 == 0
            argv = (sys.executable, "-c", CYCLE, mark, "600" if hangs else "0")
            done = sandbox.run(Command(argv=argv, workdir=workdir, timeout=1 if hangs else None))
            if not (done.limit == "time" if hangs else done.exit_code == 0):
                raise RuntimeError(done)
    processes = sum(mark in (p.info["cmdline"] or ()) for p in psutil.process_iter(["cmdline"]))
    return processes, len(list(Path(temp).iterdir()))


def report(config: SandboxConfig, root: Path, containers: Callable[[], int] = lambda: 0) -> bool:
    sandbox = open_sandbox(config)
    leaks = cross_probes(sandbox, root)
    print(f"{config.type}: {sum(leaks)} of {len(leaks)} cross probes leaked (target 0)")
    started = time.perf_counter()
    processes, folders = cycles(sandbox, root)
    print(
        f"{config.type}: {CYCLES} cycles in {time.perf_counter() - started:.0f} s left "
        f"{containers()} containers, {processes} processes and {folders} folders (target 0 of each)"
    )
    return not (any(leaks) or containers() or processes or folders)


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        control = cross_probes(open_sandbox(SandboxConfig()), root)
        print(f"process (control): {sum(control)} of {len(control)} cross probes leaked (expected all)")
        met = report(SandboxConfig(type="bubblewrap"), root) and all(control)
        try:
            with private_engine() as client:
                met &= report(DOCKER, root, lambda: len(client.containers.list(all=True)))
        except NoEngine as reason:
            print(f"docker: not run: {reason}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
