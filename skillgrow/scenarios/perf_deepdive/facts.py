"""Every stage's facts, computed afresh from the evidence. Facts found in a run's folder are never trusted."""

from collections.abc import Callable

from skillgrow.scenarios.perf_deepdive import code_facts, timing_facts
from skillgrow.scenarios.perf_deepdive.sides import KINDS, RULES_FILE, Kind, SideEvidence
from skillgrow.scenarios.perf_deepdive.study import DiveStudy, Facts, MissingEvidence

# For each stage: what computes it, and the kinds of evidence that both sides must have.
STAGES: dict[str, tuple[Callable[[DiveStudy], Facts], tuple[Kind, ...]]] = {
    "S0": (timing_facts.chosen_benchmark, ("pyperf",)),
    "S1": (timing_facts.environments, ("pyperf",)),
    "E1": (timing_facts.gap, ("pyperf",)),
    "E2": (code_facts.hot_spots, ("jit", "profile", "samples")),
    "E3": (code_facts.hir_nodes, ("jit",)),
    "E4": (code_facts.lir_time, ("jit", "profile", "samples")),
    "E5": (code_facts.machine_code, ("jit",)),
    "E6": (code_facts.counters, ("stat", "sampling")),
    "E8": (timing_facts.trials, ()),
    "E8b": (timing_facts.repeats, ()),
}


def compute_facts(study: DiveStudy) -> dict[str, Facts]:
    return {stage: _facts(study, *how) for stage, how in STAGES.items()}


def _facts(study: DiveStudy, compute: Callable[[DiveStudy], Facts], kinds: tuple[Kind, ...]) -> Facts:
    evidence = [path for side in study.sides for kind in kinds for path in side.paths(kind)]
    missing = [_lack(side, kind) for side in study.sides for kind in kinds if not side.paths(kind)]
    if missing:
        return {"evidence": evidence, "missing": missing}
    try:
        return {"evidence": evidence} | compute(study)
    except MissingEvidence as lack:
        return {"evidence": evidence, "missing": [str(lack)]}


def _lack(side: SideEvidence, kind: Kind) -> str:
    message = f"{side.name}/ has no {KINDS[kind]}"
    if strays := [stray.name for stray in side.strays if stray.kind == kind]:
        return f"{message}; {', '.join(strays)} looks like one, but {RULES_FILE} does not collect it"
    return message
