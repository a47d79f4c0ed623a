"""The stages that follow the gap down through the compiler: hot spots, HIR, LIR, machine code, counters."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping
from difflib import SequenceMatcher

from skillgrow.scenarios.perf_deepdive.dumps import FRAME, UNASSIGNED
from skillgrow.scenarios.perf_deepdive.perf_text import read_counters, read_events
from skillgrow.scenarios.perf_deepdive.sides import SideEvidence
from skillgrow.scenarios.perf_deepdive.study import DiveStudy, Facts, MissingEvidence, rounded

OUTSIDE = "(outside)"
"""Time in the runtime's helpers, in other functions and in start-up."""

_HOT_SPOTS = 10
_NOTABLE_SHARE = 0.1


def hot_spots(study: DiveStudy) -> Facts:
    spots, hottest = {}, {}
    for side in study.sides:
        study.compiled(side, "code")
        counts: Counter[str] = Counter()
        for sample, count in side.samples.items():
            owners = (name for name, compiled in side.dumps.items() if compiled.holds(sample.address))
            counts[next(owners, sample.symbol)] += count
        compiled_spots = [name for name, _ in counts.most_common() if name in side.dumps]
        if not compiled_spots:
            raise MissingEvidence(_no_samples(side))
        hottest[side.name] = compiled_spots[0]
        spots[side.name] = {
            name: rounded(100 * n / counts.total()) for name, n in counts.most_common(_HOT_SPOTS)
        }
    same_shape = study.base.profile.bytecode == study.head.profile.bytecode
    names = " and ".join(dict.fromkeys(hottest.values()))
    return {
        "verdict": f"hottest compiled code: {names}; {'the same' if same_shape else 'different'} bytecode",
        "same_shape": same_shape,
        "hottest": hottest,
        "hottest_is_studied": all(hottest[side.name] == study.function(side) for side in study.sides),
        "hot_spots_percent": spots,
    }


def _no_samples(side: SideEvidence) -> str:
    return (
        f"no sample of {side.name} falls in its compiled code: the log and the samples must be of one process"
    )


def hir_nodes(study: DiveStudy) -> Facts:
    base, head = (study.compiled(side, "hir") for side in study.sides)
    nodes = _side_by_side(base.hir, head.hir)
    located = [name for name, node in nodes.items() if node["difference"]]
    verdict = f"{base.hir.total()} nodes against {head.hir.total()}; most changed: {', '.join(located[:3])}"
    if not located:
        # The usual finding for two platforms. The same nodes then differ in what they cost.
        located = _costlier_nodes(study)
        verdict = f"the same {base.hir.total()} nodes; their time differs in: {', '.join(located) or 'none'}"
    return {
        "verdict": verdict,
        "total": {"base": base.hir.total(), "head": head.hir.total()},
        "nodes": nodes,
        "located": located,
        "miscounted": sorted({*base.miscounted(), *head.miscounted()}),
    }


def _costlier_nodes(study: DiveStudy) -> list[str]:
    if not all(side.paths("samples") and side.paths("profile") for side in study.sides):
        raise MissingEvidence("the HIR is the same, so it takes samples to locate the difference")
    times = _side_by_side(*(_nanoseconds(study, side) for side in study.sides))
    notable = _NOTABLE_SHARE * abs(sum(time["difference"] for time in times.values()))
    return [n for n, time in times.items() if abs(time["difference"]) > notable and not n.startswith("(")]


def _side_by_side(base: Mapping[str, float], head: Mapping[str, float]) -> dict[str, dict[str, float]]:
    """Each name with its two amounts and head less base, the largest difference first."""
    pairs = {name: (base.get(name, 0), head.get(name, 0)) for name in sorted({*base, *head})}
    ranked = sorted(pairs.items(), key=lambda item: -abs(item[1][1] - item[1][0]))
    return {name: {"base": a, "head": b, "difference": round(b - a, 6)} for name, (a, b) in ranked}


def _samples_by_section(study: DiveStudy, side: SideEvidence) -> Counter[str]:
    compiled = study.compiled(side, "code")
    starts = [instruction.address for instruction in compiled.code]
    sections: Counter[str] = Counter()
    for (address, _), count in side.samples.items():
        inside = compiled.holds(address)
        sections[compiled.code[bisect_right(starts, address) - 1].section if inside else OUTSIDE] += count
    if not sections.keys() - {OUTSIDE}:
        raise MissingEvidence(_no_samples(side))
    return sections


def _nanoseconds(study: DiveStudy, side: SideEvidence) -> dict[str, float]:
    """CPU time for each call of the function, by section."""
    return _as_time(side, _samples_by_section(study, side))


def _helper_nanoseconds(study: DiveStudy, side: SideEvidence) -> dict[str, float]:
    """The time outside the function's own code, by symbol."""
    compiled = study.compiled(side, "code")
    symbols: Counter[str] = Counter()
    for (address, symbol), count in side.samples.items():
        if not compiled.holds(address):
            symbols[symbol] += count
    return _as_time(side, symbols)


def _as_time(side: SideEvidence, samples: Counter[str]) -> dict[str, float]:
    each = 1e9 * side.profile.process_seconds / side.samples.total() / side.profile.calls
    return {name: rounded(count * each) for name, count in samples.items()}


def lir_time(study: DiveStudy) -> Facts:
    lir = [study.compiled(side, "lir").lir for side in study.sides]
    inside, aligned = {}, {}
    for side, sections in zip(study.sides, lir, strict=True):
        samples = _samples_by_section(study, side)
        inside[side.name] = samples.total() - samples[OUTSIDE]
        aligned[side.name] = rounded(
            100 * sum(samples[name] for name in {*sections, FRAME}) / inside[side.name]
        )
    times = _side_by_side(*(_nanoseconds(study, side) for side in study.sides))
    helpers = _side_by_side(*(_helper_nanoseconds(study, side) for side in study.sides))
    wall = {side.name: rounded(1e9 * side.profile.wall_seconds / side.profile.calls) for side in study.sides}
    widest = [f"{name} {time['difference']:+,.0f} ns" for name, time in times.items()]
    return {
        "verdict": f"head less base, for each call: {', '.join(widest[:3])}",
        "calls": {side.name: side.profile.calls for side in study.sides},
        "same_calls": study.base.profile.calls == study.head.profile.calls,
        "wall_ns": wall,
        "agrees_with_pyperf": max(wall, key=wall.__getitem__) == study.slower.name,
        "samples": inside,
        "aligned_percent": aligned,
        "time_ns": times,
        "outside_ns": dict(list(helpers.items())[:_HOT_SPOTS]),
        "lir_instructions": _side_by_side(*({n: len(ops) for n, ops in each.items()} for each in lir)),
        "lir_calls": _side_by_side(*(_calls(each) for each in lir)),
    }


def _calls(lir: dict[str, list[str]]) -> Counter[str]:
    return Counter(
        name for name, operations in lir.items() for operation in operations if "Call" in operation
    )


def machine_code(study: DiveStudy) -> Facts:
    """Instructions are aligned within the sections that they came from, which two ISAs also share."""
    compiled = {side.name: study.compiled(side, "code") for side in study.sides}
    sections: dict[str, dict[str, list[str]]] = defaultdict(lambda: {"base": [], "head": []})
    for name, function in compiled.items():
        for instruction in function.code:
            sections[instruction.section][name].append(instruction.mnemonic)
    listed = {
        name: _align(**sides) for name, sides in sorted(sections.items()) if sides["base"] != sides["head"]
    }
    total = {name: len(function.code) for name, function in compiled.items()}
    return {
        "verdict": f"{total['base']} instructions against {total['head']}; differing sections: {len(listed)}",
        "instructions": total,
        "bytes": {name: function.size for name, function in compiled.items()},
        "aligned_percent": {n: rounded(100 - 100 * len(sections[UNASSIGNED][n]) / total[n]) for n in total},
        "differences": listed,
    }


def _align(base: list[str], head: list[str]) -> Facts:
    changes = [
        {"base": " ".join(base[a:b]), "head": " ".join(head[c:d])}
        for tag, a, b, c, d in SequenceMatcher(None, base, head, autojunk=False).get_opcodes()
        if tag != "equal"
    ]
    return {"base": len(base), "head": len(head), "changes": changes}


def counters(study: DiveStudy) -> Facts:
    base, head = (read_counters(side.text("stat")) for side in study.sides)
    table = {name: {"base": base.get(name), "head": head.get(name)} for name in base | head}
    for counter in table.values():
        a, b = counter["base"], counter["head"]
        counter["ratio"] = rounded(b / a) if a and b is not None else None
    unavailable = [name for name in table if base.get(name) is None or head.get(name) is None]
    sampling = {side.name: read_events(side.text("sampling")) for side in study.sides}
    events = ", ".join(dict.fromkeys(event for found in sampling.values() for event in found))
    return {
        "verdict": f"unavailable: {', '.join(unavailable) or 'no counter'}; sampled: {events or 'nothing'}",
        "counters": table,
        "unavailable": unavailable,
        "ipc": {"base": _ipc(base), "head": _ipc(head)},
        "sampling": sampling,
    }


def _ipc(counts: dict[str, float | None]) -> float | None:
    instructions, cycles = counts.get("instructions"), counts.get("cycles")
    return rounded(instructions / cycles) if instructions and cycles else None
