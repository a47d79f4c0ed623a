"""Table structure on the ICDAR 2013 competition set, beside pdfplumber and PyMuPDF's find_tables.

Method: each reader gets whole PDFs, with no hint of where the tables are. A table is reduced to its
adjacency relations: each cell with text, paired with the nearest such cell to its right and below,
by their text without whitespace. Precision and recall are taken for each document and averaged, and F1
is of those two averages, as in the competition. Where a document has two truths, the better one counts.
The peers run with their default settings. Speed is pages per CPU second, imports excluded.

Our finder was developed by looking at its failures on the even-numbered documents only, so the
odd-numbered ones are also scored apart. The layout model takes minutes; `--no-layout` leaves it out.

The set is by M. Göbel, T. Hassan, E. Oro and G. Orsi, "ICDAR 2013 Table Competition".
"""

import argparse
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import harmonic_mean, mean
from xml.etree import ElementTree

import pdfplumber
import pymupdf

from skillgrow.scenarios.financial_pdf.reading.file import read_pdf
from skillgrow.scenarios.financial_pdf.tables.find import find_tables

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "tables" / "icdar2013"

Cell = tuple[range, range, str]
"""Rows, columns and text."""
Table = list[Cell]
Relations = Counter[tuple[str, str, str]]
Score = tuple[float, float]
"""Precision and recall."""


def relations(tables: Iterable[Table]) -> Relations:
    found: Relations = Counter()
    for table in tables:
        texts = ["".join(unicodedata.normalize("NFKC", text).split()) for _, _, text in table]
        for direction, along, across in (("right", 0, 1), ("below", 1, 0)):
            lanes: dict[int, list[tuple[int, int]]] = {}
            for index, cell in enumerate(table):
                spans = cell[:2]
                for lane in spans[along] if texts[index] else ():
                    lanes.setdefault(lane, []).append((spans[across].start, index))
            pairs = {(a, b) for lane in lanes.values() for (_, a), (_, b) in pairwise(sorted(lane))}
            found.update((texts[a], texts[b], direction) for a, b in pairs)
    return found


def true_tables(file: Path) -> Iterator[Table]:
    def span(cell: ElementTree.Element, axis: str) -> range:
        start = int(cell.attrib[f"start-{axis}"])
        return range(start, int(cell.get(f"end-{axis}", start)) + 1)

    for region in ElementTree.parse(file).iter("region"):
        yield [(span(c, "row"), span(c, "col"), c.findtext("content") or "") for c in region.iter("cell")]


def score(pdf: Path, found: Relations) -> Score:
    scores = []
    for name in {pdf.stem, pdf.stem.removesuffix("a") + "b"}:
        if (file := pdf.with_name(f"{name}-str.xml")).exists():
            true = relations(true_tables(file))
            right = (found & true).total()
            scores.append((right / max(found.total(), 1), right / true.total()))
    return max(scores, key=sum)


def f1(scores: Sequence[Score]) -> float:
    precision, recall = (mean(each) for each in zip(*scores, strict=True))
    return float(harmonic_mean([precision, recall]))


def ours(pdf: Path) -> list[Table]:
    return [[cell[:3] for cell in grid.cells] for grid in find_tables(pdf, read_pdf(pdf).pages)]


def with_pdfplumber(pdf: Path) -> list[Table]:
    with pdfplumber.open(pdf) as document:
        found = [table for page in document.pages for table in page.find_tables()]
        return [_spanned([row.cells for row in table.rows], table.extract()) for table in found]


def with_pymupdf(pdf: Path, *, layout: bool) -> list[Table]:
    with pymupdf.open(pdf) as document:
        return [
            _spanned([row.cells for row in table.rows], table.extract())
            for page in document.pages()
            for table in page.find_tables(use_layout=layout).tables
        ]


def _spanned(
    boxes: Sequence[Sequence[Sequence[float] | None]], texts: Sequence[Sequence[str | None]]
) -> Table:
    """A peer's table, with the spans of its merged cells recovered from their boxes."""
    cells = [
        (box, text or "")
        for box_row, text_row in zip(boxes, texts, strict=True)
        for box, text in zip(box_row, text_row, strict=True)
        if box
    ]
    xs, ys = (sorted({box[axis] for box, _ in cells}) for axis in (0, 1))

    def span(starts: list[float], low: float, high: float) -> range:
        return range(starts.index(low), max(starts.index(low) + 1, sum(at < high - 0.5 for at in starts)))

    return [(span(ys, box[1], box[3]), span(xs, box[0], box[2]), text) for box, text in cells]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--no-layout", action="store_true", help="leave out the slow layout model")
    readers: dict[str, Callable[[Path], list[Table]]] = {
        "skillgrow": ours,
        "pdfplumber": with_pdfplumber,
        "find_tables, no layout model": partial(with_pymupdf, layout=False),
    }
    if not parser.parse_args().no_layout:
        readers["find_tables, layout model"] = partial(with_pymupdf, layout=True)
    pdfs = sorted(DATA.glob("*.pdf"))
    if not pdfs:
        raise SystemExit(f"The ICDAR 2013 set is not in {DATA}.")
    pages = sum(len(read_pdf(pdf).pages) for pdf in pdfs)
    print(f"{len(pdfs)} documents, {pages} pages")
    print(f"{'':30}{'precision':>10}{'recall':>8}{'F1':>8}{'F1, odd':>9}{'pages/s':>9}")
    results = {}
    for name, read in readers.items():
        started = time.process_time()
        tables = [read(pdf) for pdf in pdfs]
        speed = pages / (time.process_time() - started)
        scores = [score(pdf, relations(found)) for pdf, found in zip(pdfs, tables, strict=True)]
        odd = [each for pdf, each in zip(pdfs, scores, strict=True) if int(pdf.stem[3:6]) % 2]
        precision, recall = (mean(each) for each in zip(*scores, strict=True))
        results[name] = f1(scores)
        print(
            f"{name:30}{precision:10.3f}{recall:8.3f}{f1(scores):8.3f}{f1(odd):9.3f}{speed:9.1f}", flush=True
        )
    own = results.pop("skillgrow")
    for name, theirs in results.items():
        print(
            f"F1 against {name}: {own - theirs:+.3f}" + (" (target: above 0)" if name == "pdfplumber" else "")
        )


if __name__ == "__main__":
    main()
