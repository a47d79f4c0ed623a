"""How fast rules are learned, and what the limits cost. Name the measurements to make; by default, all.

evolve   a whole run from a skill with no labels, beside one reading by pdfplumber, in wall time
rules    how many PDFs a replay parses after a rule has changed
limits   memory for 1,000 pages, and the time to refuse a file that is too long or too large
"""

import json
import os
import shutil
import time
from itertools import cycle, takewhile
from pathlib import Path
from unittest import mock

import pymupdf

from benchmarks.commands import command
from benchmarks.filings import FILINGS, PDFS, SKILL, cases_in, measure, new_project, skillgrow
from benchmarks.financial_accuracy import plumber_rows
from skillgrow.errors import InputError
from skillgrow.limits import MB
from skillgrow.scenarios.financial_pdf.reading.pdf import MAX_BYTES, MAX_PAGES
from skillgrow.scenarios.financial_pdf.report import read_report
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.runner import PdfRunner
from skillgrow.terminal import say


def evolve(root: Path) -> None:
    new_project(root, labels=False)
    run = skillgrow("evolve", root, FILINGS)
    report = json.loads(run.output)
    started = time.perf_counter()
    for path in PDFS:
        list(plumber_rows(path))
    plumber = time.perf_counter() - started
    say(
        f"evolve: {report['verdict']} after {report['executions']} executions, in {run.seconds:.1f} s; "
        f"pdfplumber takes {plumber:.1f} s; ratio {run.seconds / plumber:.2f} (target: under 1)"
    )
    say(f"evolve: {run.megabytes:.0f} MB in all its processes (target: under 1,024)")


def rules(root: Path) -> None:
    skill, runner, cases = new_project(root), PdfRunner(root / "cache"), cases_in(FILINGS)

    def parsed() -> int:
        with mock.patch("pymupdf.open", wraps=pymupdf.open) as opened:
            for case in cases:
                runner(skill, case.task)
        return opened.call_count

    before, units = parsed(), skill / "rules" / "units.yaml"
    units.write_text(units.read_text().replace("suffixes:\n", "suffixes:\n  萬: 10000\n"))
    say(f"PDFs parsed: {before} at first, {parsed()} after a change to units.yaml (target: 0)")


def limits(root: Path) -> None:
    """The long file is the real filings, end to end, over and over."""
    with pymupdf.open() as pdf:
        for path in takewhile(lambda _: len(pdf) < 1000, cycle(PDFS)):
            pdf.insert_pdf(pymupdf.open(path), to_page=999 - len(pdf))
        pdf.save(root / "long.pdf")
        while len(pdf) <= MAX_PAGES:
            pdf.new_page()
        pdf.save(root / "too-long.pdf")
    os.truncate(shutil.copy(root / "long.pdf", root / "too-large.pdf"), MAX_BYTES + MB)
    run = command(SKILL / "scripts" / "extract.py", "long.pdf", cwd=root)
    facts = len(json.loads(run.output)["facts"])
    say(f"1,000 pages: {facts} facts in {run.seconds:.1f} s and {run.megabytes:.0f} MB (target: under 500)")
    shipped = load_rules(SKILL)
    for name in ("too-long.pdf", "too-large.pdf"):
        started = time.perf_counter()
        try:
            read_report(root / name, shipped)
            say(f"{name} was NOT refused")
        except InputError:
            say(f"{name} was refused in {1000 * (time.perf_counter() - started):.0f} ms")


if __name__ == "__main__":
    measure(__doc__, evolve, rules, limits)
