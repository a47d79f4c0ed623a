"""Profiles, Markdown and HTML as cases, so that `diagnose` can look at what another tool wrote."""

from pathlib import Path

from skillgrow.kit import Case, CaseSet, InputError, Setup, Unreadable
from skillgrow.scenarios.financial_pdf.folders import find_documents
from skillgrow.scenarios.financial_pdf.parsers.inputs import is_markup
from skillgrow.scenarios.financial_pdf.profile import layout
from skillgrow.scenarios.financial_pdf.profile.read import profile_files, read_profile
from skillgrow.scenarios.financial_pdf.truth import SYNTHETIC, TruthSource


def load_parsed_cases(path: Path, setup: Setup) -> CaseSet | None:
    """None for anything else, and for a folder of PDFs that happens to hold profiles too."""
    if path.is_file() and is_markup(path):
        return CaseSet(cases=(_case(path.stem, (path,), path.with_suffix(".json"), setup),))
    profiles = layout.find_profiles(path)
    pdfs = (file for file in find_documents([path]) if file != path) if profiles else ()
    if not profiles or any(set(profiles).isdisjoint(pdf.parents) for pdf in pdfs):
        return None
    cases, unreadable = [], []
    for folder in profiles:
        name = path.resolve().name if folder == path else folder.relative_to(path).as_posix()
        try:
            cases.append(_profile_case(name, folder.resolve(), setup))
        except InputError as error:
            unreadable.append(Unreadable(id=name, message=str(error)))
    return CaseSet(cases=tuple(cases), unreadable=tuple(unreadable))


def _profile_case(name: str, folder: Path, setup: Setup) -> Case:
    if not (folder / layout.SUMMARY).is_file():
        raise InputError(f"it has no {layout.SUMMARY}.", file=folder, hint="Extract the document again.")
    files = profile_files(folder)
    profile = read_profile(name, files)
    case = _case(name, files, folder.with_name(f"{folder.name}.json"), setup)
    tags = (SYNTHETIC,) if profile.meta.is_synthetic else ()
    return case.model_copy(update={"group": profile.summary.company, "tags": tags})


def _case(name: str, files: tuple[Path, ...], sidecar: Path, setup: Setup) -> Case:
    truth = TruthSource(sidecar, setup).about(sidecar.stem) if sidecar.is_file() else None
    return Case(
        id=name,
        files=tuple(file.resolve() for file in files),
        expected=truth.model_dump(mode="json") if truth and truth.entries else None,
    )
