"""Groups a kernel's failures: wrong by dtype, shape and special value, and slow by the limiting pipe."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from skillgrow.kit import CaseResult, Diagnosis, Evidence, Failure, phrase
from skillgrow.scenarios.operator_tuning.comparison import TuningReport

_QUOTED = 10


def judge(skill: Path, failures: Sequence[Failure]) -> Sequence[Diagnosis]:
    alike: dict[tuple[str, str, str], list[Diagnosis]] = defaultdict(list)
    for failure in failures:
        for diagnosis in _diagnoses(failure.result) if failure.result else ():
            alike[diagnosis.category, diagnosis.cause, diagnosis.summary].append(diagnosis)
    return [
        group[0].model_copy(
            update={
                "cases": tuple(dict.fromkeys(case for one in group for case in one.cases)),
                "evidence": tuple(evidence for one in group for evidence in one.evidence)[:_QUOTED],
            }
        )
        for group in alike.values()
    ]


def _diagnoses(result: CaseResult) -> Iterator[Diagnosis]:
    def diagnosis(category: str, cause: str, summary: str, quote: str, suggestion: str = "") -> Diagnosis:
        return Diagnosis(
            category=category,
            cause=cause,
            summary=summary,
            cases=(result.case.id,),
            evidence=(Evidence(source=result.case.id, quote=quote),),
            suggestion=suggestion,
        )

    if result.output.failure:
        yield diagnosis("execution", "unfinished", phrase("The agent did not finish."), result.output.failure)
        return
    report = TuningReport.model_validate(result.output.value)
    failed = {check.id: check.message for check in result.checks if not check.passed}
    for fault in report.diagnoses:
        yield diagnosis("precision", fault.cause, fault.sentence(), fault.evidence, fault.advice())
    if "referee" in failed:
        advice = phrase("Change only the kernel, do all its work on every call, and leave its inputs alone.")
        summary = phrase("The kernel's measurements cannot be trusted.")
        yield diagnosis("referee", "untrusted", summary, failed["referee"], advice)
    elif "precision" in failed:
        if not report.diagnoses:
            summary = phrase("The check does not confirm the output.")
            yield diagnosis("precision", "unconfirmed", summary, failed["precision"])
    elif "speed" in failed:
        if pipes := next((pipes for pipes in report.pipes if pipes.limiting), None):
            summary = phrase("The kernel is correct, but limited by its {pipe} pipe.", pipe=pipes.limiting)
            yield diagnosis(
                "performance", f"{pipes.limiting}_bound", summary, failed["speed"], pipes.suggestion
            )
        elif report.candidates[0].timings:
            advice = phrase("Try another setting or, where it is writable, change the kernel's source.")
            summary = phrase("The kernel is correct, but too slow.")
            yield diagnosis(
                "performance", "slow", summary, failed["speed"], "" if result.output.files else advice
            )
        else:
            summary = phrase("The kernel is correct, but has no time.")
            yield diagnosis("performance", "untimed", summary, failed["speed"])
