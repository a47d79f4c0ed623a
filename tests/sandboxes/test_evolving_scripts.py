"""A patch to a script, from skillgrow.toml to the verdict."""

import json
import shutil

import pytest

PROPOSER = """
def propose(skill, diagnoses):
    def patch(reason, code):
        edit = {"op": "replace", "path": "scripts/main.py", "old": "print(text)", "new": code}
        return {"reason": reason, "edits": [edit]}

    look_up = f"print({{c['input']: c['expected'] for c in json.load(open({TRUTH!r}))}}[text])"
    return [patch("Read the truth.", look_up), *([patch("Shout.", "print(text.upper())")] * HONEST)]
"""
SETTINGS = """
[skills.shout]
proposer = { function = "proposer.py:propose" }
runner = { command = ["{python}", "{skill}/scripts/main.py"], deterministic = true }
patch = { allow = ["scripts/**"] }
"""
REAL = [
    pytest.mark.integration,
    pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed"),
]


@pytest.mark.parametrize(
    ("sandbox", "honest", "verdict"),
    [
        ("{}", True, "no_change"),
        ('{ allow_unsandboxed = ["scripts"] }', False, "accepted"),
        pytest.param('{ type = "bubblewrap" }', False, "rejected", marks=REAL),
        pytest.param('{ type = "bubblewrap" }', True, "accepted", marks=REAL),
    ],
    ids=["refused", "opted out, so it can cheat", "cannot cheat", "can learn"],
)
def test_a_changed_script_runs_only_where_it_cannot_read_the_truth(cli, tmp_path, sandbox, honest, verdict):
    truth = "replay_cases/shout/cases.json"
    files = {
        "skillgrow.toml": f"{SETTINGS}sandbox = {sandbox}\n",
        "proposer.py": f"TRUTH, HONEST = {str(tmp_path / truth)!r}, {honest}\n{PROPOSER}",
        "skills/shout/SKILL.md": "---\nname: shout\ndescription: Shouts.\n---\nRun scripts/main.py.\n",
        "skills/shout/scripts/main.py": "import json\ntext = input()\nprint(text)\n",
        truth: json.dumps([{"id": c, "input": f"{c}a", "expected": f"{c}a".upper()} for c in "bcdfgh"]),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    done = cli("evolve", "shout", "--json")
    assert (done.code, done.json["verdict"]) == (0, verdict), done.err
