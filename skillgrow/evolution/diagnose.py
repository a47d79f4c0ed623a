"""Diagnoses without a search: from the train cases, from traces, or from a scenario's own inputs."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from skillgrow.cases.identity import content_key
from skillgrow.cases.splits import Ledger
from skillgrow.config.project import BudgetConfig
from skillgrow.judge.traces.remarks import remarks_on
from skillgrow.measure.arm import Observation
from skillgrow.project.parts import Parts
from skillgrow.project.session import Observer, open_session, open_workspaces
from skillgrow.project.suite import Suite, load_suite, mark_seen, no_cases
from skillgrow.project.transcripts import gather_transcripts
from skillgrow.records import Case, Diagnosis, Failure
from skillgrow.wording import count


@dataclass(frozen=True)
class Diagnosed:
    diagnoses: Sequence[Diagnosis]
    cases: int
    traces: int
    problems: Sequence[str]
    remarks: Sequence[str] = ()
    """What the traces hold that no diagnosis covers."""


def run_diagnosis(
    parts: Parts, paths: Sequence[Path], observe: Callable[[int], AbstractContextManager[Observer]]
) -> Diagnosed:
    """With paths, only they are read. Without, the train cases and the imported traces are.

    `observe` is entered with the number of executions, before any is spent.
    """
    subject = parts.subject
    tree = subject.live.tree(subject.live.sync())
    suite = load_suite(subject, optional=True)
    inputs, trace_paths = _sort_paths(parts, paths)
    transcripts = gather_transcripts(subject, suite, trace_paths, imported=not paths)
    source = inputs if paths else suite
    if not paths and not transcripts.traces:
        if not suite.cases:
            raise no_cases(subject, suite)
        parts.required_runner()
    cases = source.of("train") if parts.runner else []
    run, results = subject.store.runs.new_id(), list[Observation]()
    if cases:
        mark_seen(subject, source, cases)
        with (
            observe(len(cases)) as observer,
            open_session(parts, cases, run, BudgetConfig(), observer) as session,
            session.stage("replay", len(cases)),
        ):
            results = session.run(tree, cases)
    failures = [Failure(result=result) for result in results if result.status == "failed"]
    failures += [Failure(trace=trace) for trace in transcripts.traces]
    with open_workspaces(subject, run) as workspaces:
        try:
            diagnoses = parts.judge(workspaces.place_for_reading(tree), failures)
        finally:
            workspaces.clear()
    problems = [*transcripts.problems, *(bad.message for bad in source.unreadable)]
    problems += [result.error for result in results if result.error]
    if withheld := transcripts.withheld + len(inputs.of("holdout")):
        problems.append(f"{count(withheld, 'input')} of holdout tasks were kept from the judge.")
    remarks = remarks_on(subject.skill, transcripts.traces, diagnoses, subject.model("judge") is not None)
    return Diagnosed(diagnoses, len(results), len(transcripts.traces), problems, remarks)


def _sort_paths(parts: Parts, paths: Sequence[Path]) -> tuple[Suite, list[Path]]:
    """What the scenario can load is run as cases. The rest is read as traces."""
    scenario, ledger = parts.subject.scenario, Ledger.read(parts.subject.ledger_path)
    loaded = {
        path: scenario.load_cases(path.resolve()) if scenario and path.exists() else None for path in paths
    }
    sets = [found for found in loaded.values() if found]
    cases: dict[str, Case] = {}
    keys: dict[str, str] = {}
    for case in (case for found in sets for case in found.cases):
        name = f"{case.id} ({len(cases) + 1})" if case.id in cases else case.id
        keys[name] = content_key(case)
        held = ledger.contents.get(keys[name], ledger.groups.get(case.unit)) == "holdout"
        cases[name] = case.model_copy(update={"id": name, "split": "holdout" if held else "train"})
    suite = Suite(list(cases.values()), [bad for found in sets for bad in found.unreadable], keys=keys)
    return suite, [path for path, found in loaded.items() if not found]
