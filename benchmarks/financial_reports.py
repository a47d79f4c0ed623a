"""Whole commands on real reports, start-up included. Name the measurements to make; by default, all.

accuracy  values and decisions on the whole reports. It needs the ocr extra. The rules were written with these
          reports in view, and their truth is model-labelled
excerpts  `pdf extract` beside pdfplumber on the excerpts, in CPU time
whole     `pdf extract` beside PyMuPDF's words on the whole reports that need no OCR, in CPU time
cores     the same reports on two cores beside one, in wall time. It needs an idle machine, and Linux
memory    `pdf extract`, `replay` and `evolve` on 54 reports and on 540
"""

import csv
import json
import os
import resource
from collections import Counter
from decimal import Decimal
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.commands import command
from benchmarks.filings import DATA, PDFS, measure, new_project, shares, skillgrow
from benchmarks.financial_scale import copies
from skillgrow.terminal import print_table, say

WHOLE = sorted((DATA / "full-reports").glob("*.pdf"))
EXTRACT = ("-m", "skillgrow", "pdf", "extract")
WORDS = """
import sys, pymupdf
for path in sys.argv[1:]:
    for page in pymupdf.open(path):
        page.get_text("words")
"""
PLUMBER = """
import sys, pdfplumber
for path in sys.argv[1:]:
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            page.extract_tables()
"""


def accuracy(root: Path) -> None:
    command(*EXTRACT, *WHOLE, "--table", "figures.csv", cwd=root)
    with (root / "figures.csv").open(encoding="utf-8-sig") as stream:
        rows = {(row["document"], row["item"], row["year"]): row for row in csv.DictReader(stream)}
    decisions = {document: row["decision"] for (document, _, _), row in rows.items()}
    tallies = {pdf.stem: Counter[str]() for pdf in WHOLE}
    for pdf in WHOLE:
        for metric in _truth(pdf)["metrics"]:
            row = rows.get((pdf.stem, metric["item"], metric["period"]))
            is_right = row and Decimal(row["amount"]) == Decimal(metric["expected"])
            tallies[pdf.stem]["right" if is_right else "wrong" if row else "missing"] += 1
    lines = [(name, *shares(tally), decisions.get(name, "no figures")) for name, tally in tallies.items()]
    lines.append(("All", *shares(sum(tallies.values(), Counter())), ""))
    print_table(("Report", "Values", "Right", "Wrong", "Decision"), lines)
    say("Targets: at least 90% right, at most 1.5% wrong, and no report with a wrong value accepted.")


def excerpts(root: Path) -> None:
    for option, times in _beside(root, PLUMBER, PDFS, rounds=3).items():
        say(f"{option}: {_spread([1 / each for each in times])} times as fast as pdfplumber; target: 15")


def whole(root: Path) -> None:
    for option, times in _beside(root, WORDS, _legible(), rounds=5).items():
        say(f"{option}: {_spread(times)} times as long as PyMuPDF; target: 1.5")


def cores(root: Path) -> None:
    both = sorted(os.sched_getaffinity(0))[:2]
    ratios = []
    for _ in range(5):
        one, two = (
            command(*EXTRACT, *_legible(), "--out", "o", cwd=root, cores=each) for each in (both[:1], both)
        )
        ratios.append(one.seconds / two.seconds)
    say(f"Two cores: {_spread(ratios)} times one; target: 1.6")


def memory(root: Path) -> None:
    rows = []
    for number in (54, 540):
        (project := root / str(number)).mkdir()
        new_project(project, labels=False)
        folder = copies(project / "reports", number)
        runs = [skillgrow(verb, project, folder) for verb in ("replay", "evolve")]
        runs.append(command(*EXTRACT, folder, "--out", "profiles", cwd=root))
        rows.append((number, *(f"{run.megabytes:.0f} MB" for run in runs)))
    print_table(("Reports", "replay", "evolve from no labels", "pdf extract"), rows)
    say("Summed over all processes. Target: at most 600 MB.")


def _truth(pdf: Path) -> dict[str, Any]:
    return dict(json.loads(pdf.with_suffix(".json").read_bytes()))


def _legible() -> list[Path]:
    return [pdf for pdf in WHOLE if not {"scanned", "garbled-text-layer"} & set(_truth(pdf)["tags"])]


def _beside(root: Path, peer: str, pdfs: list[Path], rounds: int) -> dict[str, list[float]]:
    """By way of output, our CPU time over the peer's in each round. They take turns, as machines drift."""
    times: dict[str, list[float]] = {"--out": [], "--table": []}
    for number in range(rounds):
        theirs = _cpu_seconds(root, "-c", peer, *pdfs)
        for option, target in (("--out", f"profiles-{number}"), ("--table", "figures.csv")):
            times[option].append(_cpu_seconds(root, *EXTRACT, *pdfs, option, target) / theirs)
    return times


def _spread(ratios: list[float]) -> str:
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def _cpu_seconds(root: Path, *arguments: object) -> float:
    """Of a command and all its workers."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command(*arguments, cwd=root)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    measure(__doc__, accuracy, excerpts, whole, cores, memory)
