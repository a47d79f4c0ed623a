"""Are operator totals on a large CSV near pandas' speed, in memory that does not grow?

    python -m benchmarks.operator_totals

A seeded, synthetic kernel_details.csv has the 46 columns of a level 1 export, and every twentieth row
is a collective with a name of its own. The peer is `pandas.read_csv(usecols=...)` of the type, core and
duration, with a group-by; ours also totals by name and looks for damaged rows. The two alternate in
this process, and the least CPU time of each is compared. Memory is the peak resident size of a fresh
process, on a quarter of the rows and on all of them. It needs 350 MB of disk, and Linux for the memory.
"""

import math
import multiprocessing
import random
import re
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

from skillgrow.files.bundled import BUNDLED
from skillgrow.scenarios.ascend_profile.rules import load_rules
from skillgrow.scenarios.ascend_profile.totals import totals
from skillgrow.terminal import print_table

_ROWS = 1_000_000
_REPEATS = 3
_HEADER = (
    "Step Id,Model ID,Task ID,Stream ID,Name,Type,OP State,Accelerator Core,Start Time(us),Duration(us),"
    "Wait Time(us),Block Dim,Mix Block Dim,HF32 Eligible,Input Shapes,Input Data Types,Input Formats,"
    "Output Shapes,Output Data Types,Output Formats,"
) + ",".join(f"metric_{number}" for number in range(26))

_Totals = dict[tuple[str, str], float]


def _write(path: Path, rows: int) -> None:
    draw = random.Random(0)
    metrics = [",".join(f"{draw.uniform(0, 99):.3f}" for _ in range(26)) for _ in range(5000)]
    shapes = '"""32,4096;4096,4096""",FLOAT16;FLOAT16,ND;ND,"""32,4096""",FLOAT16,ND'
    with path.open("w", encoding="utf-8") as stream:
        stream.write(_HEADER + "\n")
        for row in range(rows):
            kind = draw.randrange(600)
            kernel = f"aclnnOp{kind}_Kernel,Op{kind % 60},dynamic,AI_CORE"
            if row % 20 == 0:
                kernel = f"hcom_allReduce__586_{row}_1,hcom_allReduce_,N/A,HCCL"
            times = f"{1736408883704643 + 50 * row}.212\t,{draw.uniform(1, 900):.3f},1.5"
            stream.write(f"1,4294967295,{row},2,{kernel},{times},24,0,NO,{shapes},{draw.choice(metrics)}\n")


def _ours(path: Path) -> _Totals:
    report = totals([path], load_rules(BUNDLED / "skills" / "ascend-profile"))
    return {(row.op_type, row.core): row.total_us for row in report.totals}


def _peer(path: Path) -> _Totals:
    frame = pd.read_csv(path, usecols=["Type", "Accelerator Core", "Duration(us)"])
    sums = frame.groupby(["Type", "Accelerator Core"])["Duration(us)"].agg(["count", "sum"])
    return dict(zip(sums.index, sums["sum"], strict=True))


def _peak_megabytes(read: Callable[[Path], _Totals], path: Path) -> float:
    read(path)
    # getrusage would also count the parent's peak from before the exec.
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def _memory(read: Callable[[Path], _Totals], path: Path) -> float:
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as process:
        return process.submit(_peak_megabytes, read, path).result()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        _write(small, _ROWS // 4)
        _write(large, _ROWS)
        seconds, answers = dict.fromkeys((_ours, _peer), math.inf), {}
        for read in (_ours, _peer) * _REPEATS:
            start = time.process_time()
            answers[read] = read(large)
            seconds[read] = min(seconds[read], time.process_time() - start)
        memory = {read: (_memory(read, small), _memory(read, large)) for read in (_ours, _peer)}
    error = max(abs(answers[_ours][key] - total) for key, total in answers[_peer].items())
    growth = {read: after / before for read, (before, after) in memory.items()}
    print_table(
        ("Measure", "Ours", "pandas", "Target"),
        [
            (f"CPU seconds, {_ROWS:,} rows", f"{seconds[_ours]:.2f}", f"{seconds[_peer]:.2f}", ""),
            ("Time against pandas", f"{seconds[_ours] / seconds[_peer]:.2f}x", "", "at most 2x"),
            ("Peak MB, a quarter of the rows", *(f"{sizes[0]:.0f}" for sizes in memory.values()), ""),
            ("Peak MB, all rows", *(f"{sizes[1]:.0f}" for sizes in memory.values()), ""),
            ("Memory growth", f"{growth[_ours]:.2f}x", f"{growth[_peer]:.2f}x", "flat"),
            ("Largest difference in a total (us)", f"{error:.6f}", "", "under 0.001"),
        ],
    )


if __name__ == "__main__":
    main()
