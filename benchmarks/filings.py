"""What the financial benchmarks share: the real reports in ../shared/data, and how values are counted."""

import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from benchmarks.commands import Finished, command
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.files.bundled import BUNDLED
from skillgrow.protocols import Setup
from skillgrow.records import Case
from skillgrow.sandboxes import open_sandbox
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.grading.truth import truth_checks
from skillgrow.scenarios.financial_pdf.truth import load_cases, truth_of

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
FILINGS = DATA / "filings"
PDFS = sorted(FILINGS.glob("*.pdf"))
SKILL = BUNDLED / "skills" / "financial-pdf"


def cases_in(folder: Path) -> list[Case]:
    with tempfile.TemporaryDirectory() as cache:
        found = load_cases(folder, Setup(Path(cache), open_sandbox(SandboxConfig())))
    if not found:
        raise SystemExit(f"{folder} is missing.")
    return list(found.cases)


def new_project(root: Path, *, labels: bool = True) -> Path:
    """Make a project, and return its copy of the bundled skill. Without `labels`, that knows no item."""
    skill = shutil.copytree(SKILL, root / "skills" / SKILL.name)
    (root / "skillgrow.toml").touch()
    if not labels:
        (skill / "rules" / "concepts.yaml").write_text("concepts: {}\n")
    return skill


def skillgrow(verb: str, root: Path, cases: Path, cores: Sequence[int] = ()) -> Finished:
    return command("-m", "skillgrow", verb, SKILL.name, "--cases", cases, "--json", cwd=root, cores=cores)


def measure(usage: str, *measurements: Callable[[Path], None]) -> None:
    """Make those that the command line names, or all, each in a temporary folder."""
    known = {each.__name__: each for each in measurements}
    names = sys.argv[1:] or list(known)
    if not PDFS or not set(names) <= known.keys():
        raise SystemExit(usage if PDFS else f"{FILINGS} is missing.")
    for name in names:
        with tempfile.TemporaryDirectory() as root:
            known[name](Path(root))


def outcomes(case: Case, extraction: Extraction) -> Counter[str]:
    """How many of a case's expected values are right, wrong and missing."""
    return Counter(check.problem or "right" for check in truth_checks(truth_of(case), extraction))


def total(tallies: Iterable[Counter[str]]) -> Counter[str]:
    return sum(tallies, Counter())


def shares(tally: Counter[str]) -> list[str]:
    """The number of values, and the shares that are right and wrong."""
    values = tally.total()
    return [f"{values:,}", *(f"{tally[outcome] / values:.1%}" for outcome in ("right", "wrong"))]
