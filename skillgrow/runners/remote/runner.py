"""The half that runs beside the harness."""

import pickle
import threading
import time
import uuid
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from skillgrow.errors import HarnessError, InputError
from skillgrow.protocols import Concurrency, Runner
from skillgrow.records import Output, Task
from skillgrow.runners.remote.parcel import Parcel
from skillgrow.runners.remote.worker import Lacking, RemoteJob, engine_digest, execute
from skillgrow.wording import phrase

if TYPE_CHECKING:
    from distributed import Client, Future

_CONNECT_SECONDS = 10
_NO_WORKER_SECONDS = 60
_POLL_SECONDS = 1
_ADDRESS_HINT = "Give it in the form tcp://HOST:8786."


class RemoteRunner:
    """Each call sends one execution to the cluster and waits for it. Call it from `slots` threads."""

    concurrency: Concurrency = "threads"

    def __init__(self, runner: Runner, address: str) -> None:
        self.deterministic = runner.deterministic
        self.fingerprint = runner.fingerprint
        self._wrapped_concurrency = runner.concurrency
        self._pickled = _pickle(runner)
        self._address = address
        self._client = _connect(address)
        self._timing = threading.Lock()

    @property
    def slots(self) -> int:
        """How many executions the cluster can run at once."""
        threads = self._workers().values()
        return {"threads": sum(threads), "processes": len(threads), "serial": 1}[self._wrapped_concurrency]

    def __call__(self, skill: Path, task: Task) -> Output:
        job = RemoteJob(
            engine=engine_digest(),
            runner=self._pickled,
            task=task.model_copy(update={"files": (), "companions": ()}),
            skill=Parcel.of(skill),
            files=tuple(map(Parcel.of, task.files)),
            companions=tuple(map(Parcel.of, task.companions)),
        )
        if self._wrapped_concurrency != "serial":
            return self._execute(job, None)
        with self._timing:  # Timings compare only if they are taken one at a time, on one machine.
            return self._execute(job, min(self._workers()))

    def close(self) -> None:
        self._client.close()

    def _execute(self, job: RemoteJob, worker: str | None) -> Output:
        """Send the hashes alone, and then whatever contents the worker says that it lacks."""
        sources = {digest: path for parcel in job.parcels for digest, path in parcel.sources().items()}
        contents: dict[str, bytes] = {}
        while isinstance(answer := self._submit(job, contents, worker), Lacking):
            worker = answer.worker
            contents = contents | {digest: sources[digest].read_bytes() for digest in answer.digests}
        return answer

    def _submit(self, job: RemoteJob, contents: dict[str, bytes], worker: str | None) -> Output | Lacking:
        from distributed import KilledWorker

        if self._client.status != "running":
            raise self._lost()
        # Bound in a partial, so that Dask does not search the arguments for tasks of its own.
        future = self._client.submit(
            partial(execute, job, contents),
            key=f"skillgrow-{uuid.uuid4().hex}",
            workers=worker,
            allow_other_workers=worker is not None,
        )
        try:
            return self._await(future)
        except KilledWorker as error:
            raise HarnessError(
                phrase('case "{id}" was running on several workers in turn, and each died.', id=job.task.id),
                hint=phrase("Look at the workers' logs. They may need more memory."),
            ) from error
        except CancelledError as error:
            raise self._lost() from error

    def _await(self, future: "Future[Output | Lacking]") -> Output | Lacking:
        """Dask reruns the job of a worker that died, but would wait for ever if none were left."""
        finished = threading.Event()
        future.add_done_callback(lambda _: finished.set())
        while not finished.wait(_POLL_SECONDS):
            self._workers()
        answer: Output | Lacking = future.result()
        return answer

    def _workers(self) -> dict[str, int]:
        """The threads of each worker, waiting a while for the first one to join."""
        deadline = time.monotonic() + _NO_WORKER_SECONDS
        while True:
            try:
                threads: dict[str, int] = self._client.nthreads()
            except Exception as error:  # A lost connection surfaces as many types, AttributeError too.
                raise self._lost() from error
            if threads:
                return threads
            if time.monotonic() >= deadline:
                raise HarnessError(
                    phrase("the Dask scheduler at {address} has no workers.", address=self._address),
                    hint=phrase("Start one with: dask worker {address}", address=self._address),
                )
            time.sleep(_POLL_SECONDS)

    def _lost(self) -> HarnessError:
        return HarnessError(
            phrase("lost the Dask scheduler at {address}.", address=self._address),
            hint=phrase("Restart it, and run the command again. `evolve --resume` keeps what has finished."),
        )


def _pickle(runner: Runner) -> bytes:
    try:
        return pickle.dumps(runner)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise InputError(
            phrase("this runner cannot be sent to a cluster: {error}.", error=error),
            hint=phrase("Define it at the top level of a module that the workers can import."),
        ) from error


def _connect(address: str) -> "Client":
    try:
        import dask
        from distributed import Client
    except ImportError as error:
        raise HarnessError(
            phrase("a cluster needs Dask."), hint=phrase("Install SkillGrow with its `dask` extra.")
        ) from error
    # Contents travel inside their job on purpose: scattered data would be lost with its worker.
    dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"})
    if not address:  # Dask would start a cluster of its own.
        raise InputError(phrase("the scheduler's address is empty."), hint=_ADDRESS_HINT)
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(
            phrase('"{address}" is not the address of a scheduler: {error}.', address=address, error=error),
            hint=_ADDRESS_HINT,
        ) from error
    except OSError as error:
        raise HarnessError(
            phrase("no Dask scheduler answers at {address}.", address=address),
            hint=phrase("Start one with: dask scheduler"),
        ) from error
