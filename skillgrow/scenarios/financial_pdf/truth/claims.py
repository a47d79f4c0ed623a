"""What a truth file says about one document, before it is matched with a PDF."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skillgrow.kit import InputError
from skillgrow.scenarios.financial_pdf.truth.model import Entry, KeyedBy

CASE_SETTINGS = ("critical", "tags", "split", "expect_error")


@dataclass
class Claim:
    source: Path
    place: str = ""
    document: str = ""
    company: str = ""
    """With no document, the entries are those of whichever files are this company's."""
    keyed_by: KeyedBy = "item"
    entries: list[tuple[str, Entry]] = field(default_factory=list)
    """Each with its place in the source."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Fields of the case, from CASE_SETTINGS."""
    error: InputError | None = None
    """The first thing that could not be read. It sets this document aside, and no other."""
