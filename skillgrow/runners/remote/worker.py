"""The half that runs on a Dask worker."""

import hashlib
import pickle
import threading
from contextlib import nullcontext
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import skillgrow
from skillgrow.errors import HarnessError, InputError
from skillgrow.files.hashing import source_digest
from skillgrow.files.writing import write_atomic
from skillgrow.protocols import Runner
from skillgrow.records import Output, Task
from skillgrow.runners.folder import scratch_folder
from skillgrow.runners.remote.parcel import Parcel
from skillgrow.wording import phrase

_alone = threading.Lock()


@dataclass(frozen=True)
class RemoteJob:
    engine: str
    runner: bytes
    task: Task
    """Its paths are left out. They travel as parcels."""
    skill: Parcel
    files: tuple[Parcel, ...]
    companions: tuple[Parcel, ...]

    @property
    def parcels(self) -> tuple[Parcel, ...]:
        return (self.skill, *self.files, *self.companions)


@dataclass(frozen=True)
class Lacking:
    """A worker's answer to a job for which it does not hold every content yet."""

    worker: str
    digests: frozenset[str]


def engine_digest() -> str:
    return source_digest(Path(skillgrow.__file__).parent)


def execute(job: RemoteJob, contents: dict[str, bytes]) -> Output | Lacking:
    from distributed import get_worker

    worker = get_worker()
    if job.engine != engine_digest():
        raise HarnessError(
            phrase(
                "the worker {address} has another version of SkillGrow, so its results could differ.",
                address=worker.address,
            ),
            hint=phrase("Install the same version on every machine, and restart the workers."),
        )
    held = Path(worker.local_directory, "skillgrow-contents")
    for digest, content in contents.items():
        if hashlib.sha256(content).hexdigest() != digest:
            raise HarnessError(phrase("a file changed while it was being sent to a worker."))
        write_atomic(held / digest, content)
    needed = {file.digest for parcel in job.parcels for file in parcel.files}
    if lacking := frozenset(digest for digest in needed if not (held / digest).exists()):
        return Lacking(worker.address, lacking)
    runner = _load(job.runner)
    with nullcontext() if runner.concurrency == "threads" else _alone, scratch_folder() as folder:
        return _run(runner, job, [p.unpack(held, folder / str(n)) for n, p in enumerate(job.parcels)])


@lru_cache(maxsize=8)
def _load(pickled: bytes) -> Runner:
    """A runner is kept between jobs, and with it whatever it has cached."""
    try:
        runner: Runner = pickle.loads(pickled)
    except (ImportError, AttributeError) as error:
        raise HarnessError(
            phrase("a worker cannot load the runner: {error}.", error=error),
            hint=phrase("Install the runner's code on every worker."),
        ) from error
    return runner


def _run(runner: Runner, job: RemoteJob, paths: list[Path]) -> Output:
    skill, *others = paths
    files, companions = tuple(others[: len(job.files)]), tuple(others[len(job.files) :])
    try:
        return runner(skill, job.task.model_copy(update={"files": files, "companions": companions}))
    except InputError as error:
        message = str(error)
        for parcel, path in zip(job.parcels, paths, strict=True):
            message = message.replace(str(path), parcel.origin)  # Name the file that the user has.
        raise InputError(message) from None
