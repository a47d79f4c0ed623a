"""A failure as a model is shown it: redacted, cut to size, and with an id on all that may be cited."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from skillgrow.llm import as_text, clip, file_text, quoted_within
from skillgrow.llm.crashes import log_end, raising_source
from skillgrow.records import Case, CaseResult, Evidence, Failure, Step, Trajectory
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
    scripts: dict[str, str]
    """The source that raised. It is shown once for all the runs."""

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


def build_dossier(skill: Path, label: str, failure: Failure, passing: Trajectory | None) -> Dossier:
    """`passing` is a run of the same task that went well, if there is one."""
    result, trace = failure.result, failure.trace
    source = result.case.id if result else trace.id if trace else label
    parts = _task_parts(result.case) if result else _trace_parts(trace) if trace else {}
    parts = {title: _safe(text) for title, text in parts.items()}
    evidence: dict[str, tuple[Evidence, ...]] = {}
    for name, title, text, places in _outcome_parts(result) if result else ():
        parts[f"[{label}.{name}] {title}"] = text = _safe(text)
        evidence[f"{label}.{name}"] = places or (Evidence(source=source, quote=text[:_LONGEST_QUOTE]),)
    if passing:
        calls = (_safe(_call(step), _SHORTEST_STEP) for step in passing.steps if step.kind == "tool")
        parts["Tool calls of a run of the same task that passed"] = "\n".join(calls)
    # Without a tool call, a replayed case's steps would only repeat its task and its output.
    if not trace and result and result.output.trajectory and result.output.trajectory.tool_calls:
        trace = result.output.trajectory
    steps = [_safe(_step(step), _LONGEST_STEP) for step in (trace.steps if trace else ())]
    for number, text in enumerate(steps):
        evidence[f"{label}.step{number}"] = (
            Evidence(source=source, quote=text[:_LONGEST_QUOTE], step=number),
        )
    scripts = raising_source(skill, result.output) if result else {}
    return Dossier(label, source, parts, steps, evidence, {k: _safe(text) for k, text in scripts.items()})


def _safe(text: str, size: int = _LONGEST_PART) -> str:
    """Redaction comes first, because a secret that is cut in two is no longer recognised."""
    return clip(redact(text), size)


def _task_parts(case: Case) -> dict[str, str]:
    names = ", ".join(path.name for path in case.files)
    return {"Task": as_text(case.input)} | ({"Input files": names} if names else {})


def _outcome_parts(result: CaseResult) -> Iterator[tuple[str, str, str, tuple[Evidence, ...]]]:
    """The name by which each is cited, its title, its text, and any places of its own that it points to."""
    output = result.output
    yield "output", "Output", output.failure or as_text(output.value), ()
    if end := log_end(redact(output.log)):
        yield "log", "End of its log", end, (Evidence(source=result.case.id, quote=end[-_LONGEST_QUOTE:]),)
    for number, (name, data) in enumerate(islice(output.files.items(), _MOST_FILES), 1):
        yield f"file{number}", "Output file", f"{name}\n{file_text(data) or '(no text)'}", ()
    failed = (check for check in result.checks if not check.passed)
    for number, check in enumerate(islice(failed, _MOST_CHECKS), 1):
        facts = check.model_dump(include={"id", "expected", "actual", "message"}, exclude_defaults=True)
        seen = check.message if check.actual is None else as_text(check.actual)
        quoted = (Evidence(source=result.case.id, quote=_safe(seen)[:_LONGEST_QUOTE]),) if seen else ()
        yield f"check{number}", "Failed check", as_text(facts), check.evidence or quoted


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
