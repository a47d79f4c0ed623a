"""Where each rank's step goes, and which ranks share a pipeline stage."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

import pandas as pd

from skillgrow.errors import InputError
from skillgrow.files.documents import read_document
from skillgrow.scenarios.ascend_profile.database import is_database, open_database, table_names
from skillgrow.scenarios.ascend_profile.dump import check_exists, find, profile_of, rank_of
from skillgrow.scenarios.ascend_profile.rules import Rules
from skillgrow.scenarios.ascend_profile.tables import TIMES, match_columns, open_table, require

REQUIRED = ("computing", "communication", "free")
OPTIONAL = ("step", "row_type", "index", "bubble")


@dataclass(frozen=True)
class StepTime:
    """Microseconds. Communication is what computing does not hide, and the bubble is part of it."""

    computing: float
    communication: float
    free: float
    bubble: float

    @property
    def total(self) -> float:
        return self.computing + self.communication + self.free


@dataclass
class Cluster:
    steps: dict[int, dict[str, StepTime]] = field(default_factory=lambda: defaultdict(dict))
    """By rank, then by step."""
    sources: dict[int, Path] = field(default_factory=dict)
    recorded_stages: set[tuple[int, ...]] = field(default_factory=set)

    def mean_times(self) -> dict[int, StepTime]:
        """Each rank's mean over the steps that all ranks have, or over its own if they share none."""
        shared = set.intersection(*map(set, self.steps.values()))
        means = {}
        for rank, steps in sorted(self.steps.items()):
            times = [vars(time).values() for step, time in steps.items() if step in shared or not shared]
            means[rank] = StepTime(*map(fmean, zip(*times, strict=True)))
        return means

    def stages(self, count: int | None) -> list[list[int]] | None:
        """The ranks of each stage: by the user's count, the analysis or the job's arguments."""
        ranks = sorted(self.steps)
        if count is None and self.recorded_stages:
            stages = [
                [rank for rank in stage if rank in self.steps] for stage in sorted(self.recorded_stages)
            ]
            stages.append(sorted(set(ranks).difference(*stages)))
            return list(filter(None, stages))
        recorded_count, world = _parallelism(self.sources[ranks[0]])
        count, world = count or recorded_count, max(world or 0, ranks[-1] + 1)
        if count is None:
            return None
        if world % count:
            raise InputError(
                f"{world} ranks do not divide into {count} stages.",
                hint="Check --stages, and that the last rank's profile is among those given.",
            )
        stages = [[rank for rank in ranks if rank * count // world == stage] for stage in range(count)]
        return list(filter(None, stages))


def _parallelism(source: Path) -> tuple[int | None, int | None]:
    """The pipeline and world sizes that a Megatron-style job leaves in profiler_metadata.json."""
    file = profile_of(source) / "profiler_metadata.json"
    metadata = read_document(file) if file.is_file() else None
    arguments = metadata.get("distributed_args") if isinstance(metadata, dict) else None
    if not isinstance(arguments, dict):
        return None, None
    stages, world = (arguments.get(key) for key in ("pipeline_model_parallel_size", "world_size"))
    return (stages, world) if isinstance(stages, int) and isinstance(world, int) and stages else (None, None)


def step_files(paths: Sequence[Path]) -> list[Path]:
    """A cluster analysis covers every rank, so it is preferred to the ranks' own files."""
    files: list[Path] = []
    for path in paths:
        check_exists(path)
        if path.is_dir():
            whole = find(path, ("cluster_step_trace_time*.csv", "cluster_analysis.db"))
            files += whole or find(path, ("step_trace_time*.csv", "analysis.db"))
        elif path.suffix.lower() != ".json":
            files.append(path)
    if not files:
        raise InputError(
            "it holds no step times: no step_trace_time.csv, cluster_step_trace_time.csv or analysis.db.",
            file=paths[0],
            hint="Give the folder that holds the ranks' profiles, or its cluster_analysis_output.",
        )
    return list(dict.fromkeys(files))


def read_cluster(files: Sequence[Path], rules: Rules) -> Cluster:
    cluster = Cluster()
    for position, file in enumerate(files):
        own = rank_of(file)
        for frame in _frames(file, rules):
            _add_rows(cluster, frame, file, position if own is None else own)
    if not cluster.steps:
        raise InputError(
            "it has no step with times.", file=files[0], hint="Call the profiler's step() in the loop."
        )
    return cluster


def _add_rows(cluster: Cluster, frame: pd.DataFrame, file: Path, own_rank: int) -> None:
    if "row_type" in frame:
        require(["index"], list(frame.columns), list(frame.columns), file)
    for number, row in frame.dropna(subset=list(REQUIRED), how="all").iterrows():
        ranks = [int(rank) for rank in re.findall(r"(\d+)(?:\.0)?", str(row.get("index", own_rank)))]
        if str(row.get("row_type", "")).strip().lower() == "stage":
            cluster.recorded_stages.add(tuple(sorted(ranks)))
            continue
        if len(ranks) != 1 or row[list(REQUIRED)].isna().any():
            raise InputError(
                "the row lacks its rank or one of its times.",
                file=file,
                place=f"row {number}",
                hint="Mend or remove that row, or export the profile again.",
            )
        if cluster.sources.setdefault(ranks[0], file) != file:
            raise InputError(
                f"rank {ranks[0]} is also in {cluster.sources[ranks[0]]}.",
                file=file,
                hint="Give the profiles of one run.",
            )
        bubble = row["bubble"] if pd.notna(row.get("bubble")) else 0
        time = StepTime(row["computing"], row["communication"], row["free"], bubble)
        steps = cluster.steps[ranks[0]]
        steps[str(row.get("step", "")).strip() or str(len(steps))] = time


def _frames(file: Path, rules: Rules) -> Iterator[pd.DataFrame]:
    if not is_database(file):
        table = open_table(file, rules.columns.steps)
        require(REQUIRED, table.columns, table.header, file)
        yield from table.frames(REQUIRED + OPTIONAL)
        return
    with open_database(file) as database:
        names = {"ClusterStepTraceTime", "StepTraceTime"} & table_names(database)
        if not names:
            raise InputError("it has no StepTraceTime table.", file=file, hint="Give analysis.db.")
        cursor = database.execute(f"SELECT * FROM {min(names)}")
        header = [column[0] for column in cursor.description]
        columns = match_columns(header, rules.columns.steps)
        require(REQUIRED, columns, header, file)
        rows = [[row[position] for position in columns.values()] for row in cursor]
    frame = pd.DataFrame(rows, columns=list(columns), index=range(1, len(rows) + 1))
    yield frame.assign(**{name: pd.to_numeric(frame[name], errors="coerce") for name in TIMES & set(columns)})
