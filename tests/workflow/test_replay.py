"""A staged skill, diagnosed from its gates alone. A small program stands for its agent."""

import json
import sys

WORKFLOW = """
stages:
  - {id: count, facts: count.json}
  - {id: conclude, needs: [count], judgement: conclusion.yaml}
"""
AGENT = """
import pathlib, sys
pathlib.Path("count.json").write_text('{"errors": 4200}')
pathlib.Path("conclusion.yaml").write_text(f"verdict: There were {sys.stdin.read()} [count.errors].")
"""


def test_a_command_runner_is_scored_by_the_gates(tmp_path, cli):
    runner = {"type": "command", "command": [sys.executable, "{skill}/agent.py"], "deterministic": True}
    cases = [
        {"id": name, "input": text, "split": "train"}
        for name, text in (("true", "4,200"), ("loose", "5,000"))
    ]
    files = {
        "skillgrow.toml": "[skills.tally.runner]\n"
        + "".join(f"{k} = {json.dumps(v)}\n" for k, v in runner.items()),
        "skills/tally/SKILL.md": "---\nname: tally\ndescription: Counts.\n---\nCount, conclude.\n",
        "skills/tally/gates/workflow.yaml": WORKFLOW,
        "skills/tally/agent.py": AGENT,
        "replay_cases/tally/cases.json": json.dumps(cases),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (diagnosis,) = cli("diagnose", "tally", "--json", cwd=tmp_path).json["diagnoses"]
    assert (diagnosis["category"], diagnosis["cause"]) == ("evidence_gap", "invented_figure")
    assert diagnosis["cases"] == ["loose"]
    assert diagnosis["summary"].startswith("Stage conclude")
