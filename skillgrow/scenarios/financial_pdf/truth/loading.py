"""A folder of PDFs with their truth, as cases."""

from decimal import Decimal
from pathlib import Path

from skillgrow.errors import InputError
from skillgrow.files.documents import read_document
from skillgrow.protocols import Setup
from skillgrow.records import Case, CaseSet, Unreadable
from skillgrow.scenarios.financial_pdf.truth.model import Entry, Truth


def load_cases(path: Path, setup: Setup) -> CaseSet | None:
    """Read PDFs with one truth JSON each. None where the path holds no PDF."""
    pdfs = sorted(path.glob("*.pdf"))
    cases, unreadable = [], []
    for pdf in pdfs:
        try:
            cases.append(_case(pdf))
        except InputError as error:
            unreadable.append(Unreadable(id=pdf.stem, message=str(error)))
    return CaseSet(cases=tuple(cases), unreadable=tuple(unreadable)) if pdfs else None


def _case(pdf: Path) -> Case:
    sidecar = pdf.with_suffix(".json")
    data = read_document(sidecar) if sidecar.exists() else {}
    entries = tuple(
        Entry(item=m["item"], period=m["period"], expected=Decimal(m["expected"]))
        for m in data.get("metrics", ())
    )
    return Case(
        id=pdf.stem,
        files=(pdf.resolve(),),
        expected=Truth(entries=entries).model_dump(mode="json") if entries else None,
        group=data.get("issuer"),
        **{key: data[key] for key in ("critical", "tags", "split", "expect_error") if key in data},
    )
