"""`pdf extract`: many documents, each to its own profile, and all of them to one table."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from skillgrow.kit import InputError, SkillGrowError, warn, write_table
from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.parsers.inputs import Backend, is_markup, read_input
from skillgrow.scenarios.financial_pdf.profile.export import FigureRow, figure_rows
from skillgrow.scenarios.financial_pdf.profile.read import RunMeta
from skillgrow.scenarios.financial_pdf.profile.tables import ShownTable, shown, with_general_tables
from skillgrow.scenarios.financial_pdf.profile.workers import in_processes
from skillgrow.scenarios.financial_pdf.profile.write import write_profile
from skillgrow.scenarios.financial_pdf.progress import with_progress
from skillgrow.scenarios.financial_pdf.quality.checking import Checker
from skillgrow.scenarios.financial_pdf.quality.findings import Assessment, Decision
from skillgrow.scenarios.financial_pdf.quality.report import write_review
from skillgrow.scenarios.financial_pdf.truth import SYNTHETIC
from skillgrow.scenarios.financial_pdf.truth.sidecar import tags_of


class _Job(NamedTuple):
    source: Path
    name: str
    out: Path | None


@dataclass(frozen=True)
class Outcome:
    """What became of one document: a profile with its decision, or an error."""

    source: Path
    folder: Path | None = None
    decision: Decision | None = None
    reasons: Sequence[str] = ()
    rows: Sequence[FigureRow] = ()
    error: str | None = None
    exit_code: int = 0

    def as_json(self) -> dict[str, Any]:
        fields = {"decision": self.decision, "reasons": self.reasons, "error": self.error}
        return {"file": self.source, "profile": self.folder, "facts": len(self.rows)} | fields


@dataclass(frozen=True)
class Extractor:
    checker: Checker
    backend: Backend
    meta: RunMeta
    """What every profile's run_meta.json says of the skill and the back end."""
    all_tables: bool = False
    is_local: bool = True
    """Whether the back end reads on this machine, and so gains from its cores."""

    def run(self, documents: Sequence[Path], out: Path | None) -> list[Outcome]:
        """A document that cannot be read is reported, and the rest go on. No `out` keeps no profile."""
        jobs = [_Job(*pair, out) for pair in zip(documents, _folder_names(documents), strict=True)]
        if self.is_local and len(jobs) > 1:
            import pymupdf  # noqa: F401  Once here, and not once in each worker

            largest_first = sorted(
                jobs, key=lambda job: -job.source.stat().st_size if job.source.is_file() else 0
            )
            results = in_processes(self._attempt, largest_first, _crashed)
        else:
            results = ((job, self._attempt(job)) for job in jobs)
        outcomes = {}
        for job, outcome in with_progress(results, "Reading", len(jobs)):
            outcomes[job] = outcome
            if outcome.error:
                warn(outcome.error, "red")
        return [outcomes[job] for job in jobs]

    def _attempt(self, job: _Job) -> Outcome:
        try:
            return self._extract(*job)
        except SkillGrowError as error:
            return Outcome(job.source, error=str(error), exit_code=error.exit_code)
        except Exception as error:
            return _crashed(job, repr(error))

    def _extract(self, source: Path, name: str, out: Path | None) -> Outcome:
        """Nothing is written for a document that cannot be read."""
        if source.is_dir():
            raise InputError("this folder holds no PDF.", file=source, hint="Check the path.")
        document, extraction = read_input(source, self.checker.rules, self.backend)
        assessment = self.checker.assess(extraction, source)
        if out:
            self._write(out / name, source, document, extraction, assessment)
        reasons = [str.__str__(reason) for reason in assessment.reasons]
        return Outcome(
            source,
            out and out / name,
            assessment.decision,
            reasons,
            figure_rows(name, extraction, assessment),
        )

    def _write(
        self, folder: Path, source: Path, document: DocumentIR, extraction: Extraction, assessment: Assessment
    ) -> None:
        tables = self._tables(source, document, extraction)
        meta = self.meta.model_copy(
            update={
                "execution_backend": "markup" if is_markup(source) else self.meta.execution_backend,
                "input_path": str(source.resolve()),
                "input_sha256": document.sha256,
                "page_count": len(document.pages),
                "is_synthetic": self._is_synthetic(source),
                "status": _status(assessment),
            }
        )
        try:
            write_profile(folder, document, extraction, tables, assessment, meta)
            write_review(folder, extraction, assessment, self.checker.gates)
        except OSError as error:
            raise _unwritable(folder, error, "--out") from error

    def _tables(self, source: Path, document: DocumentIR, extraction: Extraction) -> list[ShownTable]:
        """Tables in general cost several times what statements do, so in a report they are optional."""
        wanted = self.all_tables or not any(table.statement for table in extraction.tables)
        if wanted and "markup" not in extraction.pages:
            return with_general_tables(source, document, extraction)
        return [shown(table) for table in extraction.tables]

    def _is_synthetic(self, source: Path) -> bool:
        """A case says so in the truth file beside it."""
        beside = source.with_suffix(".json")
        try:
            return not is_markup(source) and beside.is_file() and SYNTHETIC in tags_of(beside)
        except InputError:
            return False


def write_figures(table: Path, outcomes: Sequence[Outcome]) -> bool:
    """False where no document could be read: an earlier table is then worth more than an empty one."""
    if all(outcome.error for outcome in outcomes):
        return False
    try:
        write_table(table, FigureRow._fields, (row for outcome in outcomes for row in outcome.rows))
    except OSError as error:
        raise _unwritable(table, error, "--table") from error
    return True


def _crashed(job: _Job, how: str = "its process died") -> Outcome:
    error = InputError(
        f"the reader failed on it ({how}).", file=job.source, hint="Try it with --backend pdfplumber."
    )
    return Outcome(job.source, error=str(error), exit_code=error.exit_code)


def _unwritable(path: Path, error: OSError, option: str) -> InputError:
    return InputError(f"cannot be written ({error.strerror}).", file=path, hint=f"Choose another {option}.")


def _status(assessment: Assessment) -> str:
    reading = {finding.status for finding in assessment.findings if finding.kind == "reading"}
    return "failed" if "failed" in reading else "partial" if "unknown" in reading else "success"


def _folder_names(documents: Sequence[Path]) -> list[str]:
    """Each file's stem. A later file with the same stem, in any letter case, gets `-2`, `-3` and so on."""
    stems = [document.stem if document.stem.strip(". ") else "document" for document in documents]
    reserved = {stem.casefold() for stem in stems}
    names: dict[str, str] = {}
    for stem in stems:
        numbered = (name for n in count(2) if (name := f"{stem}-{n}").casefold() not in reserved)
        name = next(name for name in chain([stem], numbered) if name.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())
