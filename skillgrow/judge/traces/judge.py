"""Running the detectors over every trajectory, and grouping what they find by cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pydantic import JsonValue

from skillgrow.judge.traces.calls import describe
from skillgrow.judge.traces.conduct import corrections, loops
from skillgrow.judge.traces.findings import Finding, Run
from skillgrow.judge.traces.lines import lines_concerned, words_of
from skillgrow.judge.traces.outcomes import failed_outcome
from skillgrow.judge.traces.recovery import Recovery, common_lesson
from skillgrow.judge.traces.runtime import absence, ending, load_failures
from skillgrow.judge.traces.tool_errors import tool_errors
from skillgrow.records import Diagnosis, Evidence, Failure
from skillgrow.skill import Skill, read_skill
from skillgrow.traces import redact_trajectory

_LESSON_RUNS = 2
"""One recovery may be luck, or belong to its task."""
_STEPS_A_RUN = 6
_LONGEST_ADVICE = 120

_Sighting = tuple[Run, Finding]


class TraceJudge:
    """Diagnoses are ranked by how many runs they explain. Each points to the steps that show it."""

    def __call__(self, skill: Path, failures: Sequence[Failure]) -> Sequence[Diagnosis]:
        parsed = read_skill(skill)
        runs = [(run, failure) for failure in failures if (run := _run_of(failure, parsed, skill))]
        passing: defaultdict[str, list[Run]] = defaultdict(list)
        for run, _ in runs:
            if run.trace.outcome == "passed" and run.task:
                passing[run.task].append(run)
        groups: defaultdict[tuple[str, str, str], list[_Sighting]] = defaultdict(list)
        topics: list[set[str]] = []
        for run, failure in runs:
            for finding in _examine(run, failure, passing[run.task]):
                key = _topic(finding.about, topics) if finding.category == "user_correction" else finding.key
                groups[finding.cause, key, finding.fault].append((run, finding))
        return [_diagnosis(group, parsed) for group in sorted(groups.values(), key=_rank)]


def _run_of(failure: Failure, skill: Skill, folder: Path) -> Run | None:
    if failure.result and (trace := failure.result.output.trajectory or failure.trace):
        outcome = "passed" if failure.result.status == "passed" else "failed"
        trace = redact_trajectory(trace).model_copy(update={"outcome": outcome})
        return Run(failure.result.case.id, trace, skill, folder) if trace.steps else None
    return (
        Run(failure.trace.id, failure.trace, skill, folder) if failure.trace and failure.trace.steps else None
    )


def _examine(run: Run, failure: Failure, passed: Sequence[Run]) -> Iterator[Finding]:
    ended = ending(run)
    stopped_outside = bool(ended and ended.fault == "environment")
    if ended:
        yield ended
    if ended and ended.category == "provider_error" and not run.calls:
        return
    unloaded = list(load_failures(run))
    yield from unloaded
    wanted = not failure.result or failure.result.case.should_trigger is not False
    absent = absence(run) if wanted and not unloaded and not stopped_outside else None
    if absent:
        yield absent
    yield from corrections(run)
    yield from loops(run)
    yield from tool_errors(run)
    # A replayed case's failed checks are the plain judge's to report.
    explained = ended or absent or any(finding.lines for finding in unloaded)
    if run.trace.outcome == "failed" and not explained and (passed or not failure.result):
        yield failed_outcome(run, passed)


def _topic(text: str, topics: list[set[str]]) -> str:
    """People word one complaint in many ways, so objections are grouped by the words that they share."""
    words = words_of(text)
    for number, topic in enumerate(topics):
        if 2 * len(words & topic) >= max(min(len(words), len(topic)), 1):
            return str(number)
    topics.append(words)
    return str(len(topics) - 1)


def _count(runs: Iterable[Run]) -> int:
    """Agents often leave one run in two or three formats, which must not pass for several runs."""
    copies = Counter(
        (run.trace.session or run.name, run.trace.format) for run in {r.name: r for r in runs}.values()
    )
    most: Counter[str] = Counter()
    for (session, _), count in copies.items():
        most[session] = max(most[session], count)
    return most.total()


def _rank(group: Sequence[_Sighting]) -> tuple[int, bool, bool]:
    finding = group[0][1]
    is_aside = finding.fault != "skill" and finding.category in ("tool_error", "loop", "user_correction")
    overcome = all(sighting.recovery for _, sighting in group)
    return -len({run.name for run, _ in group}), is_aside, overcome


def _diagnosis(group: Sequence[_Sighting], skill: Skill) -> Diagnosis:
    first = group[0][1]
    steps: defaultdict[str, dict[int, Evidence]] = defaultdict(dict)
    for run, finding in group:
        for index in finding.steps[: _STEPS_A_RUN - len(steps[run.name])]:
            steps[run.name][index] = Evidence(
                source=run.name, step=index, quote=describe(run.trace.steps[index])
            )
    lesson = _lesson(group) if first.fault == "skill" else None
    return Diagnosis(
        category=first.category,
        cause=first.cause,
        summary=" ".join(filter(None, [first.summary, _aftermath(group)])),
        fault=first.fault,
        cases=tuple(steps),
        evidence=tuple(evidence for places in steps.values() for evidence in places.values()),
        skill_lines=lines_concerned(first, skill),
        suggestion=f"Say in SKILL.md what worked: {lesson.advice}." if lesson else first.suggestion,
        details=_lesson_details(lesson) if lesson else {},
    )


def _aftermath(group: Sequence[_Sighting]) -> str:
    finding = next((finding for _, finding in group if finding.recovery), group[0][1])
    if finding.category not in ("tool_error", "skill_files") or finding.cause == "under_another_skill":
        return ""
    if not finding.recovery:
        return "No later call of that kind worked." if finding.fault == "skill" else ""
    if finding.recovery.retried:
        return "The same call worked later, so the cause was a passing one."
    if 0 < len(finding.recovery.advice) < _LONGEST_ADVICE and finding.fault == "skill":
        return f"The agent's way round was to {finding.recovery.advice}."
    return "A later attempt worked."


def _lesson(group: Sequence[_Sighting]) -> Recovery | None:
    """The way round that most runs found, if several did."""
    ways: defaultdict[object, list[tuple[Run, Recovery]]] = defaultdict(list)
    for run, finding in group:
        if finding.recovery and finding.recovery.advice:
            ways[finding.recovery.shape].append((run, finding.recovery))
    for way in sorted(ways.values(), key=lambda way: -_count(run for run, _ in way)):
        if _count(run for run, _ in way) >= _LESSON_RUNS and (lesson := common_lesson([r for _, r in way])):
            return lesson
    return None


def _lesson_details(lesson: Recovery) -> dict[str, JsonValue]:
    return {
        "lesson": {
            "program": lesson.program,
            "error": lesson.complaint,
            "advice": lesson.advice,
            "old": " ".join(lesson.removed),
            "new": " ".join(lesson.added),
        }
    }
