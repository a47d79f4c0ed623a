"""A deep dive on two real CinderX configurations. It asserts nothing that depends on how long things took."""

import json
import os
import re

import pytest

from skillgrow.files.bundled import BUNDLED
from skillgrow.scenarios.perf_deepdive.dive import dive_folder

SKILL = BUNDLED / "skills" / "perf-deepdive"
PYTHON = os.environ.get("SKILLGROW_TEST_CINDERX")

pytestmark = [
    pytest.mark.integration,
    pytest.mark.skipif(not PYTHON, reason="SKILLGROW_TEST_CINDERX does not name a Python with cinderx"),
]


def test_it_gets_as_far_as_the_machine_allows_and_reuses_what_matches(tmp_path):
    manual = (SKILL / "references" / "collecting.md").read_text()
    (tmp_path / "dot.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    head = {"python": PYTHON, "options": ["cinderx-jit-specialized-opcodes=0"]}
    plan = {"workload": "dot.py", "function": "dot", "base": {"python": PYTHON}, "head": head}
    (tmp_path / "deepdive.yaml").write_text(json.dumps(plan | {"processes": 3, "profile_seconds": 1}))

    def collect():
        report = dive_folder(SKILL, tmp_path, benchmark=None, noise_band=None, collect=True)
        return report.facts, {row.stage: row for row in report.table.rows}

    facts, rows = collect()
    assert [rows[stage].status for stage in ("S0", "S1", "E3", "E5")] == ["passed"] * 4
    assert "python_options" in facts["S1"]["differences"]
    assert facts["E1"]["processes"] == {"base": 3, "head": 3}
    assert facts["E3"]["nodes"]["BinaryOp"] == {"base": 0, "head": 3, "difference": 3}
    assert facts["E5"]["differences"]["DoubleBinaryOp"]["changes"][0]["head"] == ""
    if (tmp_path / "base" / "samples.txt").exists():
        assert rows["E2"].status == "passed" or rows["E2"].gaps[0].missing
    else:
        assert "perf script" in rows["E2"].gaps[0].message
    if "cycles" in facts["E6"].get("unavailable", ()):
        assert "unavailable_counter" in {gap.cause for gap in rows["E6"].gaps}
    assert rows["E9"].status == "blocked"

    timings = rows["E1"].evidence
    assert collect()[1]["E1"].evidence == timings
    (tmp_path / "judgements").mkdir()
    (tmp_path / "judgements" / "E6.yaml").write_text(
        "sends_back: [{stage: E1, reason: The machine was busy.}]"
    )
    again = collect()[1]["E1"]
    assert again.evidence != timings and again.status != "sent_back"
