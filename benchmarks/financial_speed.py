"""How fast real reports are read, and in how much memory. Name the measurements to make; by default, all.

extract  cold extraction beside pdfplumber, find_tables and get_text("words"), in CPU time
evolve   a whole run from a skill with no labels, beside one reading by pdfplumber, in wall time
rules    how many PDFs a replay parses after a rule has changed
limits   memory for 1,000 pages, and the time to refuse a file that is too long or too large
"""

import json
import os
import shutil
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, takewhile
from pathlib import Path
from unittest import mock

import pymupdf

from benchmarks.commands import command
from benchmarks.filings import FILINGS, PDFS, SKILL, cases_in, measure, new_project, skillgrow
from benchmarks.financial_accuracy import plumber_rows, pymupdf_rows
from skillgrow.errors import InputError
from skillgrow.limits import MB
from skillgrow.scenarios.financial_pdf.reading.pdf import MAX_BYTES, MAX_PAGES
from skillgrow.scenarios.financial_pdf.report import read_report
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.runner import PdfRunner
from skillgrow.terminal import print_table, say


def words(path: Path) -> object:
    with pymupdf.open(path) as pdf:
        return [page.get_text("words") for page in pdf]


def cpu_seconds(*readers: Callable[[Path], object]) -> list[float]:
    """For each reader, over all the filings. They take turns at each file, so that drift hits all alike."""
    spent = [0.0] * len(readers)
    for path in PDFS:
        for index, read in enumerate(readers):
            started = time.process_time()
            read(path)
            spent[index] += time.process_time() - started
    return spent


def extract(_: Path) -> None:
    """Rules are loaded beforehand. Nothing is read twice, so no cache holds anything of the file at hand."""
    readers: dict[str, Callable[[Path], object]] = {
        'get_text("words")': words,
        "SkillGrow": partial(read_report, rules=load_rules(SKILL)),
        "pdfplumber extract_tables": lambda path: list(plumber_rows(path)),
        "PyMuPDF find_tables": lambda path: list(pymupdf_rows(path)),
    }
    # The table finders go last and apart: the garbage that they leave would be charged to the next reader.
    ordered = list(readers.values())
    spent = cpu_seconds(*ordered[:2]) + cpu_seconds(*ordered[2:])
    bare, ours, plumber = spent[:3]
    pages = sum(len(pymupdf.open(path)) for path in PDFS)
    print_table(
        (f"{pages} pages", "CPU seconds", "Pages a second"),
        [(name, f"{each:.2f}", f"{pages / each:.1f}") for name, each in zip(readers, spent, strict=True)],
    )
    say(f"{plumber / ours:.1f} times pdfplumber's pages a second (target: at least 20)")
    say(f'{ours / bare:.2f} times the time of get_text("words") (target: at most 2.5)')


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
    measure(__doc__, extract, evolve, rules, limits)
