"""Which files under a path list a profile's kernels, and what form each one has."""

from collections.abc import Sequence
from pathlib import Path

from skillgrow.kit import InputError, files_under
from skillgrow.scenarios.ascend_profile.database import is_database
from skillgrow.scenarios.ascend_profile.dump import check_exists, find
from skillgrow.scenarios.ascend_profile.listings import KINDS, Listing, find_listing
from skillgrow.scenarios.ascend_profile.streams import open_text
from skillgrow.scenarios.ascend_profile.timelines import Timeline, is_timeline

KERNEL_FILES = ("kernel_details*.csv", "op_summary*.csv", "ascend_*_profiler*.db", "msprof*.db")
"""Ascend's lists of kernels with their types and shapes."""
ASCEND_TIMELINES = ("trace_view*.json", "trace_view*.json.gz", "msprof_[0-9]*.json")
_ASCEND_FILES = (*KERNEL_FILES, "opbasicinfo*.csv", "op_statistic*.csv", *ASCEND_TIMELINES)

_TEXT_SUFFIXES = {".json", ".csv", ".tsv", ".log", ".txt", ".gz"}
_BEGINNING = 1 << 20
_EXPORTS = {
    ".nsys-rep": "nsys stats --report cuda_gpu_kern_sum --format csv --output . FILE",
    ".ncu-rep": "ncu --import FILE --csv > kernels.csv",
}


def other_form(file: Path) -> Timeline | Listing | None:
    """None for a database, or for a table that is read by the rules' headings."""
    if is_database(file):
        return None
    if export := _EXPORTS.get(file.suffix.lower()):
        raise InputError("only the tool that wrote this report can read it.", file=file, hint=f"Run {export}")
    with open_text(file) as stream:
        beginning = stream.read(_BEGINNING)
    if is_timeline(beginning):
        return Timeline(file)
    listing = find_listing(file, beginning.split("\n"))
    if listing is None and "==PROF==" in beginning:
        # The program's own output comes first, and may be long.
        with open_text(file) as stream:
            listing = find_listing(file, stream)
    if listing is None and ("==PROF==" in beginning or "cuda_gpu_kern_sum" in beginning):
        raise InputError(
            "this output of nsys or ncu has no kernel times as CSV.",
            file=file,
            hint="Run nsys stats with --report cuda_gpu_kern_sum --format csv, "
            "or ncu with --csv --metrics gpu__time_duration.sum.",
        )
    return listing


def kernel_files(paths: Sequence[Path]) -> list[Path]:
    files: list[Path] = []
    for path in paths:
        check_exists(path)
        found = (find(path, _ASCEND_FILES) or _by_content(path)) if path.is_dir() else [path]
        if not found:
            raise InputError(
                "it holds no kernel_details.csv, op_summary_*.csv, profiler database, trace, "
                "or CSV of nsys or ncu.",
                file=path,
                hint="For an Ascend profile, `skillgrow operator validate` says what it lacks.",
            )
        files += found
    return list(dict.fromkeys(files))


def timeline_files(folder: Path) -> list[Path]:
    found = find(folder, ASCEND_TIMELINES) or _by_content(folder)
    return [file for file in found if isinstance(other_form(file), Timeline)]


def _by_content(folder: Path) -> list[Path]:
    """The files of one form only, since several forms would count one run twice."""
    forms: dict[str, list[Path]] = {kind: [] for kind in ("timeline", *KINDS)}
    for file in sorted(files_under(folder)):
        if file.suffix.lower() in _TEXT_SUFFIXES and file.is_file() and (form := _form_of_any_file(file)):
            forms[form.kind if isinstance(form, Listing) else "timeline"].append(file)
    return next(filter(None, forms.values()), [])


def _form_of_any_file(file: Path) -> Timeline | Listing | None:
    """A log beside a profile need not be readable. A trace must be, or a rank would go missing unnoticed."""
    try:
        return other_form(file)
    except InputError:
        if ".json" in file.suffixes:
            raise
        return None
