"""A real scheduler and two real workers on loopback, each in a folder of its own."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest

from skillgrow.errors import HarnessError, InputError
from skillgrow.records import Task
from skillgrow.runners.remote import RemoteRunner
from skillgrow.runners.remote import runner as remote
from tests.remote.runners import Echo, Held, Timed

pytestmark = pytest.mark.integration
pytest.importorskip("distributed")
REPOSITORY = Path(__file__).parents[2]


def until(condition):
    for _ in range(2400):
        if found := condition():
            return found
        time.sleep(0.05)
    raise AssertionError("it never happened")


@contextmanager
def dask(folder, program, *arguments):
    folder.mkdir()
    argv = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, "--host", "127.0.0.1"]
    argv += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    env = os.environ | {"PYTHONPATH": str(REPOSITORY), "TMPDIR": str(folder)}
    with subprocess.Popen(argv, cwd=folder, env=env, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def start_cluster(root):
    with ExitStack() as stack:
        scheduler = stack.enter_context(
            dask(root / "s", "scheduler", "--port", "0", "--scheduler-file", "at")
        )
        note = root / "s/at"
        address = json.loads(until(lambda: note.exists() and note.read_text()))["address"]
        options = (address, "--no-nanny", "--nthreads", "2")
        workers = [stack.enter_context(dask(root / name, "worker", *options)) for name in "ab"]
        with closing(RemoteRunner(Echo(), address)) as runner:
            until(lambda: runner.slots == 4)
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers, root=root)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with start_cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture
def skill(tmp_path):
    folder = tmp_path / "project/triage"
    (folder / "scripts").mkdir(parents=True)
    (folder / "empty").mkdir()
    (folder / "SKILL.md").write_text(f"规则 of {tmp_path}", "utf-8")
    (folder / "scripts/run.sh").write_text("true")
    (folder / "scripts/run.sh").chmod(0o755)
    return folder


@pytest.fixture
def tasks(skill):
    companion = shutil.copytree(skill, skill.with_name("companion"))
    for n in range(12):
        skill.with_name(f"{n}.txt").write_text(f"input {n}")
    return [
        Task(
            id=str(n),
            input={"n": n},
            files=(skill.with_name(f"{n}.txt"), skill / "scripts"),
            companions=(companion,),
        )
        for n in range(12)
    ]


def run_all(runner, skill, tasks):
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(lambda task: runner(skill, task), tasks))


def test_results_equal_a_local_run_and_contents_travel_once(cluster, skill, tasks, monkeypatch):
    with closing(RemoteRunner(Echo(), cluster.address)) as runner:
        assert (runner.fingerprint, runner.deterministic) == ("echo", True)
        assert run_all(runner, skill, tasks) == run_all(Echo(), skill, tasks)
    with closing(RemoteRunner(Echo("serial"), cluster.address)) as runner:
        first = runner(skill, tasks[0])
        monkeypatch.setattr(Path, "read_bytes", None)
        assert runner(skill, tasks[0]) == first
        monkeypatch.undo()
        (skill / "SKILL.md").write_text("changed")
        assert runner(skill, tasks[0]) == Echo()(skill, tasks[0]) != first


def test_evolve_on_the_cluster_makes_the_same_version(cluster, cli, tmp_path):
    def evolve(project, *options):
        cli("init", project, "--example", "ascend-profile")
        done = cli("evolve", "ascend-profile", "--json", *options, cwd=tmp_path / project)
        assert done.code == 0, done.err
        patch = cli("diff", "ascend-profile", "v1", "v2", cwd=tmp_path / project).out
        return done.json["verdict"], done.json["holdout"], patch

    far = evolve("far", "--scheduler", cluster.address)
    received = (file.read_bytes() for file in cluster.root.glob("[ab]/**/*") if file.is_file())
    assert (tmp_path / "far/skills/ascend-profile/SKILL.md").read_bytes() in received
    assert far == evolve("near")
    assert far[0] == "accepted"


def test_an_input_error_names_the_users_file(cluster, skill):
    task = Task(id="1", files=(skill.with_name("absent.pdf"),))
    with pytest.raises(InputError) as local:
        Echo()(skill, task)
    with closing(RemoteRunner(Echo(), cluster.address)) as runner, pytest.raises(InputError) as far:
        runner(skill, task)
    assert str(far.value) == str(local.value)


@pytest.mark.parametrize(("concurrency", "slots"), [("serial", 1), ("processes", 2)])
def test_runners_that_forbid_threads_never_overlap_in_a_worker(cluster, skill, tasks, concurrency, slots):
    with closing(RemoteRunner(Timed(concurrency), cluster.address)) as runner:
        assert runner.slots == slots
        spans = sorted(output.value for output in run_all(runner, skill, tasks))
    workers = {pid for *_, pid in spans}
    assert len(workers) <= slots
    for worker in workers:
        assert all(a[1] <= b[0] for a, b in pairwise(span for span in spans if span[2] == worker))


def test_a_worker_of_another_version_is_refused(cluster, skill, monkeypatch):
    monkeypatch.setattr(remote, "engine_digest", lambda: "older")
    with (
        closing(RemoteRunner(Echo(), cluster.address)) as runner,
        pytest.raises(HarnessError, match="version"),
    ):
        runner(skill, Task(id="1"))


def test_losing_one_worker_then_all_then_the_scheduler(tmp_path, skill, tasks, monkeypatch):
    signals = tmp_path / "signals"
    signals.mkdir()
    with (
        ThreadPoolExecutor() as pool,
        start_cluster(tmp_path) as own,
        closing(RemoteRunner(Held(signals=signals), own.address)) as runner,
    ):
        results = pool.submit(run_all, runner, skill, tasks)
        busy = int(until(lambda: list(signals.iterdir()))[0].name)
        next(worker for worker in own.workers if worker.pid == busy).kill()
        (signals / "go").touch()
        assert results.result(120) == run_all(Echo(), skill, tasks)

        for worker in own.workers:
            worker.kill()
        with monkeypatch.context() as patch, pytest.raises(HarnessError, match="no workers"):
            patch.setattr(remote, "_NO_WORKER_SECONDS", 0)
            runner(skill, tasks[0])

        waiting = pool.submit(runner, skill, tasks[0])
        own.scheduler.kill()
        with pytest.raises(HarnessError, match="lost the Dask scheduler"):
            waiting.result(120)
        with pytest.raises(HarnessError, match="lost the Dask scheduler"):
            runner(skill, tasks[0])
        monkeypatch.setattr(remote, "_CONNECT_SECONDS", 0.5)
        with pytest.raises(HarnessError, match="no Dask scheduler answers"):
            RemoteRunner(Echo(), own.address)


@pytest.mark.parametrize("address", ["", "pigeon://127.0.0.1:1", "tcp://127.0.0.1:port"])
def test_a_bad_address_is_bad_input(address):
    with pytest.raises(InputError, match="tcp://HOST"):
        RemoteRunner(Echo(), address)


def test_a_runner_that_cannot_travel_is_bad_input(cluster):
    class Local(Echo):
        pass

    with pytest.raises(InputError, match="top level of a module"):
        RemoteRunner(Local(), cluster.address)
