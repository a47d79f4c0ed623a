"""How long each page of the dashboard takes with 5,000 cases and 200 runs, against the demo project.

The demo is the financial-pdf example after one evolve and one correction. The large project is a copy in
which the cases, with that run's results and changed checks, are repeated under new ids, and the run is
repeated with a version of its own each time. Chromium loads their pages in turn. Each page gets new
servers, so that its first load finds nothing that another page has cached.
"""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Page

from skillgrow.project.project import Project
from skillgrow.project.suite import load_suite
from skillgrow.records import Report
from tests.dashboard.browser import chromium, load, served

SKILL, CASES, RUNS, LOADS = "financial-pdf", 5000, 200, 3
CASE, CORRECTED = "en-corvane-2024", "en-alderwick-2024"


def make_demo(root: Path) -> None:
    root.mkdir()
    correct = ["correct", SKILL, CORRECTED, "1", "--value", "1"]
    for arguments in (["init", ".", "--example", SKILL], ["evolve", SKILL], correct):
        subprocess.run(
            [sys.executable, "-m", "skillgrow", *arguments], cwd=root, check=True, capture_output=True
        )


def enlarge(root: Path) -> None:
    with Project(root) as project, closing(sqlite3.connect(project.store.folder / "store.sqlite")) as sql:
        store, live = project.store, project.skill(SKILL).live
        report, baseline = store.runs.report("latest"), live.sync()
        before, after = store.evaluations.all(SKILL)
        _repeat_cases(project, sql, report)
        tree = live.versions.tree(live.versions.get("v2"))
        for number in range(1, RUNS):
            run, changed = f"copy-{number}", tree.with_file("references/run.md", b"%d\n" % number)
            version = live.reject(live.propose(changed, baseline, f"Copy {number}", run, "accepted").version)
            store.runs.start(run, SKILL, "", "{}")
            store.runs.finish(report.model_copy(update={"run": run, "version": version.version}), "", "", [])
            _repeat_results(sql, before.id, baseline.digest, run)
            _repeat_results(sql, after.id, changed.digest, run)
        assert len(load_suite(project.skill(SKILL)).cases) == CASES  # As every run begins by doing.
        assert len(store.runs.all()) == RUNS
        assert len(store.evaluations.rows(store.evaluations.all(SKILL)[-1].id)) == CASES


def _repeat_cases(project: Project, sql: sqlite3.Connection, report: Report) -> None:
    names = [name for (name,) in sql.execute('SELECT DISTINCT "case" FROM results')]
    copies = [(f"{names[n % len(names)]}-{n}", names[n % len(names)]) for n in range(len(names), CASES)]
    with sql:
        sql.executemany(
            "INSERT INTO results SELECT evaluation, ?, split, status, score, tags, body, content "
            'FROM results WHERE evaluation IN (SELECT id FROM evaluations) AND "case" = ?',
            copies,
        )
    folder = project.cases_path(SKILL)
    for new, old in copies:
        shutil.copy(folder / f"{old}.json", folder / f"{new}.json")
        (folder / f"{new}.pdf").hardlink_to(folder / f"{old}.pdf")
    more = (
        c.model_copy(update={"case": new}) for new, old in copies for c in report.changes if c.case == old
    )
    project.store.runs.finish(report.model_copy(update={"changes": (*report.changes, *more)}), "", "", [])


def _repeat_results(sql: sqlite3.Connection, evaluation: int, digest: str, run: str) -> None:
    with sql:
        copy = sql.execute(
            "INSERT INTO evaluations SELECT NULL, skill, ?, ?, at, ?, score, holdout FROM evaluations "
            "WHERE id = ?",
            [digest, run, CASES, evaluation],
        ).lastrowid
        sql.execute(
            'INSERT INTO results SELECT ?, "case", split, status, score, tags, body, content FROM results '
            "WHERE evaluation = ?",
            [copy, evaluation],
        )


def timed(page: Page, url: str, root: Path) -> tuple[float, float]:
    """Seconds until the page is drawn, and the CPU seconds that its server spent on it."""
    [server] = [child for child in psutil.Process().children() if Path(child.cwd()) == root]
    page.goto("about:blank")
    started, spent = time.perf_counter(), sum(server.cpu_times()[:2])
    load(page, url)
    figures = time.perf_counter() - started, sum(server.cpu_times()[:2]) - spent
    assert not page.locator("[role=alert], [data-testid=stException]").count(), url
    return figures


def measure(page: Page, demo: Path, large: Path) -> None:
    with Project(demo) as project:
        run = project.store.runs.all()[0].id
    pages = {name: name for name in ("skills", "review", "cases", "compare", "traces", "runs", "versions")}
    pages |= {
        "one case": f"cases&case={CASE}",
        "corrected case": f"cases&case={CORRECTED}",
        "case not run": "cases&case=new",
        "one run": f"runs&run={run}",
        "drafts": "cases&tab=drafts",
        "teach, the list": "cases&tab=teach",
        "teach": f"cases&tab=teach&document={CASE}.pdf",
    }
    print(f"{'':16}{'first load, s':>22}{'its server CPU, ms':>22}{f'median of {LOADS} more, s':>24}")
    for name, query in pages.items():
        compare(page, name, query, demo, large)
    for root in (demo, large):
        truth = root / "replay_cases" / SKILL / f"{CASE}.json"
        truth.write_text(truth.read_text("utf-8").replace("7032675000", "1"), "utf-8")
    compare(page, "review, edited", "review", demo, large)
    print("Each cell is demo, large and their ratio. Target: a load takes at most 3 times as long.")
    with served(large) as url:
        seconds, _ = timed(page, f"{url}/?page=review&reread=1", large)
    print(f"Reading the edited cases, on request, takes {seconds:.0f} s.")


def compare(page: Page, name: str, query: str, demo: Path, large: Path) -> None:
    with served(demo) as small_url, served(large) as large_url:
        sides = (small_url, demo), (large_url, large)
        for url, _ in sides:  # The server's imports and the browser's cache are no part of any one page.
            load(page, f"{url}/?skill=none")
        (small, big), *later = (
            [timed(page, f"{url}/?page={query}", root) for url, root in sides] for _ in range(1 + LOADS)
        )
    again = [median(pair[side][0] for pair in later) for side in (0, 1)]
    print(
        f"{name:16}{_pair(small[0], big[0], 2):>22}{_pair(1000 * small[1], 1000 * big[1], 0):>22}"
        f"{_pair(again[0], again[1], 2):>24}",
        flush=True,
    )


def _pair(demo: float, large: float, digits: int) -> str:
    return f"{demo:.{digits}f} {large:.{digits}f} {large / demo:.1f}x"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        demo, large = Path(folder).resolve() / "demo", Path(folder).resolve() / "large"
        make_demo(demo)
        enlarge(shutil.copytree(demo, large))
        with chromium() as browser:
            measure(browser.new_page(), demo, large)


if __name__ == "__main__":
    main()
