"""PDFs with their truth, as cases. What cannot be read is set aside, and the rest still loads."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from skillgrow import kit
from skillgrow.kit import Case, CaseSet, InputError, Setup, Unreadable, phrase, read_document, validate
from skillgrow.scenarios.financial_pdf.folders import is_pdf, visible_files
from skillgrow.scenarios.financial_pdf.truth.claims import Claim
from skillgrow.scenarios.financial_pdf.truth.model import Entry, Truth, item_key
from skillgrow.scenarios.financial_pdf.truth.options import WHERE, read_options
from skillgrow.scenarios.financial_pdf.truth.owners import Library
from skillgrow.scenarios.financial_pdf.truth.sidecar import is_sidecar, names_no_other_document, read_sidecar
from skillgrow.scenarios.financial_pdf.truth.spreadsheet import read_spreadsheet

_TABLES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls"}
_DOCUMENTS = {".json", ".jsonl", ".yaml", ".yml"}


def load_cases(path: Path, setup: Setup) -> CaseSet | None:
    """Read a folder of PDFs and truth files, one PDF, or one truth file whose PDFs are in its folder.

    None where the path holds nothing but general case files.
    """
    if not path.exists():
        return None
    if is_pdf(path):
        sources = [file for file in visible_files(path.parent, deep=False) if _is_json_of(file, path)]
        survey = _Survey.of(path.parent, [path], sources, setup)
        return survey.cases([path])
    root = path if path.is_dir() else path.parent
    files = visible_files(root)
    pdfs = [file for file in files if is_pdf(file)]
    survey = _Survey.of(root, pdfs, files if path.is_dir() else [path], setup)
    if survey.broken and not path.is_dir():
        raise survey.broken[path]
    if not ((pdfs and path.is_dir()) or survey.claims or survey.unmatched or survey.broken):
        return None
    return survey.cases(pdfs if path.is_dir() else [])


class TruthSource:
    """A truth file, or a folder of them, asked about one document after another."""

    def __init__(self, path: Path, setup: Setup) -> None:
        if not path.is_dir() and not (path.is_file() and path.suffix.lower() in _TABLES | _DOCUMENTS):
            hint = "Name a JSON, CSV or XLSX file, or a folder."
            raise InputError("there is no truth here.", file=path, hint=hint)
        self.path, self._setup = path, setup
        self._root = path if path.is_dir() else path.parent

    def about(self, document: str | Path, *, alone: bool = False) -> Truth:
        """What is expected of a PDF, or of the one that a file or profile is named after. It may be absent.

        Asked about one `alone`, it does not parse the truth files that are plainly of other PDFs.
        """
        if self.path.is_file() and self.path.suffix.lower() in _DOCUMENTS:
            return _merged([read_sidecar(self.path, read_document(self.path))])
        pdf = document if isinstance(document, Path) else self._pdf_named(document)
        if alone:
            return self._survey_for(pdf).truth(pdf)
        survey = (
            self._of_those_present if pdf in self._pdfs else self._survey([*self._pdfs, pdf], self._sources)
        )
        return survey.truth(pdf)

    def _pdf_named(self, document: str) -> Path:
        stem = re.sub(r"(?i)\.(?:pdf|md|markdown|html?)$", "", document)
        return next((pdf for pdf in self._pdfs if pdf.stem == stem), self._root / f"{stem}.pdf")

    @cached_property
    def _files(self) -> list[Path]:
        return visible_files(self._root, deep=self.path.is_dir())

    @cached_property
    def _pdfs(self) -> list[Path]:
        return [file for file in self._files if is_pdf(file)]

    @cached_property
    def _sources(self) -> list[Path]:
        files = self._files if self.path.is_dir() else [self.path]
        return [file for file in files if file.suffix.lower() in _TABLES or file.suffix.lower() in _DOCUMENTS]

    @cached_property
    def _of_those_present(self) -> "_Survey":
        return self._survey(self._pdfs, self._sources)

    def _survey_for(self, pdf: Path) -> "_Survey":
        others = {each.stem for each in self._pdfs} - {pdf.stem}
        sources = [file for file in self._sources if not (file.stem in others and _is_of_its_namesake(file))]
        pdfs = self._pdfs
        if all(file.stem == pdf.stem and _is_of_its_namesake(file) for file in sources):
            pdfs = [each for each in pdfs if each.stem == pdf.stem]  # No file can be about a whole company.
        return self._survey([*pdfs, pdf], sources)

    def _survey(self, pdfs: list[Path], sources: list[Path]) -> "_Survey":
        return _Survey.of(self._root, pdfs, sources, self._setup)


@dataclass
class _Survey:
    """What a set of files says, sorted by the PDF that it is said of."""

    library: Library
    claims: dict[Path, list[Claim]] = field(default_factory=lambda: defaultdict(list))
    unmatched: list[Unreadable] = field(default_factory=list)
    broken: dict[Path, InputError] = field(default_factory=dict)
    case_files: list[Path] = field(default_factory=list)
    lower_tables: list[Path] = field(default_factory=list)
    """Those in subfolders, which are as often results as truth."""

    @classmethod
    def of(cls, root: Path, pdfs: list[Path], sources: list[Path], setup: Setup) -> "_Survey":
        options = read_options(setup)
        survey, stems = cls(Library(root, pdfs, options)), {pdf.stem for pdf in pdfs}
        for source in sources:
            if source.suffix.lower() in _DOCUMENTS:
                survey._read_document(source, has_pdf=source.stem in stems)
            elif source.suffix.lower() in _TABLES and source.parent == root:
                try:
                    for claim in read_spreadsheet(source, options, setup.decimal, survey.library.knows):
                        survey._file(claim)
                except InputError as error:
                    survey.broken[source] = error
            elif source.suffix.lower() in _TABLES:
                survey.lower_tables.append(source)
        return survey

    def truth(self, pdf: Path) -> Truth:
        if self.broken and pdf not in self.claims:
            raise next(iter(self.broken.values()))
        return _merged(self.claims.get(pdf, []))

    def cases(self, pdfs: list[Path]) -> CaseSet:
        """The cases that the files make, and one with no truth for each of `pdfs` that they leave out."""
        others = [kit.load_cases(file) for file in self.case_files]
        cases = [case for other in others for case in other.cases]
        unreadable = [Unreadable(id=file.name, message=str(error)) for file, error in self.broken.items()]
        unreadable += self.unmatched + [each for other in others for each in other.unreadable]
        used = {file for case in cases for file in case.files}
        for pdf in sorted({*self.claims, *(pdf for pdf in pdfs if pdf.resolve() not in used)}):
            try:
                cases.append(self._case(pdf))
            except InputError as error:
                unreadable.append(Unreadable(id=self.library.case_id(pdf), message=str(error)))
        warnings = [text for other in others for text in other.warnings]
        if unread := [table for table in self.lower_tables if table.resolve() not in used]:
            warnings.append(
                phrase(
                    "Left out: {n:table} in a subfolder, such as {file}. "
                    "If one is truth, move it to the top of the folder.",
                    n=len(unread),
                    file=unread[0],
                )
            )
        return _with_unique_ids(cases, unreadable).model_copy(update={"warnings": tuple(warnings)})

    def _read_document(self, source: Path, *, has_pdf: bool) -> None:
        try:
            data = None if source.suffix.lower() == ".jsonl" else read_document(source)
        except InputError as error:
            self._file(Claim(source, document=source.stem, error=error))
            return
        if is_sidecar(data) or (has_pdf and not (isinstance(data, dict) and "files" in data)):
            self._file(read_sidecar(source, data))
        else:
            self.case_files.append(source)

    def _file(self, claim: Claim) -> None:
        try:
            for pdf, share in self.library.assign(claim):
                self.claims[pdf].append(share)
        except InputError as error:
            name = claim.document.removesuffix(".pdf") or claim.company
            self.unmatched.append(Unreadable(id=name, message=str(claim.error or error)))

    def _case(self, pdf: Path) -> Case:
        claims = self.claims.pop(pdf, [])  # Its memory serves the next cases.
        truth = _merged(claims)
        data = {key: value for claim in claims for key, value in claim.settings.items()} | {
            "id": self.library.case_id(pdf),
            "files": [pdf.resolve()],
            "expected": truth.model_dump(mode="json", exclude_defaults=True) if truth.entries else None,
            "group": next((claim.company for claim in claims if claim.company), self.library.company(pdf)),
        }
        return validate(Case, data, claims[0].source if claims else pdf, claims[0].place if claims else "")


def _merged(claims: list[Claim]) -> Truth:
    """One document's entries. A figure may be given twice, but not with two values."""
    keyed_by = next((claim.keyed_by for claim in claims if claim.entries), "item")
    seen: dict[tuple[object, ...], tuple[str, Entry]] = {}
    for claim in claims:
        if claim.error:
            raise claim.error
        if claim.entries and claim.keyed_by != keyed_by:
            cause = "one file gives this document's truth by item, and another by printed label."
            raise InputError(cause, file=claim.source, hint="Keep one of the two.")
        for place, entry in claim.entries:
            # Several rows of a statement may be printed with one label.
            apart = (entry.date, entry.expected) if keyed_by == "label" else ()
            key = (item_key(entry.item), entry.period, *apart)
            where, first = seen.setdefault(key, (f"{claim.source.name}, {place}", entry))
            if not (first.matches(entry.expected) or entry.matches(first.expected)):
                raise InputError(
                    f'"{entry.item}" for {entry.period} is {entry.expected:,} here, '
                    f"but {first.expected:,} in {where}.",
                    file=claim.source,
                    place=place,
                    hint=f"Keep one figure for each item and year: rename one, or add it to ignore {WHERE}.",
                )
    return Truth(keyed_by=keyed_by, entries=tuple(entry for _, entry in seen.values()))


def _with_unique_ids(cases: list[Case], unreadable: list[Unreadable]) -> CaseSet:
    unique: dict[str, Case] = {}
    for case in cases:
        if unique.setdefault(case.id, case) is not case:
            message = f'the id "{case.id}" is used twice.\nRename one of the two cases.'
            unreadable.append(Unreadable(id=f"{case.id} (again)", message=message))
    return CaseSet(cases=tuple(unique.values()), unreadable=tuple(unreadable))


def _is_json_of(file: Path, pdf: Path) -> bool:
    return file.stem == pdf.stem and file.suffix.lower() in _DOCUMENTS


def _is_of_its_namesake(file: Path) -> bool:
    return file.suffix.lower() in _DOCUMENTS and names_no_other_document(file)
