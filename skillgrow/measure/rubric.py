"""Plain-language expectations, graded by a model that must quote what it relies on."""

from pathlib import Path

from pydantic import BaseModel

from skillgrow.errors import HarnessError
from skillgrow.files.hashing import digest, file_digest
from skillgrow.files.text import read_bytes
from skillgrow.llm import ModelClient, as_text, clip, file_text, quoted, quoted_within
from skillgrow.records import Case, Check, Evidence, Expectation, Output

_MOST_FILES = 20
_LARGEST_INPUT = 1 << 20


class _Grade(BaseModel):
    quote: str
    absent: bool
    reason: str
    met: bool


class RubricGrader:
    """The grader sees the task and the work, and nothing of the skill, so it cannot favour a version."""

    def __init__(self, client: ModelClient) -> None:
        self._client = client

    @property
    def fingerprint(self) -> str:
        return digest(self._client.fingerprint, self._client.prompt("rubric"), file_digest(Path(__file__)))

    def __call__(self, case: Case, output: Output, expectation: Expectation, check_id: str) -> Check:
        check = Check(
            id=check_id,
            score=0,
            problem="missing",
            weight=expectation.weight,
            required=expectation.required,
            expected=expectation.value,
        )
        if expectation.file and expectation.file not in output.files:
            return check.model_copy(update={"message": f"{expectation.file} was not written."})
        work = _work(output, expectation.file)
        grade = self._grade(case, work, expectation)
        if not _supported(grade, work):
            grade = self._grade(case, work, expectation, misquoted=grade.quote)
        passed = grade.met != expectation.negate
        if passed and not _supported(grade, work):
            return check.model_copy(update={"message": "The grader could quote nothing that shows this."})
        source = _find(grade.quote, work)
        verdict = {
            "score": float(passed),
            "problem": None if passed else "missing" if grade.absent else "wrong",
            "message": grade.reason,
            "evidence": (Evidence(source=source, quote=grade.quote.strip()),) if source else (),
        }
        return check.model_copy(update=verdict)

    def _grade(
        self, case: Case, work: dict[str, str], expectation: Expectation, misquoted: str | None = None
    ) -> _Grade:
        task = {"Task": as_text(case.input)} | {
            f"Input file {path.name}": _readable(read_bytes(path))
            for path in case.files[:_MOST_FILES]
            if path.is_file() and path.stat().st_size <= _LARGEST_INPUT
        }

        def request(size: int) -> str:
            sections = [
                quoted_within(task, size // 4),
                "# The work",
                quoted_within(work, size * 2 // 3),
                "# What to decide",
                quoted("Expectation", as_text(expectation.value)),
            ]
            if misquoted is not None:
                sections.append(quoted("Grade again. This quote is not in the work", clip(misquoted, 300)))
            return "\n\n".join(sections)

        grade = self._client.structured(self._client.prompt("rubric"), request, _Grade)
        if grade is None:
            raise HarnessError(
                f"the judging model gave no usable grade for case {case.id}.",
                hint="Give [models.judge] a stronger model or a larger max_tokens.",
            )
        return grade


def _work(output: Output, only_file: str | None) -> dict[str, str]:
    """What may be quoted. Tool results are left out, since the skill's own text is among them."""
    if only_file:
        return {only_file: _readable(output.files[only_file])}
    work = {"answer": "" if output.value is None else as_text(output.value)}
    work |= {f"file {name}": _readable(output.files[name]) for name in sorted(output.files)[:_MOST_FILES]}
    steps = output.trajectory.steps if output.trajectory else ()
    if calls := [f"{step.tool} {as_text(step.arguments)}" for step in steps if step.kind == "tool"]:
        work["tool calls"] = "\n".join(calls)
    return work


def _readable(data: bytes) -> str:
    text = file_text(data)
    return f"(binary, {len(data)} bytes)" if text is None else text


def _supported(grade: _Grade, work: dict[str, str]) -> bool:
    return _find(grade.quote, work) is not None if grade.quote.strip() else grade.absent


def _find(quote: str, work: dict[str, str]) -> str | None:
    """The part of the work that holds the quote, however its lines are wrapped."""
    wanted = " ".join(quote.split())
    return next((name for name, text in work.items() if wanted and wanted in " ".join(text.split())), None)
