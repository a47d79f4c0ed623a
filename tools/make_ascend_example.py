"""Writes the ascend-profile example's cases and rule schemas: python -m tools.make_ascend_example

Every profile is synthetic, and each answer comes from the figures that were drawn, not from the
analysis. The "next release", its headings and the chip "demo-npu" are invented.
"""

import csv
import io
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from ruamel.yaml import YAML

from skillgrow.scenarios.ascend_profile.rules import ProfileRules

ROOT = Path(__file__).resolve().parent.parent

_TODAY = ("Name", "Type", "Accelerator Core", "Duration(us)", "Wait Time(us)")
_NEXT_RELEASE = ("Name", "Kernel Class", "Accelerator Core", "Elapsed(ms)", "Wait Time(ms)")
_SHAPE_HEADINGS = ("Input Shapes", "Input Data Types", "Output Shapes")
_STEP_HEADINGS = ("Step", "Type", "Index", "Computing", "Communication(Not Overlapped)", "Free", "Bubble")
_PEAKS = {"910B2": 353.89, "demo-npu": 400.0}

Example = tuple[dict[str, Any], dict[str, str]]
"""A case, and its files' text by name."""


def _csv(rows: Sequence[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _kernels(draw: random.Random, analysis: str, headings: Sequence[str], chip: str = "910B2") -> Example:
    calls, flops = [], 0
    for _ in range(4):
        m, n, k = (1024 * draw.randint(1, 6) for _ in range(3))
        flops += 2 * m * n * k
        time = round(2 * m * n * k / (_PEAKS[chip] * 1e6 * draw.uniform(0.5, 0.85)), 1)
        result = f'"{m},{n}"'
        calls.append(("MatMulV2", "AI_CORE", time, f'"{m},{k};{n},{k}"', "FLOAT16;FLOAT16", result))
        for op_type in draw.sample(("Gelu", "Cast", "TransData"), 2):
            calls.append(
                (op_type, "AI_VECTOR_CORE", round(draw.uniform(8, 90), 1), result, "FLOAT16", result)
            )
    unit = 1000 if "ms" in headings[3] else 1
    rows = [
        (
            f"aclnn{op_type}",
            op_type,
            core,
            round(time / unit, 4),
            round(draw.uniform(0, 9) / unit, 4),
            *shapes,
        )
        for op_type, core, time, *shapes in calls
    ]
    times: dict[str, float] = {}
    for op_type, _, time, *_ in calls:
        times[op_type] = round(times.get(op_type, 0) + time, 1)
    case: dict[str, Any] = {
        "input": {"analysis": "totals"},
        "expected": {"totals": [{"op_type": op_type, "total_us": time} for op_type, time in times.items()]},
    }
    if analysis == "mfu":
        share = round(flops / times["MatMulV2"] / 1e6 / _PEAKS[chip], 4)
        case = {"input": {"analysis": "mfu", "chip": chip}, "expected": {"mfu": share}}
    return case, {"kernel_details.csv": _csv([(*headings, *_SHAPE_HEADINGS), *rows])}


def _cluster(draw: random.Random, cause: str | None, jitter: bool) -> Example:
    """Two stages of four ranks. Whatever one rank loses, the others of its stage spend waiting."""
    step = 100_000
    slow, jittery = draw.sample(range(8), 2)
    computing = [(0.55 if rank < 4 else 0.45) + draw.uniform(0, 0.01) for rank in range(8)]
    free = [0.04 + draw.uniform(0, 0.01) for _ in range(8)]
    if jitter:
        free[jittery] += draw.uniform(0.065, 0.08)
    if cause:
        (free if cause == "host" else computing)[slow] += draw.uniform(0.17, 0.22)
    rows: list[Sequence[object]] = [_STEP_HEADINGS]
    for rank in range(8):
        shares = (computing[rank], 1 - computing[rank] - free[rank], free[rank], 0 if rank < 4 else 0.1)
        rows.append((1, "rank", rank, *(round(step * share, 1) for share in shares)))
    for stage in (range(4), range(4, 8)):
        longest = [max(column) for column in zip(*(rows[1 + rank][3:] for rank in stage), strict=True)]
        rows.append((1, "stage", tuple(stage), *longest))
    case = {"input": {"analysis": "ranks"}, "expected": {"slow_ranks": {slow: cause} if cause else {}}}
    return case, {"cluster_step_trace_time.csv": _csv(rows)}


def _examples(draw: random.Random) -> Iterator[tuple[str, Example]]:
    """Three of each kind, the last of which is held out."""
    for number in (1, 2, 3):
        yield f"totals-{number}", _kernels(draw, "totals", _TODAY)
        yield f"next-release-{number}", _kernels(draw, "totals", _NEXT_RELEASE)
        yield f"mfu-{number}", _kernels(draw, "mfu", _TODAY)
        yield f"new-chip-{number}", _kernels(draw, "mfu", _TODAY, "demo-npu")
        yield f"host-jitter-{number}", _cluster(draw, None, jitter=True)
        yield f"slow-host-{number}", _cluster(draw, "host", jitter=False)
        yield f"slow-compute-{number}", _cluster(draw, "compute", jitter=False)


def generate() -> dict[str, str]:
    """Each file's text, by its path in the repository."""
    files: dict[str, str] = {}
    cases = []
    for name, (case, profile) in sorted(_examples(random.Random(8))):
        files |= {
            f"replay_cases/ascend-profile/profiles/{name}/{file}": text for file, text in profile.items()
        }
        split = "holdout" if name.endswith("3") else "train"
        cases.append({"id": name, "split": split, "files": [f"profiles/{name}/{f}" for f in profile], **case})
    text, yaml = io.StringIO(), YAML()
    yaml.default_flow_style, yaml.width = None, 110
    yaml.dump(cases, text)
    files["replay_cases/ascend-profile/cases.yaml"] = (
        "# Synthetic profiles. The headings of the next release and the chip demo-npu are invented.\n"
        + text.getvalue()
    )
    for name in ProfileRules.model_fields:
        schema = TypeAdapter(get_type_hints(ProfileRules)[name]).json_schema()
        files[f"skills/ascend-profile/schemas/{name}.schema.json"] = json.dumps(schema, indent=2) + "\n"
    return files


if __name__ == "__main__":
    for relative, content in generate().items():
        (ROOT / relative).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / relative).write_text(content, encoding="utf-8")
