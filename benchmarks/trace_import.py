"""Does importing transcripts stream? Run as `python -m benchmarks.trace_import [MEGABYTES]`.

The input is the real runs of six agents and tools in ../shared/data/trajectories, copied under new session
ids until it has the size wanted. An import is what `traces import` does: detect, read, attribute, redact
and store in SQLite. Its peer is a bare `json.loads` of every line of the same files. Times are CPU time,
and each ratio is the median of five rounds. Memory is the peak resident size of a fresh process that
imports 1 GB, once as a folder of runs and once as a single file that holds one endless session.
"""

import json
import re
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from skillgrow.errors import InputError
from skillgrow.limits import MB
from skillgrow.store.database import Database
from skillgrow.store.traces import Traces
from skillgrow.traces import read_traces

_DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "trajectories"
_SESSION = re.compile(rb"[0-9a-f]{8}(?=-[0-9a-f]{4}-[0-9a-f]{4}-)")
_RUNS = ("claude-stream/*", "codex-*/hvac-*", "gemini-cli/*", "qwen-code/*", "copilot-cli/*", "langsmith/*")
_SMALL = 5 * MB


def _write_runs(folder: Path, size: int) -> Path:
    sources = [path for pattern in _RUNS for path in _DATA.glob(f"{pattern}.jsonl")]
    runs = [_SESSION.split(path.read_bytes()) for path in sorted(sources)]
    folder.mkdir()
    for number, pieces in enumerate(cycle(runs)):
        size -= (folder / f"run-{number}.jsonl").write_bytes((b"%08x" % number).join(pieces))
        if size <= 0:
            break
    return folder


def _write_one_session(folder: Path, size: int) -> Path:
    header, _, body = max(_DATA.glob("claude-stream/*.jsonl")).read_bytes().partition(b"\n")
    folder.mkdir()
    with (folder / "session.jsonl").open("wb") as stream:
        stream.write(header + b"\n")
        while stream.tell() < size:
            stream.write(body)
    return folder


def _refuse(error: InputError) -> None:
    raise error


def _import(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, closing(Database(Path(scratch, "store.db"))) as database:
        store = Traces(database)
        for trace in read_traces([folder], _refuse):
            if store.add("skill", trace) != "new":
                raise AssertionError(f"{trace.source} was taken for a copy, so the import did less work.")


def _parse(folder: Path) -> None:
    for path in folder.iterdir():
        with path.open(encoding="utf-8") as lines:
            for line in lines:
                if line.startswith("{"):
                    json.loads(line)


def _seconds(work: Callable[[Path], None], *folders: Path) -> float:
    start = time.process_time()
    for folder in folders:
        work(folder)
    return (time.process_time() - start) / len(folders)


def _peak_megabytes(folder: Path) -> float:
    _import(folder)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (MB if sys.platform == "darwin" else 1024)


def main(megabytes: int = 1024) -> None:
    if not _DATA.is_dir():
        sys.exit("This benchmark needs ../shared/data/trajectories.")
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (_write_runs(Path(scratch, str(n)), n * _SMALL) for n in (1, 10))
        _import(small)
        rounds = [
            (_seconds(_import, *[small] * 5), _seconds(_import, large), _seconds(_parse, *[large] * 3))
            for _ in range(5)
        ]
    scaling, overhead = (
        median(ten / one for one, ten, _ in rounds),
        median(ten / bare for _, ten, bare in rounds),
    )
    print(f"ten times the input:  {scaling:5.1f} times the time   (target: at most 12)")
    print(f"against json.loads:   {overhead:5.1f} times its time   (target: at most 10)")
    print(
        f"throughput:           {median(10 * _SMALL / MB / ten for _, ten, _ in rounds):5.1f} MB a CPU second"
    )
    for label, write in (("a folder of runs", _write_runs), ("one session", _write_one_session)):
        with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, get_context("spawn")) as pool:
            peak = pool.submit(_peak_megabytes, write(Path(scratch, "in"), megabytes * MB)).result()
        print(f"{megabytes} MB as {label}: peak of {peak:.0f} MB   (target: under 500 for 1 GB)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
