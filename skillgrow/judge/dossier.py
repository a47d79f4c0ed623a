"""A failure as a model is shown it: redacted, cut to size, and with an id on all that may be cited."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from skillgrow.llm import as_text, clip, file_text, quoted_within
from skillgrow.records import CaseResult, Check, Evidence, Failure, Step, Trajectory
from skillgrow.traces import redact

_MOST_CHECKS = 8
_MOST_FILES = 3
_LONGEST_PART = 20_000
_LONGEST_STEP = 2_000
_SHORTEST_STEP = 160
_LONGEST_QUOTE = 300


@dataclass(frozen=True)
class Dossier:
    label: str
    """What the model calls it, such as F1. The real id is of no use to a model."""
    source: str
    parts: dict[str, str]
    steps: Sequence[str]
    evidence: dict[str, tuple[Evidence, ...]]

    @property
    def length(self) -> int:
        return sum(map(len, self.steps))

    def render(self, size: int, suspects: Collection[int] = ()) -> str:
        """About `size` characters. Where the steps do not all fit, those near a suspect are kept."""
        for_steps = min(self.length + 40 * len(self.steps), size * 2 // 3)
        sections = [f"## Run {self.label}", quoted_within(self.parts, size - for_steps)]
        near = [0, len(self.steps) - 1, *suspects]
        by_interest = sorted(range(len(self.steps)), key=lambda n: min(abs(n - other) for other in near))
        shown = {*by_interest[: max(2, for_steps // _SHORTEST_STEP)], *suspects}
        if shown:
            sections.append(self.render_steps(sorted(shown), for_steps))
        if suspects:
            sections.append("A closer reading suspected these steps.")
            sections.append(self.render_steps(sorted(suspects), size // 4))
        return "\n".join(sections)

    def render_steps(self, numbers: Sequence[int], size: int) -> str:
        return quoted_within({f"[{self.label}.step{n}]": self.steps[n] for n in numbers}, size)


def build_dossier(label: str, failure: Failure, passing: Trajectory | None) -> Dossier:
    """`passing` is a run of the same task that went well, if there is one."""
    result, trace = failure.result, failure.trace
    if result and not trace:
        trace = result.output.trajectory
    source = result.case.id if result else trace.id if trace else label
    parts = _case_parts(label, result) if result else _trace_parts(trace) if trace else {}
    if passing:
        parts["Tool calls of a run of the same task that passed"] = "\n".join(
            clip(_call(step), _SHORTEST_STEP) for step in passing.steps if step.kind == "tool"
        )
    parts = {name: _safe(text, _LONGEST_PART) for name, text in parts.items()}
    steps = [_safe(_step(step), _LONGEST_STEP) for step in (trace.steps if trace else ())]

    def cite(text: str, step: int | None = None) -> Evidence:
        return Evidence(source=source, quote=text[:_LONGEST_QUOTE], step=step)

    evidence = {f"{label}.step{n}": (cite(text, n),) for n, text in enumerate(steps)} | {
        name[1 : name.index("]")]: (cite(text), *_places(result, name))
        for name, text in parts.items()
        if name.startswith("[")
    }
    return Dossier(label, source, parts, steps, evidence)


def _safe(text: str, size: int) -> str:
    """Redaction comes first, because a secret that is cut in two is no longer recognised."""
    return clip(redact(text), size)


def _failed_checks(result: CaseResult) -> list[Check]:
    return [check for check in result.checks if not check.passed][:_MOST_CHECKS]


def _places(result: CaseResult | None, part: str) -> tuple[Evidence, ...]:
    """Where in the input a failed check points."""
    checks = enumerate(_failed_checks(result) if result else (), 1)
    return next((check.evidence for n, check in checks if f".check{n}]" in part), ())


def _case_parts(label: str, result: CaseResult) -> dict[str, str]:
    case, output = result.case, result.output
    parts = {"Task": as_text(case.input)}
    if case.files:
        parts["Input files"] = ", ".join(path.name for path in case.files)
    parts[f"[{label}.output] Output"] = output.failure or as_text(output.value)
    for number, (name, data) in enumerate(islice(output.files.items(), _MOST_FILES), 1):
        parts[f"[{label}.file{number}] Output file"] = f"{name}\n{file_text(data) or '(no text)'}"
    for number, check in enumerate(_failed_checks(result), 1):
        facts = check.model_dump(include={"id", "expected", "actual", "message"}, exclude_defaults=True)
        parts[f"[{label}.check{number}] Failed check"] = as_text(facts)
    return parts


def _trace_parts(trace: Trajectory) -> dict[str, str]:
    task = trace.task or next((step.text for step in trace.steps if step.kind == "user"), "(not recorded)")
    used = sorted({step.skill for step in trace.steps if step.skill})
    outcome = "\n".join([trace.outcome, *trace.feedback])
    return {"Task": task, "Outcome": outcome, "Skills seen in use": ", ".join(used) or "none"}


def _call(step: Step) -> str:
    return f"{step.tool} {as_text(step.arguments)}"


def _step(step: Step) -> str:
    who = f"{step.kind} ({step.speaker})" if step.speaker else step.kind
    if step.kind != "tool":
        return f"{who}: {step.text}"
    return f"{who} {_call(step)}\n{'failed' if step.failed else 'returned'}: {step.text}"
