"""Is a 1 GB PyTorch trace totalled in under 500 MB, in time linear in its size?

    python -m benchmarks.operator_trace [MEGABYTES]

A seeded, synthetic trace is laid out as PyTorch writes one: an operator, a launch, a kernel and two flow
events at a time, with 2,000 long kernel names. `skillgrow operator totals` reads it in a fresh process, at
a quarter of the size and at all of it. The peer loads the quarter with `json.load` and adds the kernels
up; the whole would take it several gigabytes. Times are CPU seconds, start-up included. It needs Linux.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from skillgrow.terminal import print_table

_PEER = """
import json, sys
events = json.load(open(sys.argv[1]))["traceEvents"]
print(json.dumps({"compute_us": sum(event["dur"] for event in events if event.get("cat") == "kernel")}))
"""
_LAUNCH = """
  {{"ph": "X", "cat": "cpu_op", "name": "aten::op{kind}", "pid": 40, "tid": 40, "ts": {ts}.125, "dur": 31.5,
    "args": {{"External id": {n}, "Input Dims": [[32, 4096], [4096]], "Input type": ["float", "float"]}}}},
  {{"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "pid": 40, "tid": 40, "ts": {ts}.5,
    "dur": 6.25, "args": {{"External id": {n}, "cbid": 211, "correlation": {n}}}}},
  {{"ph": "s", "id": {n}, "pid": 40, "tid": 40, "ts": {ts}.5, "cat": "ac2g", "name": "ac2g"}},
  {{"ph": "X", "cat": "kernel", "name": "void kernel_{kind}<{arguments}>(int)", "pid": 0, "tid": 7,
    "ts": {ts}.75, "dur": {duration}, "args": {{"External id": {n}, "device": 0, "stream": 7,
    "correlation": {n}, "warps per SM": 17.7, "grid": [2400, 1, 1], "block": [256, 1, 1]}}}},
  {{"ph": "f", "id": {n}, "pid": 0, "tid": 7, "ts": {ts}.75, "cat": "ac2g", "name": "ac2g", "bp": "e"}},"""


def _write(path: Path, megabytes: int) -> float:
    """Returns the kernels' total time."""
    draw, total, written, launch = random.Random(0), 0.0, 0, 0
    with path.open("w", encoding="utf-8") as stream:
        stream.write('{"schemaVersion": 1, "distributedInfo": {"rank": 0}, "traceEvents": [')
        while written < megabytes << 20:
            kind, duration, launch = draw.randrange(2000), draw.randrange(8, 8000) / 8, launch + 1
            arguments = "at::native::Functor<float, 4>, " * (1 + kind % 20)
            fields = {"kind": kind, "n": launch, "ts": 10**12 + 1000 * launch, "arguments": arguments}
            written += stream.write(_LAUNCH.format(duration=duration, **fields))
            total += duration
        stream.write('{"ph": "i", "name": "Record Window End"}]}')
    return total


def _measure(argv: list[str], expected: float) -> tuple[float, float]:
    """CPU seconds and peak megabytes of a process, whose answer must be right."""
    with subprocess.Popen(argv, stdout=subprocess.PIPE) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    if abs(json.loads(printed)["compute_us"] - expected) > 0.001:
        raise SystemExit(f"{argv} gave a wrong total.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 1024
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder, "worker.pt.trace.json")
        ours = [sys.executable, "-m", "skillgrow", "operator", "totals", str(trace), "--json"]
        total = _write(trace, size // 4)
        small, peer = _measure(ours, total), _measure([sys.executable, "-c", _PEER, str(trace)], total)
        large = _measure(ours, _write(trace, size))
    print_table(
        ("Measure", "Ours", "json.load", "Target"),
        [
            (f"CPU seconds, {size // 4} MB", f"{small[0]:.1f}", f"{peer[0]:.1f}", ""),
            (f"CPU seconds, {size} MB", f"{large[0]:.1f}", "", ""),
            ("Time for four times the size", f"{large[0] / small[0]:.2f}x", "", "about 4x or less"),
            (f"Peak MB, {size // 4} MB", f"{small[1]:.0f}", f"{peer[1]:.0f}", ""),
            (f"Peak MB, {size} MB", f"{large[1]:.0f}", "", "under 500"),
        ],
    )


if __name__ == "__main__":
    main()
