"""Time by operator type and by kernel name, and the hot spots among them.

Each profile counts once, however many forms it holds. Collectives and the exchange of tokens between experts
are communication. A timeline's waits and copies are not kernels. A profile without types is totalled by name.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from skillgrow.kit import InputError, Record, joined, phrase
from skillgrow.scenarios.ascend_profile.dump import LEVEL_1
from skillgrow.scenarios.ascend_profile.kernels import read_kernels
from skillgrow.scenarios.ascend_profile.rules import UNKNOWN, ProfileFinding, ProfileRules
from skillgrow.scenarios.ascend_profile.sources import kernel_files, other_form

REQUIRED, OPTIONAL = ("op_type", "duration"), ("core", "name")

_KEYS = ["op_type", "core", "name"]
_LONGEST_NAME = 90
_MAX_NAMES = 20_000
_OTHER_NAMES = "(other names)"
_CALL_NUMBER = r"__\d+(_\d+)+$"
"""Every collective has a name of its own, such as hcom_allReduce__586_0_1."""
_SUM_ROW = {"", "total", "sum", "grand total", "合计", "总计"}


class _Key(NamedTuple):
    op_type: str
    core: str
    name: str
    communicates: bool


class Total(Record):
    op_type: str
    core: str
    count: int
    total_us: float
    mean_us: float
    max_us: float
    share: float | None
    """Of all compute time. None for communication, which overlaps it."""


class NamedTotal(Total):
    name: str


class Totals(Record):
    sources: list[str]
    compute_us: float
    communication_us: float
    totals: list[Total]
    by_name: list[NamedTotal]
    findings: list[ProfileFinding]

    @property
    def typed(self) -> bool:
        """Whether the profile records operator types. At level 0 it has only names."""
        return any(row.op_type != UNKNOWN for row in self.totals)


@dataclass(slots=True)
class _Sum:
    count: int = 0
    total: float = 0
    longest: float = 0

    def add(self, other: "_Sum") -> None:
        self.count += other.count
        self.total += other.total
        self.longest = max(self.longest, other.longest)


@dataclass
class _Tally:
    """Running sums. Its size is bounded, however many rows and names go in."""

    rules: ProfileRules
    sums: dict[_Key, _Sum] = field(default_factory=lambda: defaultdict(_Sum))
    damaged: int = 0
    first_damaged: str = ""

    def add(self, frame: pd.DataFrame, file: Path) -> None:
        alike = frame.groupby(_KEYS, sort=False, as_index=False)
        if "calls" in frame:
            calls = alike.agg(count=("calls", "sum"), sum=("duration", "sum"), max=("longest", "max"))
        else:
            calls = alike["duration"].agg(["count", "sum", "max"])
        calls["name"] = calls["name"].str.replace(_CALL_NUMBER, "_", regex=True)
        groups = calls.groupby(_KEYS, sort=False).agg({"count": "sum", "sum": "sum", "max": "max"})
        for keys, count, total, longest in groups.itertuples(name=None):
            op_type, core, name = (key.strip() for key in keys)
            if count and not {op_type.lower(), core.lower(), name.lower()} <= _SUM_ROW:
                key = _Key(op_type, core, name, self.rules.communicates(op_type, core, name))
                self.sums[key].add(_Sum(count, total, longest))
        suspects = frame[frame["cut_short"] | frame["duration"].isna()]
        if len(rows := suspects.index[suspects["op_type"] != ""]):
            self.damaged += len(rows)
            self.first_damaged = self.first_damaged or f"{file}, row {rows[0]}"
        if len(self.sums) > _MAX_NAMES:
            self._pool_smallest_names()

    def _pool_smallest_names(self) -> None:
        for key in sorted(self.sums, key=lambda key: -self.sums[key].total)[_MAX_NAMES // 2 :]:
            pooled = self.sums.pop(key)
            self.sums[_Key(key.op_type, key.core, _OTHER_NAMES, key.communicates)].add(pooled)


def totals(paths: Sequence[Path], rules: ProfileRules) -> Totals:
    files = kernel_files(paths)
    tally = _Tally(rules)
    for file in files:
        for frame in read_kernels(file, rules, REQUIRED, OPTIONAL):
            tally.add(frame, file)
    if not tally.sums:
        raise InputError(
            "it has no kernel with a duration.",
            file=files[0],
            hint="Check that the profiled steps ran on the device, and that its activity was collected: "
            "ProfilerActivity.NPU or .CUDA in activities, or --task-time=l1 for msprof.",
        )
    by_type: dict[_Key, _Sum] = defaultdict(_Sum)
    for key, part in tally.sums.items():
        by_type[_Key(key.op_type, key.core, "", key.communicates)].add(part)
    compute = sum(part.total for key, part in by_type.items() if not key.communicates)
    types = [Total(**figures) for _, figures in _ranked(by_type, compute)]
    names = [
        NamedTotal(name=name, **figures) for name, figures in _ranked(_across_cores(tally.sums), compute)
    ]
    return Totals(
        sources=[str(file) for file in files],
        compute_us=round(compute, 6),
        communication_us=round(sum(row.total_us for row in types if row.share is None), 6),
        totals=types,
        by_name=names,
        findings=[
            *_hot_spots(types, names, rules),
            *_avoidable(types, rules),
            *_gaps(types, tally, files, rules),
        ],
    )


def short_name(name: str) -> str:
    """For showing. A C++ kernel's name may run to thousands of characters."""
    return name if len(name) <= _LONGEST_NAME else name.removeprefix("void ")[: _LONGEST_NAME - 3] + "..."


def _across_cores(sums: dict[_Key, _Sum]) -> dict[_Key, _Sum]:
    """One sum for each name, whichever cores it ran on."""
    cores = defaultdict(list)
    for key in sums:
        cores[key.op_type, key.name, key.communicates].append(key.core)
    merged: dict[_Key, _Sum] = defaultdict(_Sum)
    for key, part in sums.items():
        core = "+".join(sorted(filter(None, cores[key.op_type, key.name, key.communicates])))
        merged[_Key(key.op_type, core, key.name, key.communicates)].add(part)
    return merged


def _ranked(sums: dict[_Key, _Sum], compute: float) -> Iterator[tuple[str, dict[str, Any]]]:
    for key, part in sorted(sums.items(), key=lambda item: (-item[1].total, item[0])):
        figures = {
            "op_type": key.op_type,
            "core": key.core,
            "count": part.count,
            "total_us": round(part.total, 6),
            "mean_us": round(part.total / part.count, 6),
            "max_us": round(part.longest, 6),
            "share": None if key.communicates else round(part.total / (compute or 1), 6),
        }
        yield key.name, figures


def _hot_spots(types: list[Total], names: list[NamedTotal], rules: ProfileRules) -> Iterator[ProfileFinding]:
    """By type where the profile has types, and by name where it has none."""
    spots = [(row.op_type, row) for row in types if row.op_type != UNKNOWN]
    spots += [(row.name, row) for row in names if row.op_type == UNKNOWN]
    for label, row in sorted(spots, key=lambda spot: -spot[1].total_us):
        if row.share and row.share >= rules.thresholds.hot_spot_share:
            finding = rules.finding(
                "hot_spot",
                phrase("{name} takes {share:.1%} of compute time.", name=short_name(label), share=row.share),
                phrase(
                    "{n:call}, {total:,.1f} us in all, the longest {longest:,.1f} us",
                    n=row.count,
                    total=row.total_us,
                    longest=row.max_us,
                ),
            )
            kind = "gpu" if row.core == "GPU" else rules.role(row.op_type)
            advice = rules.advice.get(f"hot_{kind}", finding.suggestion)
            yield finding.model_copy(update={"suggestion": advice})


def _avoidable(types: list[Total], rules: ProfileRules) -> Iterator[ProfileFinding]:
    conversions = [row for row in types if rules.role(row.op_type) == "conversion"]
    if (share := _share(conversions)) >= rules.thresholds.conversion_share:
        summary = phrase("Format and dtype conversions take {share:.1%} of compute time.", share=share)
        yield rules.finding("conversion", summary, _listed(conversions))
    on_cpu = [row for row in types if row.core.upper().replace("_", "") == "AICPU"]
    if (share := _share(on_cpu)) >= rules.thresholds.ai_cpu_share:
        yield rules.finding(
            "ai_cpu", phrase("{share:.1%} of compute time runs on the AI CPU.", share=share), _listed(on_cpu)
        )


def _gaps(
    types: list[Total], tally: _Tally, files: Sequence[Path], rules: ProfileRules
) -> Iterator[ProfileFinding]:
    """Only a kernel table could have had types. A trace never does."""
    untyped = sum(row.count for row in types if row.op_type == UNKNOWN)
    if untyped and not (other_form(files[0]) or files[0].name.lower().startswith("opbasicinfo")):
        summary = phrase("The profile records no operator types, so read the totals by name.")
        evidence = phrase("{n:kernel} have the type N/A; types need {option}", n=untyped, option=LEVEL_1)
        yield rules.finding("untyped", summary, evidence)
    if tally.damaged:
        summary = phrase(
            "Some rows have no duration or lack a cell, so their operators' totals may be wrong."
        )
        evidence = phrase("{n} in all, first {place}", n=tally.damaged, place=tally.first_damaged)
        yield rules.finding("damaged_rows", summary, evidence)


def _share(rows: Iterable[Total]) -> float:
    return sum(row.share or 0 for row in rows)


def _listed(rows: Sequence[Total]) -> str:
    return joined(
        (
            phrase("{name}: {n:call}, {total:,.1f} us", name=row.op_type, n=row.count, total=row.total_us)
            for row in rows[:5]
        ),
        "; ",
    )
