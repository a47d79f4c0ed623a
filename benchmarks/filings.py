"""What the financial benchmarks share: the real reports in ../shared/data, and how values are counted."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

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


def outcomes(case: Case, extraction: Extraction) -> Counter[str]:
    """How many of a case's expected values are right, wrong and missing."""
    return Counter(check.problem or "right" for check in truth_checks(truth_of(case), extraction))


def total(tallies: Iterable[Counter[str]]) -> Counter[str]:
    return sum(tallies, Counter())


def shares(tally: Counter[str]) -> list[str]:
    """The number of values, and the shares that are right and wrong."""
    values = tally.total()
    return [f"{values:,}", *(f"{tally[outcome] / values:.1%}" for outcome in ("right", "wrong"))]
