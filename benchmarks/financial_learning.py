"""How well rules learned from some issuers read the reports of others.

Cross-validation over the issuers of ../shared/data/filings, whose truth is model-labelled: 3 folds, 3 seeds.
Each fold is one run of `evolve`, from a skill whose concepts.yaml is empty: no item, label or pattern.
The fold's issuers are the run's holdout, so the judge, the learner and the search never see them. The version
that the run ends with is scored on them; a run that ends with none scores nothing.

The other rule files (titles, units, periods, label noise) and the engine stay as shipped. They were written
with all of these filings in view, so this measures the learning of items and labels, not new layouts.
"""

import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.filings import FILINGS, cases_in, new_project, outcomes, shares, total
from skillgrow import Case, evolve
from skillgrow.scenarios.financial_pdf.report import read_report
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.terminal import print_table, say

FOLDS, SEEDS = 3, 3


def folds(cases: Sequence[Case], seed: int) -> Iterator[list[Case]]:
    """The cases, once for each fold, with that fold's issuers held out."""
    issuers = sorted({case.group or case.id for case in cases})
    random.Random(seed).shuffle(issuers)
    for fold in range(FOLDS):
        held = issuers[fold::FOLDS]
        yield [
            case.model_copy(update={"split": "holdout" if (case.group or case.id) in held else "train"})
            for case in cases
        ]


def run_fold(cases: Sequence[Case], seed: int, cache: Path) -> tuple[str, dict[str, Counter[str]]]:
    """The run's verdict, and the outcomes of each case that it held out."""
    with tempfile.TemporaryDirectory() as root:
        skill = new_project(Path(root), labels=False)
        result = evolve(skill, cases, seed=seed, root=root, workers=1)
        rules = load_rules(result.skill_dir or skill)
    held = [case for case in cases if case.split == "holdout"]
    return result.verdict, {
        case.id: outcomes(case, read_report(case.files[0], rules, cache)[1]) for case in held
    }


def main() -> None:
    cases = cases_in(FILINGS)
    with tempfile.TemporaryDirectory() as cache:
        runs = [
            (seed, *run_fold(fold, seed, Path(cache))) for seed in range(SEEDS) for fold in folds(cases, seed)
        ]
    scored = [(seed, case, tally) for seed, _, tallies in runs for case, tally in tallies.items()]
    groups = {
        **{f"Seed {n}": [tally for seed, _, tally in scored if seed == n] for n in range(SEEDS)},
        "English": [tally for _, case, tally in scored if case.startswith("en-")],
        "Chinese": [tally for _, case, tally in scored if case.startswith("zh-")],
        "All": [tally for _, _, tally in scored],
    }
    print_table(
        ("Unseen issuers", "Values", "Right", "Wrong"),
        [(name, *shares(total(tallies))) for name, tallies in groups.items()],
    )
    say("Targets: at least 92% right and at most 1% wrong.")
    verdicts = Counter(verdict for _, verdict, _ in runs)
    say("Verdicts: " + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))


if __name__ == "__main__":
    main()
