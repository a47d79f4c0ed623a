"""Where each rank's step goes, and which ranks share a pipeline stage."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean

import pandas as pd

from skillgrow.kit import InputError, read_document
from skillgrow.scenarios.ascend_profile.database import is_database, open_database, table_names
from skillgrow.scenarios.ascend_profile.dump import check_exists, find, profile_of, rank_of
from skillgrow.scenarios.ascend_profile.rules import ProfileRules
from skillgrow.scenarios.ascend_profile.sources import KERNEL_FILES, other_form, timeline_files
from skillgrow.scenarios.ascend_profile.step_times import StepTime, timeline_steps
from skillgrow.scenarios.ascend_profile.tables import TIMES, match_columns, open_table, require
from skillgrow.scenarios.ascend_profile.timelines import Timeline
from skillgrow.scenarios.ascend_profile.totals import totals

REQUIRED = ("computing", "communication", "free")
OPTIONAL = ("step", "row_type", "index", "bubble")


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
            files += whole or find(path, ("step_trace_time*.csv", "analysis.db")) or timeline_files(path)
        elif path.suffix.lower() != ".json" or other_form(path):
            files.append(path)
    if not files:
        raise InputError(
            "it holds no step times: "
            "no step_trace_time.csv, cluster_step_trace_time.csv, analysis.db or trace.",
            file=paths[0],
            hint="Give the folder that holds the ranks' profiles, or its cluster_analysis_output. "
            "Steps need schedule=schedule(...) in the profiler, and a call of its step() after each.",
        )
    return list(dict.fromkeys(files))


def read_cluster(files: Sequence[Path], rules: ProfileRules) -> Cluster:
    cluster = Cluster()
    for position, file in enumerate(files):
        own = rank_of(file)
        if isinstance(timeline := other_form(file), Timeline):
            rank = next(rank for rank in (timeline.rank(), own, position) if rank is not None)
            _add_timeline(cluster, timeline, rank, rules)
        else:
            for frame in _frames(file, rules):
                _add_rows(cluster, frame, file, position if own is None else own)
    if not cluster.steps:
        raise InputError(
            "it has no step with times.", file=files[0], hint="Call the profiler's step() in the loop."
        )
    return cluster


def move_token_exchange(cluster: Cluster, rules: ProfileRules) -> None:
    """The profiler counts kernels that exchange tokens as computing, and with them the wait for other ranks.

    Their time becomes communication, evenly over the steps, if every rank's kernels are at hand.
    """
    profiles = {rank: profile_of(source) for rank, source in cluster.sources.items()}
    if len(set(profiles.values())) < len(profiles) or any(map(other_form, cluster.sources.values())):
        return
    exchange = {}
    for rank, profile in profiles.items():
        try:
            rows = totals(files, rules).totals if (files := find(profile, KERNEL_FILES)) else []
        except InputError:
            return
        own = [
            row for row in rows if row.share is None and row.core.upper().startswith(("MIX", "AI_V", "AI_CO"))
        ]
        exchange[rank] = sum(row.total_us for row in own if not row.op_type.lower().startswith("hcom"))
        if not exchange[rank]:
            return
    for rank, steps in cluster.steps.items():
        for name, time in steps.items():
            moved = min(exchange[rank] / len(steps), time.computing)
            steps[name] = replace(
                time, computing=time.computing - moved, communication=time.communication + moved
            )


def _add_timeline(cluster: Cluster, timeline: Timeline, rank: int, rules: ProfileRules) -> None:
    """A schedule that repeats writes several traces for a rank, each with steps of its own."""
    steps = timeline_steps(timeline, rules)
    if not steps:
        raise InputError(
            "it has no kernel.", file=timeline.file, hint="Add ProfilerActivity.CUDA or .NPU to activities."
        )
    if steps.keys() & cluster.steps[rank].keys():
        raise _rank_twice(rank, cluster.sources[rank], timeline.file)
    cluster.sources.setdefault(rank, timeline.file)
    cluster.steps[rank] |= steps


def _rank_twice(rank: int, first: Path, second: Path) -> InputError:
    return InputError(f"rank {rank} is also in {first}.", file=second, hint="Give the profiles of one run.")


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
            raise _rank_twice(ranks[0], cluster.sources[ranks[0]], file)
        bubble = row["bubble"] if pd.notna(row.get("bubble")) else 0
        time = StepTime(row["computing"], row["communication"], row["free"], bubble)
        steps = cluster.steps[ranks[0]]
        steps[str(row.get("step", "")).strip() or str(len(steps))] = time


def _frames(file: Path, rules: ProfileRules) -> Iterator[pd.DataFrame]:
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
