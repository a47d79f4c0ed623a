"""Running the detectors over every trajectory, and grouping what they find by cause."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import JsonValue

from skillgrow.judge.traces.advice import teach
from skillgrow.judge.traces.calls import describe
from skillgrow.judge.traces.conduct import corrections, loops
from skillgrow.judge.traces.lines import words_of
from skillgrow.judge.traces.outcomes import failed_outcome
from skillgrow.judge.traces.recovery import Recovery, common_lesson
from skillgrow.judge.traces.runtime import absence, ending, load_failures
from skillgrow.judge.traces.scripts import reruns
from skillgrow.judge.traces.sightings import Sighting, TracedRun
from skillgrow.judge.traces.tool_errors import tool_errors
from skillgrow.records import Diagnosis, Evidence, Failure
from skillgrow.skill import Skill, read_skill
from skillgrow.traces import redact_trajectory
from skillgrow.wording import joined, phrase

_LESSON_RUNS = 2
"""One recovery may be luck, or belong to its task."""
_STEPS_A_RUN = 6
_VAGUE = ("no_response", "skill_not_offered")
"""Causes that another format of the same session may explain better."""

_Seen = tuple[TracedRun, Sighting]


class TraceJudge:
    """Diagnoses are ranked by how many runs they explain. Each points to the steps that show it."""

    def __call__(self, skill: Path, failures: Sequence[Failure]) -> Sequence[Diagnosis]:
        parsed = read_skill(skill)
        runs = [(run, failure) for failure in failures if (run := _run_of(failure, parsed, skill))]
        passing: defaultdict[str, list[TracedRun]] = defaultdict(list)
        for run, _ in runs:
            if run.trace.outcome == "passed" and run.task:
                passing[run.task].append(run)
        seen = [(run, s) for run, failure in runs for s in _examine(run, failure, passing[run.task])]
        groups: defaultdict[tuple[str, str, str], list[_Seen]] = defaultdict(list)
        for run, sighting in _once_each(list(_by_topic(seen))):
            groups[sighting.cause, sighting.key, sighting.fault].append((run, sighting))
        return [
            _diagnosis(group, parsed) for group in sorted(filter(_is_telling, groups.values()), key=_rank)
        ]


def _run_of(failure: Failure, skill: Skill, folder: Path) -> TracedRun | None:
    trace, name = failure.trace, failure.trace.id if failure.trace else ""
    if failure.result and (replayed := failure.result.output.trajectory or trace):
        outcome = "passed" if failure.result.status == "passed" else "failed"
        trace = redact_trajectory(replayed).model_copy(update={"outcome": outcome})
        name = failure.result.case.id
    return TracedRun(name, trace, skill, folder) if trace and trace.steps else None


def _examine(run: TracedRun, failure: Failure, passed: Sequence[TracedRun]) -> Iterator[Sighting]:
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
    if any(sighting.lines for sighting in unloaded):
        return  # The agent worked without the skill, so nothing that it did is the skill's doing.
    yield from (sighting for sighting in (*corrections(run), *loops(run)) if sighting.fault == "skill")
    yield from tool_errors(run)
    yield from reruns(run)
    # A replayed case's failed checks are the plain judge's to report.
    is_open = run.trace.outcome == "failed" and not (ended or absent) and (passed or not failure.result)
    if is_open and (verdict := failed_outcome(run, passed)):
        yield verdict


def _by_topic(seen: Iterable[_Seen]) -> Iterator[_Seen]:
    """People word one complaint in many ways, so objections are grouped by the words that they share."""
    topics: list[set[str]] = []
    for run, sighting in seen:
        if sighting.category == "user_correction":
            words = words_of(sighting.key)
            alike = (
                n for n, old in enumerate(topics) if 2 * len(words & old) >= max(min(len(words), len(old)), 1)
            )
            if (topic := next(alike, len(topics))) == len(topics):
                topics.append(words)
            sighting = replace(sighting, key=str(topic))
        yield run, sighting


def _once_each(seen: Sequence[_Seen]) -> Iterator[_Seen]:
    """A fork repeats its parent's steps, and one run may come in several formats. Neither is a new run."""
    explained = {
        (run.trace.session, s.category) for run, s in seen if run.trace.session and s.cause not in _VAGUE
    }
    formats: dict[tuple[str, ...], str] = {}
    witnesses: dict[tuple[str, ...], str] = {}
    for run, sighting in seen:
        session, step = run.trace.session, run.steps[sighting.steps[0]]
        what = (sighting.cause, sighting.key)
        if sighting.cause in _VAGUE and (session, sighting.category) in explained:
            continue
        if session and formats.setdefault((session, *what), run.trace.format) != run.trace.format:
            continue
        if step.event and witnesses.setdefault((step.event, describe(step), *what), run.name) != run.name:
            continue
        yield run, sighting


def _runs_in(group: Iterable[tuple[TracedRun, object]]) -> int:
    return len({run.name for run, _ in group})


def _is_telling(group: Sequence[_Seen]) -> bool:
    return _runs_in(group) > 1 or any(sighting.tells == "always" for _, sighting in group)


def _rank(group: Sequence[_Seen]) -> tuple[int, bool]:
    return -_runs_in(group), all(sighting.recovery for _, sighting in group)


def _diagnosis(group: Sequence[_Seen], skill: Skill) -> Diagnosis:
    first = group[0][1]
    steps: defaultdict[str, dict[int, Evidence]] = defaultdict(dict)
    for run, sighting in group:
        for index in sighting.steps[: _STEPS_A_RUN - len(steps[run.name])]:
            steps[run.name][index] = Evidence(source=run.name, step=index, quote=describe(run.steps[index]))
    suggestion, lines, aftermath = first.suggestion, first.lines, ""
    lesson = None
    if first.fault == "skill" and first.cause != "oversized_input":
        lesson = _lesson(group)
        certain = (s.recovery for _, s in group if s.recovery and s.recovery.is_certain)
        if way := lesson or next(certain, None):
            suggestion, lines = teach(way, skill, lines)
            aftermath = phrase("It worked once the agent chose to {advice}.", advice=way.advice)
    return Diagnosis(
        category=first.category,
        cause=first.cause,
        summary=joined([first.summary, aftermath]),
        fault=first.fault,
        cases=tuple(steps),
        evidence=tuple(evidence for places in steps.values() for evidence in places.values()),
        skill_lines=lines,
        suggestion=suggestion,
        details=_lesson_details(lesson) if lesson else {},
    )


def _lesson(group: Sequence[_Seen]) -> Recovery | None:
    """The way round that most runs found, if several did."""
    ways: defaultdict[object, list[tuple[TracedRun, Recovery]]] = defaultdict(list)
    for run, sighting in group:
        if sighting.recovery and sighting.recovery.advice:
            ways[sighting.recovery.shape].append((run, sighting.recovery))
    for way in sorted(ways.values(), key=_runs_in, reverse=True):
        if _runs_in(way) >= _LESSON_RUNS and (lesson := common_lesson([recovery for _, recovery in way])):
            return lesson
    return None


def _lesson_details(lesson: Recovery) -> dict[str, JsonValue]:
    return {
        "lesson": {
            "program": lesson.program,
            "error": lesson.complaint,
            "advice": str.__str__(lesson.advice),
            "old": " ".join(lesson.removed),
            "new": " ".join(lesson.added),
        }
    }
