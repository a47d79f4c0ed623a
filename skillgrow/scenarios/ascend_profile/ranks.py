"""Slow ranks, nodes and links.

Stages do different work, so a rank is only compared with the others of its stage. Collectives make
every rank's step equally long, so the slow rank is not the one with the longest step: it is the one
that computes or idles longer while the others wait for it in communication.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median, median_low
from typing import Literal

from skillgrow.records import Record
from skillgrow.scenarios.ascend_profile.dump import find, profile_of
from skillgrow.scenarios.ascend_profile.kernels import KERNEL_FILES
from skillgrow.scenarios.ascend_profile.links import Link, read_links
from skillgrow.scenarios.ascend_profile.rules import Finding, Rules
from skillgrow.scenarios.ascend_profile.steps import StepTime, read_cluster, step_files
from skillgrow.scenarios.ascend_profile.totals import totals

Cause = Literal["host", "compute", "communication"]

_WORDS = {"host": "host dispatch", "compute": "compute", "communication": "communication"}
_MOST_OF_A_NODE = 0.75


class Rank(Record):
    rank: int
    stage: int
    node: int
    computing_us: float
    communication_us: float
    free_us: float
    excess: dict[Cause, float]
    """Time beyond the median of the stage's other ranks, as a share of a step."""
    cause: Cause | None
    """Why the rank is slow, if it is."""


class Ranks(Record):
    sources: list[str]
    stages: list[list[int]]
    slow_ranks: list[int]
    slow_nodes: list[int]
    slow_links: list[str]
    ranks: list[Rank]
    links: list[Link]
    findings: list[Finding]


def ranks(paths: Sequence[Path], rules: Rules, stage_count: int | None = None) -> Ranks:
    files = step_files(paths)
    cluster = read_cluster(files, rules)
    times = cluster.mean_times()
    known = cluster.stages(stage_count)
    stages = known or _split_by_bubble(times)
    rows: list[Rank] = []
    findings: list[Finding] = []
    for number, members in enumerate(stages):
        stage = _compare({rank: times[rank] for rank in members}, number, rules)
        rows += stage
        findings += [_slow_rank(row, stage, cluster.sources, rules) for row in stage if row.cause]
        findings += _whole_stage(stage, [times[rank] for rank in members], rules)
    nodes = _slow_nodes(rows, rules)
    links = read_links(paths, rules.thresholds)
    findings = [*nodes.values(), *findings, *(_slow_link(link, rules) for link in links if link.slow)]
    if known is None and (waiting := sum(time.bubble > 0 for time in times.values())):
        summary = "The job has a pipeline but its stages are not recorded, so unlike ranks may be compared."
        findings.append(rules.finding("unknown_stages", summary, f"{waiting} ranks have bubble time"))
    return Ranks(
        sources=[str(file) for file in files],
        stages=stages,
        slow_ranks=sorted(row.rank for row in rows if row.cause),
        slow_nodes=list(nodes),
        slow_links=[link.link for link in links if link.slow],
        ranks=rows,
        links=links,
        findings=findings,
    )


def _split_by_bubble(times: Mapping[int, StepTime]) -> list[list[int]]:
    """A rank that never waits to receive cannot share a stage with one that does."""
    stages = [[rank for rank, time in times.items() if (time.bubble > 0) == waits] for waits in (False, True)]
    return list(filter(None, stages))


def _parts(time: StepTime) -> dict[Cause, float]:
    return {"host": time.free, "compute": time.computing, "communication": time.communication - time.bubble}


def _compare(stage: Mapping[int, StepTime], number: int, rules: Rules) -> list[Rank]:
    step = median(time.total for time in stage.values()) or 1
    parts = {rank: _parts(time) for rank, time in stage.items()}
    excess: dict[int, dict[Cause, float]] = {rank: {} for rank in stage}
    for rank, own in parts.items():
        peers = [other for other in parts.values() if other is not own] or [own]
        for cause, time in own.items():
            excess[rank][cause] = round((time - median_low(peer[cause] for peer in peers)) / step, 4)

    def slow_by(*causes: Cause) -> dict[int, Cause]:
        found = {}
        for rank, shares in excess.items():
            if over := [c for c in causes if shares[c] > getattr(rules.thresholds, f"{c}_excess")]:
                found[rank] = max(over, key=shares.__getitem__)
        return found

    # Beside a straggler, long communication is only waiting; and of two ranks neither is the odd one.
    slow = slow_by("host", "compute") or (slow_by("communication") if len(stage) > 2 else {})
    return [
        Rank(
            rank=rank,
            stage=number,
            node=rank // rules.hardware.ranks_per_node,
            computing_us=round(time.computing, 3),
            communication_us=round(time.communication, 3),
            free_us=round(time.free, 3),
            excess=excess[rank],
            cause=slow.get(rank),
        )
        for rank, time in stage.items()
    ]


def _slow_rank(row: Rank, stage: Sequence[Rank], sources: Mapping[int, Path], rules: Rules) -> Finding:
    assert row.cause
    peer = min((other for other in stage if other is not row), key=lambda other: abs(other.excess["compute"]))
    evidence = "; ".join(
        f"rank {one.rank} computes {one.computing_us:,.0f} us, communicates {one.communication_us:,.0f} us "
        f"and idles {one.free_us:,.0f} us"
        for one in (row, peer)
    )
    if row.cause == "compute":
        evidence += _kernel_counts(sources[row.rank], sources[peer.rank], rules)
    summary = f"Rank {row.rank} loses {row.excess[row.cause]:.1%} of a step to {_WORDS[row.cause]}."
    return rules.finding(f"slow_{row.cause}", summary, evidence)


def _kernel_counts(slow: Path, peer: Path, rules: Rules) -> str:
    """Whether a rank does more work or does it more slowly, where both ranks' kernels are at hand."""
    if profile_of(slow) == profile_of(peer):
        return ""
    files = [find(profile_of(source), KERNEL_FILES) for source in (slow, peer)]
    if not all(files):
        return ""
    own, other = (sum(row.count for row in totals(found, rules).totals if row.share) for found in files)
    if own == other:
        return f"; both run {own:,} kernels, so the work is even"
    return f"; they run {own:,} and {other:,} kernels, so the work is uneven"


def _whole_stage(stage: Sequence[Rank], times: Sequence[StepTime], rules: Rules) -> Iterator[Finding]:
    """What holds up all of a stage's ranks alike, and so makes none of them the slow one."""
    limits, name = rules.thresholds, f"Stage {stage[0].stage}"
    checks: list[tuple[str, Cause, float, str]] = [("stage_idle", "host", limits.idle_share, "idle")]
    if not any(row.cause for row in stage):
        checks.append(("stage_communication", "communication", limits.communication_share, "communicating"))
        waiter = max(stage, key=lambda row: row.excess["communication"])
        if waiter.excess["communication"] > limits.communication_excess:
            evidence = "; ".join(f"rank {row.rank}: {row.communication_us:,.0f} us" for row in stage)
            summary = f"Rank {waiter.rank} spends longer in communication than its one peer."
            yield rules.finding("uneven_communication", summary, evidence)
    for kind, cause, limit, doing in checks:
        shares = [_parts(time)[cause] / (time.total or 1) for time in times]
        if median_low(shares) > limit:
            evidence = f"from {min(shares):.1%} to {max(shares):.1%} over {len(shares)} ranks"
            yield rules.finding(kind, f"{name} spends {median_low(shares):.1%} of a step {doing}.", evidence)


def _slow_nodes(rows: Sequence[Rank], rules: Rules) -> dict[int, Finding]:
    nodes = defaultdict(list)
    for row in rows:
        nodes[row.node].append(row)
    found = {}
    for node, members in sorted(nodes.items()):
        cause, count = Counter(row.cause for row in members).most_common(1)[0]
        if cause and count >= max(2, _MOST_OF_A_NODE * len(members)):
            summary = f"Node {node} is slow in {_WORDS[cause]}."
            found[node] = rules.finding("slow_node", summary, f"{count} of its {len(members)} ranks are")
    return found


def _slow_link(link: Link, rules: Rules) -> Finding:
    evidence = f"{link.megabytes:,.1f} MB sent"
    if link.shortfall > 0:
        evidence += f", {link.shortfall:.0%} below the median {link.transport} link"
    summary = f"The {link.transport} link {link.link} carries only {link.gb_per_s:.2f} GB/s."
    return rules.finding("slow_link", summary, evidence)
