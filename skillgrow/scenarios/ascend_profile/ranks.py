"""Slow ranks, nodes and links. Stages do different work, so a rank is only compared within its stage.

Each rank is compared with the median of the others in its stage, and the excess is given as a share of a
step. Where most ranks are slow, they are compared with the few that wait.

host           more free time: the device waits for the host to dispatch
compute        more computing time. Kernel counts, where at hand, tell uneven work from a slow chip
communication  more of it outside the bubble, in a stage of three or more with no straggler to wait for

A rank stalls when it loses a tenth of a step on some steps only, far beyond the usual jitter, while another
waits. A node is slow when three quarters of its ranks are, for one cause. A link is slow when it is well
below the median link of its transport, or under a floor. What holds up all ranks alike is one finding about
the stage, and makes no rank slow.

Stages come from `--stages`, else the cluster analysis, else profiler_metadata.json. Without any of these,
ranks with and without bubble time are kept apart. In a timeline, a step is a `ProfilerStep`, and free time
is whatever no kernel fills, copies included.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median_low

from skillgrow.kit import Record, phrase
from skillgrow.scenarios.ascend_profile.dump import find, profile_of
from skillgrow.scenarios.ascend_profile.links import Link, read_links
from skillgrow.scenarios.ascend_profile.rules import ProfileFinding, ProfileRules
from skillgrow.scenarios.ascend_profile.sources import KERNEL_FILES
from skillgrow.scenarios.ascend_profile.step_times import StepTime
from skillgrow.scenarios.ascend_profile.steps import move_token_exchange, read_cluster, step_files
from skillgrow.scenarios.ascend_profile.stragglers import Cause, Stall, parts, stalls, steady_stragglers
from skillgrow.scenarios.ascend_profile.totals import totals

_WORDS = {
    "host": phrase("host dispatch"),
    "compute": phrase("compute"),
    "communication": phrase("communication"),
}
_MUCH_MORE_COMPUTE = 0.2
_MOST_OF_A_NODE = 0.75


class Rank(Record):
    rank: int
    stage: int
    node: int
    computing_us: float
    communication_us: float
    free_us: float
    excess: dict[Cause, float]
    """Time beyond the median of the stage's other ranks, as a share of a step.

    Where most ranks are slow, it is the median of those that wait for them.
    """
    cause: Cause | None
    """Why the rank is slow, if it is."""
    stalled_steps: tuple[str, ...] = ()
    """Where it is slow only on some steps, those."""


class Ranks(Record):
    sources: list[str]
    stages: list[list[int]]
    slow_ranks: list[int]
    slow_nodes: list[int]
    slow_links: list[str]
    ranks: list[Rank]
    links: list[Link]
    findings: list[ProfileFinding]


def ranks(paths: Sequence[Path], rules: ProfileRules, stage_count: int | None = None) -> Ranks:
    files = step_files(paths)
    cluster = read_cluster(files, rules)
    move_token_exchange(cluster, rules)
    times = cluster.mean_times()
    known = cluster.stages(stage_count)
    stages = known or _split_by_bubble(times)
    rows: list[Rank] = []
    findings: list[ProfileFinding] = []
    for number, members in enumerate(stages):
        stalled = stalls({rank: cluster.steps[rank] for rank in members}, rules.thresholds)
        stage = _compare({rank: times[rank] for rank in members}, stalled, number, rules)
        rows += stage
        for row in stage:
            if row.stalled_steps:
                findings.append(_stalled_rank(row, stalled[row.rank], len(cluster.steps[row.rank]), rules))
            elif row.cause:
                findings.append(_slow_rank(row, stage, cluster.sources, rules))
        findings += _whole_stage(stage, [times[rank] for rank in members], rules)
    nodes = _slow_nodes(rows, rules)
    links = read_links(paths, rules.thresholds)
    findings = [*nodes.values(), *findings, *(_slow_link(link, rules) for link in links if link.slow)]
    if known is None and (waiting := sum(time.bubble > 0 for time in times.values())):
        summary = phrase(
            "The job has a pipeline but its stages are not recorded, so unlike ranks may be compared."
        )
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


def _compare(
    stage: Mapping[int, StepTime], stalls: Mapping[int, Stall], number: int, rules: ProfileRules
) -> list[Rank]:
    excess, steady = steady_stragglers(stage, rules.thresholds)
    stalled = {rank: stall for rank, stall in stalls.items() if rank not in steady}
    slow = steady | {rank: stall.cause for rank, stall in stalled.items()}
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
            stalled_steps=tuple(stalled[rank].steps) if rank in stalled else (),
        )
        for rank, time in stage.items()
    ]


def _stalled_rank(row: Rank, stall: Stall, steps: int, rules: ProfileRules) -> ProfileFinding:
    summary = phrase(
        "Rank {rank} stalls in {cause} on {n} of {total} steps.",
        rank=str(row.rank),
        cause=_WORDS[stall.cause],
        n=len(stall.steps),
        total=steps,
    )
    evidence = phrase(
        "it loses up to {share:.0%} of a step while others wait, on steps {steps}",
        share=stall.worst,
        steps=", ".join(stall.steps[:12]),
    )
    return rules.finding(f"stall_{stall.cause}", summary, evidence)


def _slow_rank(
    row: Rank, stage: Sequence[Rank], sources: Mapping[int, Path], rules: ProfileRules
) -> ProfileFinding:
    assert row.cause
    others = (other for other in stage if other is not row)
    peer = min(others, key=lambda other: (other.cause is not None, abs(other.excess["compute"])))
    evidence = "; ".join(
        f"rank {one.rank} computes {one.computing_us:,.0f} us, communicates {one.communication_us:,.0f} us "
        f"and idles {one.free_us:,.0f} us"
        for one in (row, peer)
    )
    if row.cause == "compute":
        evidence += _kernel_counts(sources[row.rank], sources[peer.rank], rules)
    summary = phrase(
        "Rank {rank} loses {share:.1%} of a step to {cause}.",
        rank=str(row.rank),
        share=row.excess[row.cause],
        cause=_WORDS[row.cause],
    )
    return rules.finding(f"slow_{row.cause}", summary, evidence)


def _kernel_counts(slow: Path, peer: Path, rules: ProfileRules) -> str:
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


def _whole_stage(
    stage: Sequence[Rank], times: Sequence[StepTime], rules: ProfileRules
) -> Iterator[ProfileFinding]:
    """What holds up all of a stage's ranks alike, and so makes none of them the slow one."""
    limits = rules.thresholds
    checks: list[tuple[str, Cause, float, str]] = [("stage_idle", "host", limits.idle_share, phrase("idle"))]
    if not any(row.cause for row in stage):
        checks.append(
            ("stage_communication", "communication", limits.communication_share, phrase("communicating"))
        )
        yield from _uneven_compute(stage, rules)
        waiter = max(stage, key=lambda row: row.excess["communication"])
        if len(stage) == 2 and waiter.excess["communication"] > limits.communication_excess:
            evidence = "; ".join(f"rank {row.rank}: {row.communication_us:,.0f} us" for row in stage)
            summary = phrase(
                "Rank {rank} spends longer in communication than its one peer.", rank=str(waiter.rank)
            )
            yield rules.finding("uneven_communication", summary, evidence)
    for kind, cause, limit, doing in checks:
        shares = [parts(time)[cause] / (time.total or 1) for time in times]
        if median_low(shares) > limit:
            evidence = f"from {min(shares):.1%} to {max(shares):.1%} over {len(shares)} ranks"
            summary = phrase(
                "Stage {stage} spends {share:.1%} of a step {doing}.",
                stage=stage[0].stage,
                share=float(median_low(shares)),
                doing=doing,
            )
            yield rules.finding(kind, summary, evidence)


def _uneven_compute(stage: Sequence[Rank], rules: ProfileRules) -> Iterator[ProfileFinding]:
    """Where computing is a small part of the step, a rank may do much more of it and not count as slow."""
    busiest = max(stage, key=lambda row: row.computing_us)
    usual = median_low(row.computing_us for row in stage)
    if usual and (more := busiest.computing_us / usual - 1) > _MUCH_MORE_COMPUTE:
        summary = phrase(
            "Rank {rank} computes {more:.0%} longer than its peers.", rank=str(busiest.rank), more=more
        )
        evidence = phrase(
            "that is {share:.2%} of a step, under the threshold", share=busiest.excess["compute"]
        )
        yield rules.finding("uneven_compute", summary, evidence)


def _slow_nodes(rows: Sequence[Rank], rules: ProfileRules) -> dict[int, ProfileFinding]:
    nodes = defaultdict(list)
    for row in rows:
        nodes[row.node].append(row)
    found = {}
    for node, members in sorted(nodes.items()):
        cause, count = Counter(row.cause for row in members).most_common(1)[0]
        if cause and count >= max(2, _MOST_OF_A_NODE * len(members)):
            summary = phrase("Node {node} is slow in {cause}.", node=str(node), cause=_WORDS[cause])
            found[node] = rules.finding("slow_node", summary, f"{count} of its {len(members)} ranks are")
    return found


def _slow_link(link: Link, rules: ProfileRules) -> ProfileFinding:
    evidence = f"{link.megabytes:,.1f} MB sent"
    if link.shortfall > 0:
        evidence += f", {link.shortfall:.0%} below the median {link.transport} link"
    summary = phrase(
        "The {transport} link {link} carries only {rate:.2f} GB/s.",
        transport=link.transport,
        link=link.link,
        rate=link.gb_per_s,
    )
    return rules.finding("slow_link", summary, evidence)
