"""How many real values the shipped rules read, beside the table finders of pdfplumber and PyMuPDF.

The shipped rules were written with these files in view, so this is a regression check and no estimate for
other issuers: benchmarks.financial_learning gives one. The truth of the filings is model-labelled. That of
the line items is by the author of financial-pdf-skill-eval, and five of its seven files are generated.

The peers name no figures, so they are given an easier task: a value counts if its digits stand alone in any
cell of any table that they find on any page, whatever the row, year, sign and scale.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path

import pdfplumber
import pymupdf

from benchmarks.filings import DATA, FILINGS, SKILL, cases_in, outcomes, shares, total
from skillgrow import Case
from skillgrow.scenarios.financial_pdf.report import read_report
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.truth import truth_of
from skillgrow.terminal import print_table

Rows = Iterator[Sequence[str | None]]


def plumber_rows(path: Path) -> Rows:
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            yield from (row for table in page.extract_tables() for row in table)


def pymupdf_rows(path: Path) -> Rows:
    with pymupdf.open(path) as pdf:
        for page in pdf:
            yield from (row for table in page.find_tables(use_layout=False) for row in table.extract())


def digits(figure: str | Decimal) -> str:
    return re.sub(r"\D", "", str(figure)).strip("0")


def share_in_cells(cases: Sequence[Case], rows: Callable[[Path], Rows]) -> str:
    held = []
    for case in cases:
        cells = {digits(cell) for row in rows(case.files[0]) for cell in row if cell}
        held += [digits(entry.expected) in cells for entry in truth_of(case).entries]
    return f"{sum(held) / len(held):.1%}"


def main() -> None:
    rules = load_rules(SKILL)
    targets = {"Filings": "98%", "Line items, text": "95%", "Line items, scanned": "80%"}
    groups: dict[str, list[tuple[Case, Counter[str]]]] = {name: [] for name in targets}
    for case in cases_in(FILINGS) + cases_in(DATA / "line-items"):
        _, extraction = read_report(case.files[0], rules)
        kind = "Line items, scanned" if "ocr" in extraction.pages else "Line items, text"
        groups["Filings" if case.files[0].parent == FILINGS else kind].append(
            (case, outcomes(case, extraction))
        )
    print_table(
        ("Shipped rules", "Values", "Right", "Wrong", "Target", "In a pdfplumber cell", "In a PyMuPDF cell"),
        [
            (
                name,
                *shares(total(tally for _, tally in group)),
                targets[name],
                *(share_in_cells([case for case, _ in group], peer) for peer in (plumber_rows, pymupdf_rows)),
            )
            for name, group in groups.items()
        ],
    )


if __name__ == "__main__":
    main()
