"""Which PDF a claim is about. A name that fits no file, or several, is reported and never guessed at."""

import difflib
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path, PureWindowsPath

from skillgrow.kit import InputError
from skillgrow.scenarios.financial_pdf.truth.claims import Claim
from skillgrow.scenarios.financial_pdf.truth.model import item_key
from skillgrow.scenarios.financial_pdf.truth.options import WHERE, Options, Owner

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_LEGAL_FORM = re.compile(
    r"^the_|(?:_(?:inc|incorporated|corp|corporation|co|company|ltd|limited|llc|plc|ag|se|sa|nv|holdings?|group)"
    r"|股份|有限|公司|集[团團]|控股)+$"
)


class Library:
    """The PDFs under a folder, and whose they are."""

    def __init__(self, root: Path, pdfs: Sequence[Path], options: Options) -> None:
        self._root = root
        self._pdfs = pdfs = list(dict.fromkeys(pdfs))
        self._by_stem = _grouped((item_key(pdf.stem), pdf) for pdf in pdfs)
        by_name = _grouped(
            (name, pdf) for pdf in pdfs for name in {pdf.name.lower(), f"{self.case_id(pdf)}.pdf".lower()}
        )
        self._owners: dict[Path, Owner] = {
            pdf: owner
            for pattern, owner in options.documents.items()
            for name in _matching(by_name, pattern.lower())
            for pdf in by_name[name]
        }
        self._by_company = _grouped((item_key(owner.company), pdf) for pdf, owner in self._owners.items())
        paths = ((pdf, item_key(self.case_id(pdf))) for pdf in pdfs if pdf not in self._owners)
        self._unowned = [(pdf, path, path.replace("_", "")) for pdf, path in paths]

    def case_id(self, pdf: Path) -> str:
        inside = pdf.relative_to(self._root) if pdf.is_relative_to(self._root) else Path(pdf.name)
        return inside.with_suffix("").as_posix()

    def company(self, pdf: Path) -> str | None:
        """As declared. Failing that, files whose names differ only in the year are one company's."""
        if pdf in self._owners:
            return self._owners[pdf].company
        name = self.case_id(pdf)
        return (_YEAR.search(name) and item_key(_YEAR.sub(" ", name))) or None

    def knows(self, company: str) -> bool:
        return bool(self._files_of(company))

    def assign(self, claim: Claim) -> list[tuple[Path, Claim]]:
        """The files that a claim is about, each with its share of the entries."""
        if claim.document and (named := self._named(claim)):
            return [(named, claim)]
        name = claim.document or claim.company
        files = self._files_of(name)
        if not files:
            raise self._no_file(claim, name)
        claim = replace(claim, company=claim.company or name)
        years = self._years(claim, files)
        return [
            (
                pdf,
                replace(claim, entries=[pair for pair in claim.entries if int(pair[1].period) in years[pdf]]),
            )
            for pdf in files
        ]

    def _named(self, claim: Claim) -> Path | None:
        written = PureWindowsPath(claim.document)  # Takes either kind of slash.
        stem = re.sub(r"\.pdf$", "", written.name, flags=re.IGNORECASE)
        files = self._by_stem.get(item_key(stem), [])
        beside = claim.source.parent / written.parent.as_posix()
        files = [pdf for pdf in files if pdf.stem == stem] or files
        files = [pdf for pdf in files if pdf.parent == beside] or files
        if len(files) > 1:
            cause = f'"{claim.document}" may be {" or ".join(self.case_id(pdf) for pdf in files)}.'
            raise InputError(cause, file=claim.source, place=claim.place, hint="Give the folder too.")
        if files or not (beside / written.name).is_file() or written.suffix.lower() != ".pdf":
            return files[0] if files else None
        return (beside / written.name).resolve()

    def _files_of(self, company: str) -> list[Path]:
        key = item_key(company)
        return (
            self._by_company.get(key)
            or self._by_stem.get(key)
            or self._files_naming(key)
            or self._files_naming(_LEGAL_FORM.sub("", key))
        )

    def _files_naming(self, key: str) -> list[Path]:
        """The files whose path has this name in it, spaced in any way, if they differ only in the year."""
        letters = key.replace("_", "")
        name = "_?".join(map(re.escape, letters))
        inside = re.compile(rf"(?<![a-z0-9]){name}(?![a-z])(?!(?<=\d)\d)")
        files = [pdf for pdf, path, unspaced in self._unowned if letters in unspaced and inside.search(path)]
        return files if key and len({_YEAR.sub("", self.case_id(pdf)) for pdf in files}) == 1 else []

    def _years(self, claim: Claim, files: list[Path]) -> dict[Path, set[int]]:
        """Each year is expected from the earliest report that can hold it, unless the years are declared."""
        years = {pdf: set(self._owners[pdf].years if pdf in self._owners else ()) for pdf in files}
        rest = [pdf for pdf in files if not years[pdf]]
        dated = {int(found[-1]): pdf for pdf in rest if (found := _YEAR.findall(self.case_id(pdf)))}
        if len(rest) > 1 and len(dated) < len(rest):
            raise InputError(
                f'"{claim.company}" has {len(files)} files, whose names do not tell their years apart.',
                file=claim.source,
                place=claim.place,
                hint=f'Set documents."{rest[0].name}" = {{company = "...", years = [...]}} {WHERE}.',
            )
        undeclared = {int(entry.period) for _, entry in claim.entries}.difference(*years.values())
        for year in undeclared if rest else ():
            report = min((each for each in dated if each >= year), default=max(dated, default=0))
            years[dated.get(report, rest[0])].add(year)
        return years

    def _no_file(self, claim: Claim, name: str) -> InputError:
        close = difflib.get_close_matches(name, [pdf.name for pdf in self._pdfs], n=1)
        if claim.document:
            cause, hint = (
                f'there is no PDF for "{name}" in {self._root}.',
                "Add the PDF, or correct the name.",
            )
            hint += f' Did you mean "{close[0]}"?' if close else ""
        else:
            cause = f'nothing says which PDF is the report of "{name}".'
            file = close[0] if close else "FILE.pdf"
            hint = f'Set documents."{file}" = "{name}" {WHERE}, or add it to ignore.'
            if name == claim.source.stem:
                cause, hint = "nothing says whose figures these are.", "Add a document or a company column."
        return InputError(cause, file=claim.source, place=claim.place, hint=hint)


def _grouped(pairs: Iterable[tuple[str, Path]]) -> dict[str, list[Path]]:
    groups: dict[str, list[Path]] = {}
    for key, pdf in pairs:
        groups.setdefault(key, []).append(pdf)
    return groups


def _matching(names: Collection[str], pattern: str) -> list[str]:
    """A name with brackets in it matches itself too."""
    if set("*?[").isdisjoint(pattern):
        return [pattern] if pattern in names else []
    return [name for name in names if name == pattern or fnmatch(name, pattern)]
