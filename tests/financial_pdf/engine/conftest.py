import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.financial_pdf.engine.pages import SKILL, draw


@dataclass
class Desk:
    """A project with the bundled skill, and reports that a test writes."""

    root: Path
    cli: object

    @property
    def skill(self):
        return self.root / "skills" / "financial-pdf"

    @property
    def cases(self):
        return self.root / "replay_cases" / "financial-pdf"

    def add(self, name, pages, truth, split="train", **hints):
        """`truth` gives each item's value for 2024, or its values for 2024 and 2023."""
        draw(*pages).save(self.cases / f"{name}.pdf")
        metrics = [
            {"item": item, "period": year, "expected": str(value), **hints}
            for item, values in truth.items()
            for year, value in zip(
                (2024, 2023), values if isinstance(values, tuple) else [values], strict=False
            )
        ]
        (self.cases / f"{name}.json").write_text(json.dumps({"metrics": metrics, "split": split}))

    def run(self, verb, *options):
        return self.cli(verb, "financial-pdf", "--workers", 1, "--json", *options, cwd=self.root)

    def evolve(self):
        """With no holdout a version needs review, so it is applied as a person would."""
        report = self.run("evolve").json
        if report["version"]:
            self.cli("apply", "financial-pdf", cwd=self.root)
        return report

    def text(self, path):
        return (self.skill / path).read_text(encoding="utf-8")


@pytest.fixture
def desk(tmp_path, cli):
    desk = Desk(tmp_path, cli)
    shutil.copytree(SKILL, desk.skill)
    desk.cases.mkdir(parents=True)
    (tmp_path / "skillgrow.toml").touch()
    return desk
