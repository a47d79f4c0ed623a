"""What a report should yield, read from the files in which people keep it."""

from skillgrow.scenarios.financial_pdf.truth.loading import TruthSource, load_cases
from skillgrow.scenarios.financial_pdf.truth.model import (
    SYNTHETIC,
    UNVERIFIED,
    Entry,
    Truth,
    item_key,
    truth_of,
)

__all__ = ["SYNTHETIC", "UNVERIFIED", "Entry", "Truth", "TruthSource", "item_key", "load_cases", "truth_of"]
