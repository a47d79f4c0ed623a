"""The pipe that limits a kernel, from the PipeUtilization.csv of `msprof op`."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from skillgrow.scenarios.operator_tuning.measured import Pipes
from skillgrow.scenarios.operator_tuning.places import Node, number

_CORES = {"aic": "cube", "aiv": "vector"}
_BUSY = 0.5
_STALLED = "No pipe is busy half the time. Overlap loads and compute by double buffering, and drop barriers."
_SUGGESTIONS = {
    "cube": "The matrix unit is the limit. Only less work, or a narrower dtype, will help.",
    "vec": "Vector compute is the limit. Fuse instructions, avoid casts, and fill each repeat.",
    "scalar": "Scalar code is the limit. Move index arithmetic out of the inner loop, and use larger tiles.",
    "mte1": "Moves from L1 to L0 are the limit. Reuse a block in L0 across more of the loop.",
    "mte2": "Loads from global memory are the limit. Use larger, aligned tiles and reuse what is loaded.",
    "mte3": "Stores to global memory are the limit. Write larger, aligned blocks, and only once.",
    "fixpipe": "Moving results out of L0C is the limit. Accumulate over more of K before each move.",
}


def limiting_pipe(rows: Sequence[Node], file: Path, kernel: str) -> Pipes | None:
    """Each row is one block's core. The kind of core that works longest is the one that matters."""
    columns = {key: [number(row.get(key)) for row in rows] for key in (rows[0] if rows else ())}
    means = {
        key: fmean(known) for key, cells in columns.items() if (known := [c for c in cells if c is not None])
    }
    ratios: dict[str, dict[str, float]] = {}
    for key, mean in sorted(means.items(), key=lambda item: -item[1]):
        if found := re.fullmatch(r"(aic|aiv)_([a-z0-9]+)_ratio", key):
            ratios.setdefault(found[1], {})[found[2].replace("mac", "cube")] = round(mean, 4)
    if not ratios:
        return None
    core = max(ratios, key=lambda core: means.get(f"{core}_time_us", 0))
    pipe, ratio = next(iter(ratios[core].items()))
    return Pipes(
        source=str(file),
        kernel=kernel,
        core=_CORES[core],
        ratios=ratios[core],
        limiting=pipe if ratio >= _BUSY else None,
        suggestion=_SUGGESTIONS.get(pipe, "") if ratio >= _BUSY else _STALLED,
    )
