"""Write replay_cases/perf-deepdive: `python -m tools.make_perf_cases [FOLDER]`.

Everything is synthetic and seeded. It has the form of pyperf's, CinderX's and perf's output, but nothing
was measured: the story is one small function whose head build boxes a float that base keeps in a register.
"""

import json
import random
import sys
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from skillgrow.files.writing import remove_tree, write_atomic
from skillgrow.scenarios.perf_deepdive.facts import compute_facts
from skillgrow.scenarios.perf_deepdive.plan import DivePlan
from skillgrow.scenarios.perf_deepdive.sides import load_rules
from skillgrow.scenarios.perf_deepdive.study import DiveStudy

ROOT = Path(__file__).resolve().parent.parent
Files = dict[str, str]


class Node(NamedTuple):
    hir: str
    lir: tuple[str, ...]
    code: tuple[str, ...]
    nanoseconds: float


_ADD = Node("v4:CDouble = DoubleBinaryOp<Add> v3 v2", ("Fadd",), ("addsd %xmm1, %xmm0",), 8)
_HEAD_OF_BOTH = (
    Node('v0:Object = LoadArg<0; "x">', ("Move",), ("movq (%rsi), %rbx",), 4),
    Node("v1:FloatExact = GuardType<FloatExact> v0", ("Guard",), ("cmpq %rax, 8(%rbx)", "jne 0x7f00"), 10),
    Node("v2:CDouble = PrimitiveUnbox<CDouble> v1", ("Load",), ("movsd 0x10(%rbx), %xmm1",), 8),
    Node("v3:CDouble = DoubleBinaryOp<Multiply> v2 v2", ("Fmul",), ("mulsd %xmm1, %xmm0",), 12),
)
_BOXING = (
    Node(
        "v6:FloatExact = PrimitiveBox<CDouble> v3",
        ("Move", "Call"),
        ("movsd %xmm1, (%rsp)", "callq *%r12"),
        9,
    ),
    Node("Decref v6", ("Dec", "BranchNZ", "Call"), ("decq (%rax)", "jne 0x7f40", "callq *%r13"), 11),
)
_TAIL = (
    _ADD,
    Node("v5:FloatExact = PrimitiveBox<CDouble> v4", ("Call",), ("callq *%r12",), 8),
    Node("Return v5", ("Move",), ("movq %rax, %rbx",), 2),
)
_NODES = {"base": (*_HEAD_OF_BOTH, *_TAIL), "head": (*_HEAD_OF_BOTH, *_BOXING, *_TAIL)}
_HELPER_NANOSECONDS = {"base": 18, "head": 28}
_OPTIONS = {"base": "none", "head": "-X cinderx-jit-sink-primitive-box=0"}
_CALLS = 1_000_000
_NANOSECONDS_A_SAMPLE = 0.3


def nanoseconds(side: str) -> float:
    return sum(node.nanoseconds for node in _NODES[side]) + _HELPER_NANOSECONDS[side]


def pyperf_result(rng: random.Random, mean_ns: float, options: str) -> str:
    runs = []
    for _ in range(8):
        process = mean_ns * rng.gauss(1, 0.01)
        runs.append({"values": [float(f"{process * rng.gauss(1e-9, 3e-12):.5g}") for _ in range(3)]})
    metadata = {
        "name": "blend",
        "unit": "second",
        "platform": "Linux-synthetic-x86_64",
        "python_options": options,
    }
    return json.dumps({"version": "1.0", "metadata": metadata, "benchmarks": [{"runs": runs}]}) + "\n"


def log_and_samples(rng: random.Random, side: str) -> tuple[str, str]:
    address = 0x7F0000000000 + rng.randrange(1 << 20) * 4096
    hir, lir, code = "", "", f"\nSet up frame pointer\n  {address:#016x}:        pushq %rbp\n"
    places, weights = ["55d0c0de4a10 PyFloat_FromDouble"], [float(_HELPER_NANOSECONDS[side])]
    for node in _NODES[side]:
        hir += f"    {node.hir}\n"
        lir += f"\n# {node.hir}\n" + "".join(f"        {operation} RAX:Object\n" for operation in node.lir)
        code += f"\n{node.hir}\n"
        for instruction in node.code:
            address += 4
            code += f"  {address:#016x}:        {instruction}\n"
            places.append(f"{address:x} [unknown]")
            weights.append(node.nanoseconds / len(node.code))
    opcodes = [node.hir.split(" = ")[-1].split("<")[0].split()[0] for node in _NODES[side]]
    stats = json.dumps({"instructions": {name: opcodes.count(name) for name in opcodes}})
    log = (
        f"JIT: stats.cpp:1 -- Stats for mix:blend: {stats}\n"
        f"JIT: compiler.cpp:1 -- Optimized HIR for mix:blend:\nfun mix:blend {{\n  bb 0 {{\n{hir}  }}\n}}\n\n"
        f"JIT: gen_asm.cpp:1 -- LIR for mix:blend after postalloc rewrites:\nFunction:\nBB %0\n{lir}\n"
        f"JIT: gen_asm.cpp:2 -- Disassembly for mix:blend\n{code}"
    )
    samples = rng.choices(places, weights, k=round(nanoseconds(side) / _NANOSECONDS_A_SAMPLE))
    return log, "\n".join(samples) + "\n"


def counters(rng: random.Random, side: str, available: bool = True) -> str:
    cycles = nanoseconds(side) * 3 * _CALLS * rng.gauss(1, 0.005)
    counts = {"cycles": cycles, "instructions": cycles * (2.1 if side == "base" else 2.3)}
    lines = [f"{nanoseconds(side):.2f},msec,task-clock,1,100.00,,"]
    lines += [
        f"{round(n) if available else '<not supported>'},,{name},1,100.00,," for name, n in counts.items()
    ]
    return "\n".join(lines) + "\n"


def measurements(rng: random.Random, log_name: str = "jit.log", stat_name: str = "stat.txt") -> Files:
    files: Files = {}
    for side in ("base", "head"):
        log, samples = log_and_samples(rng, side)
        seconds = nanoseconds(side) * _CALLS / 1e9
        profile = {
            "function": "mix:blend",
            "bytecode": ["LOAD_FAST", "LOAD_FAST", "BINARY_OP", "LOAD_FAST", "BINARY_OP", "RETURN_VALUE"],
            "calls": _CALLS,
            "wall_seconds": seconds,
            "process_seconds": seconds,
        }
        files |= {
            f"{side}/pyperf.json": pyperf_result(rng, nanoseconds(side), _OPTIONS[side]),
            f"{side}/{log_name.format(pid=rng.randrange(1000, 99999))}": log,
            f"{side}/profile.json": json.dumps(profile) + "\n",
            f"{side}/samples.txt": samples,
            f"{side}/{stat_name}": counters(rng, side),
            f"{side}/sampling.txt": "cycles\n",
        }
    return files


def trial(rng: random.Random, folder: str, gain: float) -> Files:
    before = nanoseconds("head")
    return {
        f"{folder}/sink-box/before.json": pyperf_result(rng, before, _OPTIONS["head"]),
        f"{folder}/sink-box/after.json": pyperf_result(
            rng, before * (1 - gain), "-X cinderx-jit-sink-primitive-box=1"
        ),
    }


def facts_of(files: Files) -> dict[str, Any]:
    """The figures that a careful author would copy, whatever the files are called."""
    rules = load_rules(ROOT / "skills" / "perf-deepdive")
    rules = rules.model_copy(
        update={"files": rules.files | {"jit": ("*.log",), "stat": ("stat.txt", "*.csv")}}
    )
    return compute_facts(DiveStudy({name: text.encode() for name, text in files.items()}, rules, DivePlan()))


def cause(ratio: float) -> Files:
    return {
        "judgements/E6.yaml": f"""\
verdict: Head executes more instructions; it does not stall more.
causes:
  - id: boxing
    level: isa
    why: >-
      Head retires {ratio:.2f}x [E6.counters.instructions.ratio] the instructions of base, because it
      calls the allocator for a float that base keeps in a register.
"""
    }


def trial_verdict(stage: str, facts: dict[str, Any]) -> Files:
    gain = facts[stage]["trials"]["sink-box"]["gain_percent"]
    text = (
        f"verdict: Sinking the box saves {gain:.1f}% [{stage}.trials.sink-box.gain_percent] of head's time.\n"
    )
    return {f"judgements/{stage}.yaml": text + ("changes: [python_options]\n" if stage == "E8" else "")}


def complete_run(rng: random.Random) -> Files:
    files = measurements(rng) | trial(rng, "trials", 0.28) | trial(rng, "repeats", 0.28)
    facts = facts_of(files)
    gain = facts["E8b"]["trials"]["sink-box"]["gain_percent"]
    return {
        **files,
        **cause(facts["E6"]["counters"]["instructions"]["ratio"]),
        **trial_verdict("E8", facts),
        **trial_verdict("E8b", facts),
        "costs/compile-time.txt": "compile time, before: 410 us\ncompile time, after: 436 us\n",
        "judgements/E7.yaml": """\
verdict: Keep the float in a register, or make the box cheaper.
strategies:
  - {id: inline-free-list, cause: boxing, action: Take floats from the free list without a call.}
  - {id: sink-box, cause: boxing, action: Turn on the pass that sinks a box to its last use.}
""",
        "judgements/E9.yaml": f"""\
verdict: Sinking the box is worth its compile time.
evidence: [costs/compile-time.txt]
options:
  - strategy: sink-box
    gain: {gain:.1f}% [E8b.trials.sink-box.gain_percent]
    cost: Compiling takes 436 us [costs/compile-time.txt], up from 410 us [costs/compile-time.txt].
""",
    }


def faults(rng: random.Random, run: Files) -> dict[str, tuple[Files, dict[str, str]]]:
    """For each fault: the files to lay over the complete run, and the first gap that it should cause."""
    small = trial(rng, "trials", 0.012)
    copied = {
        name.replace("trials/", "repeats/"): text for name, text in run.items() if name.startswith("trials/")
    }
    uncounted = {f"{side}/stat.txt": counters(rng, side, available=False) for side in ("base", "head")}
    uncounted["judgements/E6.yaml"] = "missing: [This machine has no hardware counters.]\n"
    ratio = facts_of(run)["E6"]["counters"]["instructions"]["ratio"]
    return {
        "skipped-stage": ({"judgements/E7.yaml": "# Never written.\n"}, {"E7": "missing_evidence"}),
        "invented-figure": (cause(ratio + 0.5), {"E6": "invented_figure"}),
        "gain-inside-noise": (small | trial_verdict("E8", facts_of(run | small)), {"E8": "inside_noise"}),
        "trial-as-its-own-check": (
            copied | trial_verdict("E8b", facts_of(run | copied)),
            {"E8b": "not_independent"},
        ),
        "no-counters": (uncounted, {"E6": "unavailable_counter"}),
    }


def generate() -> tuple[Files, list[dict[str, Any]]]:
    rng = random.Random(9)
    run = complete_run(rng)
    folders = {"runs/complete": run}
    cases: list[dict[str, Any]] = [{"id": "complete", "files": ["runs/complete"], "critical": True}]
    judged = ["E6", "E7", "E8", "E8b", "E9"]
    for name, (files, gaps) in faults(rng, run).items():
        folders[f"faults/{name}"] = files
        later = dict.fromkeys(judged[judged.index(next(iter(gaps))) + 1 :], "skipped_stage")
        layers = ["runs/complete", f"faults/{name}"]
        cases.append({"id": name, "files": layers, "expected": {"gaps": gaps | later}, "critical": True})
    cases = [case | {"group": "complete", "split": "train"} for case in cases]
    for name, split, stat_name in (
        ("lab-amber", "train", "stat.txt"),
        ("lab-birch", "train", "counters.csv"),
        ("lab-cedar", "holdout", "counters.csv"),
    ):
        files = measurements(rng, "cinderx-{pid}.log", stat_name)
        folders[f"runs/{name}"] = files | cause(facts_of(files)["E6"]["counters"]["instructions"]["ratio"])
        expected = {"gaps": {"E7": "missing_evidence"}}
        cases.append({"id": name, "files": [f"runs/{name}"], "expected": expected, "split": split})
    return {
        f"{folder}/{name}": text for folder, files in folders.items() for name, text in files.items()
    }, cases


def main(target: Path) -> None:
    files, cases = generate()
    for folder in ("runs", "faults"):
        remove_tree(target / folder)
    for name, text in files.items():
        write_atomic(target / name, text)
    yaml = YAML()
    yaml.default_flow_style, yaml.width = None, 200
    with (target / "cases.yaml").open("w", encoding="utf-8", newline="\n") as stream:
        stream.write("# Synthetic deep dives. A case's folders are laid over one another to make its run.\n")
        yaml.dump({"cases": cases}, stream)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "replay_cases" / "perf-deepdive")
