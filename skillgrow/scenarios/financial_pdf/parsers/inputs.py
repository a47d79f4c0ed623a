"""Telling a parser's output from a PDF, and reading it."""

from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath

from skillgrow.kit import InputError, file_digest, read_text
from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.parsers.foreign import extract_profile
from skillgrow.scenarios.financial_pdf.parsers.markup import parse_html, parse_markdown
from skillgrow.scenarios.financial_pdf.parsers.reading import read_parts
from skillgrow.scenarios.financial_pdf.profile import layout
from skillgrow.scenarios.financial_pdf.profile.read import read_profile
from skillgrow.scenarios.financial_pdf.report import read_report
from skillgrow.scenarios.financial_pdf.rules.model import Rules

Backend = Callable[[Path, Rules], tuple[DocumentIR, Extraction]]

_PARSERS = {".md": parse_markdown, ".markdown": parse_markdown, ".html": parse_html, ".htm": parse_html}


def is_markup(path: Path) -> bool:
    return path.suffix.lower() in _PARSERS


def read_input(path: Path, rules: Rules, backend: Backend = read_report) -> tuple[DocumentIR, Extraction]:
    """A PDF goes to the back end. Markdown and HTML need none."""
    if not is_markup(path):
        return backend(path, rules)
    pages = _PARSERS[path.suffix.lower()](read_text(path))
    if not pages:
        raise InputError("it holds no text.", file=path, hint="Run the parser that wrote it again.")
    return read_parts(path.name, file_digest(path), pages, rules)


def extract_parsed(files: Sequence[Path], rules: Rules) -> Extraction | None:
    """Apply the rules to a task whose files are a profile's, or are Markdown or HTML. None for a PDF."""
    for file in files:
        if file.name == PurePosixPath(layout.SUMMARY).name:
            return extract_profile(read_profile(file.parent.parent.name, files), rules)
    return read_input(files[0], rules)[1] if files and is_markup(files[0]) else None
