"""`pdf check`: whatever lies at a path, one document at a time."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from skillgrow.kit import InputError, warn
from skillgrow.scenarios.financial_pdf.folders import find_documents
from skillgrow.scenarios.financial_pdf.parsers.inputs import read_input
from skillgrow.scenarios.financial_pdf.profile import layout
from skillgrow.scenarios.financial_pdf.progress import with_progress
from skillgrow.scenarios.financial_pdf.quality.checking import Checker
from skillgrow.scenarios.financial_pdf.quality.findings import Assessment, gravest
from skillgrow.scenarios.financial_pdf.quality.report import write_review


class Review(Assessment):
    path: Path
    run: str | None = None
    parent_run: str | None = None
    report: Path | None = None
    """None where nothing was written: for a bare document, and for a profile that was refused."""
    unreadable: bool = False


def check_path(checker: Checker, path: Path, pdf: Path | None) -> list[Review]:
    """Profiles if there are any, else documents. One that cannot be read does not stop the others."""
    profiles = layout.find_profiles(path)
    if pdf and len(profiles) != 1:
        raise InputError("--pdf goes with a single profile.", file=path, hint="Name that profile's folder.")
    if pdf and not pdf.is_file():
        raise InputError("there is no such file.", file=pdf, hint="Check the path.")
    targets = profiles or find_documents([path])
    if not profiles and (not path.exists() or targets[0].is_dir()):
        raise InputError(
            "there is no profile and no PDF here.", file=path, hint="Name a folder that `pdf extract` wrote."
        )
    reviews = []
    for target in with_progress(targets, "Checking", len(targets)):
        try:
            reviews.append(_profile(checker, target, pdf) if profiles else _document(checker, target))
        except InputError as error:
            if target == path:
                raise
            refusal = checker.refusal([" ".join(str(error).split())])
            reviews.append(Review(**dict(refusal), path=target, unreadable=True))
    return reviews


def _document(checker: Checker, source: Path) -> Review:
    _, extraction = read_input(source, checker.rules)
    return Review(**dict(checker.assess(extraction, source)), path=source)


def _profile(checker: Checker, folder: Path, pdf: Path | None) -> Review:
    assessment, extraction = checker.profile(folder, pdf)
    review = Review(**dict(assessment), path=folder)
    if extraction is None:
        return review
    try:
        manifest = write_review(folder, extraction, assessment, checker.gates)
    except OSError as error:
        warn(f"{folder}: the report cannot be written ({error.strerror}). Check a copy to keep one.")
        return review
    written = {"run": manifest.run, "parent_run": manifest.parent_run, "report": folder / layout.REPORT}
    return review.model_copy(update=written)


def combined(reviews: Sequence[Review]) -> dict[str, Any]:
    """The gravest decision, with the reasons of every document that was not accepted."""
    open_ones = [review for review in reviews if review.decision != "accepted"]
    reasons = [f"{review.path}: {reason}" for review in open_ones for reason in review.reasons]
    return {
        "decision": gravest(review.decision for review in reviews),
        "reasons": reviews[0].reasons if len(reviews) == 1 else reasons or ["Every document was accepted."],
        "documents": [review.model_dump() for review in reviews],
    }
