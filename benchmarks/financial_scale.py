"""How a cold replay of real reports scales. Name the measurements to make; by default, both.

cores  two cores beside one, in wall time, with bare PyMuPDF as the peer. It needs an idle machine, and Linux
cases  10,000 reports beside 1,000, in wall time and memory. It needs 4 GB of disk

Each run is the whole `replay` command, start-up included, in a new project with an empty cache.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import pymupdf

from benchmarks.commands import Finished, command
from benchmarks.filings import FILINGS, PDFS, measure, new_project, skillgrow
from skillgrow.terminal import print_table, say

ROUNDS = 5
PROSE_PAGES = 100
SENTENCE = "The directors review the amounts that the group carries in each of its 12 markets."
PEER = """
import glob, multiprocessing, os, pymupdf

def read(path):
    return sum(len(page.get_text("words")) for page in pymupdf.open(path))

with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
    print(sum(pool.imap_unordered(read, glob.glob("*.pdf"))))
"""
"""It only counts words, in one forked process for each core: about the most that the machine gives."""


def cores(root: Path) -> None:
    suites = {
        f"{len(PDFS)} excerpts": FILINGS,
        f"with {PROSE_PAGES} pages of prose each": full_length(root / "long"),
        "1,000 copies": copies(root / "many", 1_000),
    }
    first, second = sorted(os.sched_getaffinity(0))[:2]
    pinned = [first], [first, second]
    rows = []
    for name, folder in suites.items():
        ours, peer = [], []
        for _ in range(ROUNDS):
            ours.append([cold_replay(folder, each).seconds for each in pinned])
            peer.append([bare_reading(folder, each).seconds for each in pinned])
        times = (f"{median(side):.1f} s" for side in zip(*ours, strict=True))
        rows.append((name, *times, speed_up(ours), speed_up(peer)))
    print_table(("Reports", "One core", "Two cores", "Speed-up (target: 1.7)", "PyMuPDF's"), rows)


def cases(root: Path) -> None:
    small, large = (cold_replay(copies(root / str(number), number)) for number in (1_000, 10_000))
    times = f"{small.seconds:.0f} to {large.seconds:.0f} s, {large.seconds / small.seconds:.1f} times"
    say(f"1,000 to 10,000 reports: {times} (target: at most 12)")
    say(f"{small.megabytes:,.0f} to {large.megabytes:,.0f} MB in all its processes (target: under 1,024)")


def speed_up(rounds: Sequence[Sequence[float]]) -> str:
    """The median and the range of the rounds' own ratios, since a machine's speed drifts between rounds."""
    ratios = [one / two for one, two in rounds]
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def cold_replay(folder: Path, pinned: Sequence[int] = ()) -> Finished:
    with tempfile.TemporaryDirectory() as project:
        new_project(Path(project))
        run = skillgrow("replay", Path(project), folder, pinned)
    report = json.loads(run.output)
    assert report["executions"] == len(report["cases"]) == len(list(folder.glob("*.pdf")))
    return run


def bare_reading(folder: Path, pinned: Sequence[int]) -> Finished:
    run = command("-c", PEER, cwd=folder, cores=pinned)
    assert int(run.output.split()[-1])
    return run


def full_length(folder: Path) -> Path:
    """Each filing, followed by pages of prose up to the length of a whole annual report."""
    folder.mkdir()
    with pymupdf.open() as prose:
        for _ in range(PROSE_PAGES):
            prose.new_page().insert_text((50, 60), [SENTENCE] * 50, fontsize=9)
        for path in PDFS:
            with pymupdf.open(path) as pdf:
                pdf.insert_pdf(prose)
                pdf.save(folder / path.name)
            shutil.copy(path.with_suffix(".json"), folder)
    return folder


def copies(folder: Path, number: int) -> Path:
    """The filings over and over. A comment at its end gives each copy a new hash, so that each is parsed."""
    folder.mkdir()
    for index, path in enumerate(islice(cycle(PDFS), number)):
        copy = folder / f"{index:05}-{path.name}"
        copy.write_bytes(path.read_bytes() + b"\n%% copy %d\n" % index)
        truth = json.loads(path.with_suffix(".json").read_bytes()) | {"id": copy.stem, "document": copy.name}
        copy.with_suffix(".json").write_text(json.dumps(truth))
    return folder


if __name__ == "__main__":
    measure(__doc__, cores, cases)
