"""Plain-language expectations, graded by a model that must quote what it relies on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from skillgrow.errors import HarnessError
from skillgrow.files.hashing import digest, file_digest
from skillgrow.files.text import read_bytes
from skillgrow.llm import ModelClient, as_text, clip, file_text, quoted, quoted_within
from skillgrow.llm.forms import Form, in_language
from skillgrow.measure import checks
from skillgrow.records import Case, Check, Evidence, Expectation, Output
from skillgrow.wording import phrase

_MOST_FILES = 20
_LARGEST_INPUT = 1 << 20
_ELLIPSIS = re.compile(r"\.\.\.|…")
_LAYOUT = re.compile(r"""\\[nt"]|[\s*`"'“”‘’]""")
"""What a model changes when it copies: white space, emphasis, quotation marks and their JSON escapes."""


class _Grade(Form):
    quote: str
    absent: bool
    reason: str
    met: bool


class _Numbered(Form):
    number: int


class _NumberedGrade(_Grade, _Numbered):
    """The number comes first in the reply."""


class _Grades(Form):
    grades: list[_NumberedGrade] = Field(default_factory=list)


@dataclass(frozen=True)
class _Question:
    """One expectation, with the parts of the work that it is about, by name."""

    id: str
    expectation: Expectation
    work: dict[str, str]

    @property
    def text(self) -> str:
        return as_text(self.expectation.value)

    def source(self, quote: str) -> str | None:
        """The part of the work that holds the quote. A quote may skip words with an ellipsis."""
        pieces = [piece for piece in map(_bare, _ELLIPSIS.split(quote)) if piece]
        for name, text in self.work.items():
            bare = _bare(text)
            if pieces and all(piece in bare for piece in pieces):
                return name
            if quote.strip() and not pieces and quote.strip() in text:
                return name
        return None

    def supports(self, grade: _Grade) -> bool:
        return self.source(grade.quote) is not None if grade.quote.strip() else grade.absent


class RubricGrader:
    """The grader sees the task and the work, and nothing of the skill, so it cannot favour a version."""

    def __init__(self, client: ModelClient, language: str | None = None) -> None:
        self._client = client
        self._prompt = in_language(client.prompt("rubric"), language, "each reason")

    @property
    def fingerprint(self) -> str:
        return digest(self._client.fingerprint, self._prompt, file_digest(Path(__file__)))

    def __call__(self, case: Case, output: Output, rubrics: Mapping[str, Expectation]) -> dict[str, Check]:
        """One call grades them all. A grade that is missing or misquotes is asked for again, alone."""
        output = self._client.redactor.hide(output)  # Its quotes are of the work as it was shown.
        graded, questions = {}, []
        for name, expectation in rubrics.items():
            try:
                questions.append(_Question(name, expectation, _work(output, expectation)))
            except checks.Absent as why:
                graded[name] = _check(name, expectation, expectation.negate, absent=True, reason=why.args[0])
        first = self._grade_together(case, questions) if len(questions) > 1 else {}
        for number, question in enumerate(questions, 1):
            grade = first.get(number) or self._grade_alone(case, question)
            if not question.supports(grade):
                grade = self._grade_alone(case, question, misquoted=grade.quote)
            graded[question.id] = _graded(case, question, grade)
        return graded

    def _grade_together(self, case: Case, questions: list[_Question]) -> Mapping[int, _Grade]:
        work = {name: text for question in questions for name, text in question.work.items()}
        listed = []
        for number, question in enumerate(questions, 1):
            about = "" if question.work == work else f", about only: {', '.join(question.work)}"
            listed.append(quoted(f"Expectation {number}{about}", question.text))
        reply = self._client.structured(
            self._prompt, lambda size: _request(case, work, listed, size), _Grades
        )
        return {grade.number: grade for grade in reply.grades} if reply else {}

    def _grade_alone(self, case: Case, question: _Question, misquoted: str | None = None) -> _Grade:
        asked = [quoted("Expectation", question.text)]
        if misquoted is not None:
            asked.append(quoted("Grade again. This quote is not in the work", clip(misquoted, 300)))
        grade = self._client.structured(
            self._prompt, lambda size: _request(case, question.work, asked, size), _Grade
        )
        if grade is None:
            raise HarnessError(
                phrase("the judging model gave no usable grade for case {case}.", case=case.id),
                hint=phrase("Give [models.judge] a stronger model or a larger max_tokens."),
            )
        return grade


def _request(case: Case, work: Mapping[str, str], asked: list[str], size: int) -> str:
    task = {"Task": as_text(case.input)} | {
        f"Input file {path.name}": _readable(read_bytes(path))
        for path in case.files[:_MOST_FILES]
        if path.is_file() and path.stat().st_size <= _LARGEST_INPUT
    }
    shown = [quoted_within(task, size // 4), "# The work", quoted_within(work, size * 2 // 3)]
    return "\n\n".join([*shown, "# What to decide", *asked])


def _graded(case: Case, question: _Question, grade: _Grade) -> Check:
    passed, reason = grade.met != question.expectation.negate, grade.reason
    if passed and not question.supports(grade):
        passed, reason = False, phrase("The grader could quote nothing that shows this.")
    source = question.source(grade.quote)
    check = _check(
        question.id, question.expectation, passed, absent=grade.absent or not source, reason=reason
    )
    evidence = (Evidence(source=source, quote=grade.quote.strip()),) if source else ()
    # A person's ruling is kept under this key, so it holds wherever the same work meets the same rubric.
    key = digest(case.input, question.text, question.expectation.negate, question.work)
    return check.model_copy(update={"evidence": evidence, "details": {"graded": key}})


def _check(name: str, expectation: Expectation, passed: bool, *, absent: bool, reason: str) -> Check:
    return Check(
        id=name,
        score=float(passed),
        problem=None if passed else "missing" if absent else "wrong",
        weight=expectation.weight,
        required=expectation.required,
        expected=expectation.value,
        message=reason,
    )


def _work(output: Output, expectation: Expectation) -> dict[str, str]:
    """What may be quoted. Tool results are left out, since the skill's own text is among them."""
    if expectation.file or expectation.path:
        name = f"file {expectation.file}" if expectation.file else "answer"
        part = checks.as_text(checks.subject(expectation, output))
        return {f"{name} at {expectation.path}" if expectation.path else name: part}
    work = {"answer": checks.as_text(output.value)}
    names = sorted(output.files)
    work |= {f"file {name}": _readable(output.files[name]) for name in names[:_MOST_FILES]}
    if names:
        work["names of the files made"] = "\n".join(names)
    steps = output.trajectory.steps if output.trajectory else ()
    if calls := [f"{step.tool} {as_text(step.arguments)}" for step in steps if step.kind == "tool"]:
        work["tool calls"] = "\n".join(calls)
    return work


def _readable(data: bytes) -> str:
    text = file_text(data)
    return f"(binary, {len(data)} bytes)" if text is None else text


def _bare(text: str) -> str:
    return _LAYOUT.sub("", text).casefold()
