"""Run by the release's own Python: fills the current folder as a user of the release would have."""

import json
import os
import shutil
from pathlib import Path

from skillgrow.evolution.project import Project
from skillgrow.evolution.suite import correct_case

from skillgrow.cases.corrections import Correction
from skillgrow.cli import main

SETTINGS = """
[skills.words]
path = "我的 skills/words"
runner = { function = "parts.py:run", deterministic = true }
proposer = { function = "parts.py:propose" }
budget = { executions = 400 }
holdout = 0.4
wrong_cap = 0.05
decimal = "."
workers = 1
patch = { allow = ["templates/**"], max_growth = 5000 }

[skills.noisy]
runner = { function = "parts.py:run" }
proposer = { function = "parts.py:propose" }
budget = 300

[skills.report]
path = "report"

[skills.chat]
cases = "replay_cases/chat"
sandbox = { type = "process" }
"""

PARTS = """
import os

from skillgrow import Output
from skillgrow.records import Step, Trajectory, Usage


def run(skill, task):
    known = task.input.split()[0] in (skill / "SKILL.md").read_text(encoding="utf-8")
    steps = (Step(kind="user", text=task.input), Step(kind="tool", tool="Read"))
    return Output(
        value="yes" if known else "no",
        trajectory=Trajectory(id=task.id, format="skillgrow", steps=steps),
        usage=Usage(input_tokens=90, output_tokens=10),
    )


def propose(skill, diagnoses):
    texts = [*os.environ.get("WORDS", "alpha beta 伽马 delta").split(), "nothing"]
    return [dict(reason=f"Learn {t}.", edits=[dict(op="append", path="SKILL.md", text=t)]) for t in texts]
"""

WORKFLOW = """
parameters: {error_budget: 1}
stages:
  - id: impact
    evidence: ["*.log"]
    facts: impact.json
    gates: [{name: users noticed, cause: no_incident, value: facts.error_percent, above: error_budget}]
  - id: cause
    needs: [impact]
    judgement: cause.yaml
    gates: [{name: it rests on a figure, value: judgement.verdict, cites: [impact]}]
"""


def skillgrow(*arguments, words=None):
    if words:
        os.environ["WORDS"] = words
    try:
        main(arguments)
    except SystemExit as ended:
        assert not ended.code, arguments


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def write_skill(folder, body):
    name = Path(folder).name
    write(f"{folder}/SKILL.md", f"---\nname: {name}\ndescription: Use it for {name}.\n---\n{body}\n")


def transcript(region):
    def command(number, text):
        function = {"name": "bash", "arguments": {"command": text}}
        return {"role": "assistant", "tool_calls": [{"id": number, "function": function}]}

    messages = [
        {"role": "user", "content": f"Report the sales of the {region}."},
        command("1", f"convert --fmt csv {region}"),
        {"role": "tool", "tool_call_id": "1", "content": "Error: unknown option --fmt"},
        command("2", f"convert --format csv {region}"),
        {"role": "tool", "tool_call_id": "2", "content": "ok"},
    ]
    return "".join(json.dumps(message) + "\n" for message in messages)


def write_files():
    words = ("alpha", "beta", "伽马", "delta")
    rows = "".join(f"c{n},{words[n % 4]} {n},yes\n" for n in range(32))
    for folder in ("我的 skills/words", "skills/noisy"):
        write_skill(folder, "Known words:")
        write(f"replay_cases/{Path(folder).name}/cases.csv", f"id,input,expected\n{rows}typo,omega,yes\n")
    write("parts.py", PARTS)
    write_skill("skills/chat", "Answer in a word.")
    write("replay_cases/chat/cases.yaml", "- {id: greet, input: Hello, expected: hello}\n")
    write_skill("report", "Convert the data with `convert --fmt csv FILE`, then total it by region.")
    for region in ("north", "south", "east"):
        write(f"runs/{region}.jsonl", transcript(region))
    write("later/west.jsonl", transcript("west"))
    write_skill("skills/incident", "Find the cause.")
    write("skills/incident/gates/workflow.yaml", WORKFLOW)
    write("incident/api.log", "pool exhausted at 64 connections\n")
    write("incident/impact.json", '{"error_percent": 12.34}')
    write("incident/cause.yaml", "verdict: 12.3% [impact.error_percent] failed.\n")
    write("tiled.json", '{"name": "tiled", "baseline": [280, 275], "candidate": [259, 258], "correct": true}')
    write("wrong.json", '{"name": "bad", "baseline": [280, 275], "candidate": [259, 258], "correct": false}')
    write("kernel/time", "large: 100 us\n")
    write("kernel-tiled/time", "large: 80 us\n")
    shutil.copytree("replay_cases/perf-deepdive/runs/complete", "dive")
    with Path("skillgrow.toml").open("a", encoding="utf-8") as settings:
        settings.write(SETTINGS)


def correct_the_typo():
    """The release corrects a case only from its dashboard, which calls this."""
    with Project(Path.cwd()) as project:
        evaluations = project.store.evaluations
        result = evaluations.result(evaluations.all("words")[0].id, "typo")
        correction = Correction(case="typo", place=("expected",), was="yes", now="no", note="Not a word.")
        correct_case(project.skill("words"), result, correction)


def fill():
    for example in ("ascend-profile", "financial-pdf", "operator-tuning", "perf-deepdive"):
        skillgrow("init", ".", "--example", example)
    write_files()
    skillgrow("evolve", "words", words="alpha")
    skillgrow("apply", "words", "--note", "Looks right.")
    correct_the_typo()
    write("我的 skills/words/references/notes.md", "Edited by hand.\n")
    skillgrow("evolve", "words", words="beta")
    skillgrow("reject", "words", "v4", "--note", "Prefer Chinese words.")
    skillgrow("rollback", "words", "v2")
    skillgrow("evolve", "noisy", words="alpha beta")
    skillgrow("traces", "import", "report", "runs", "--outcome", "failed")
    skillgrow("evolve", "report")
    skillgrow("traces", "draft", "report")
    skillgrow("evolve", "ascend-profile")
    skillgrow("evolve", "words", words="伽马")


if __name__ == "__main__":
    fill()
