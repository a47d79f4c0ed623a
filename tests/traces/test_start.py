"""The four commands of docs/start.md, as written there, against a scripted model."""

import re
import shlex

from tests.model_server import ModelServer, call
from tests.release.pages import ROOT, blocks

SKILL = "---\nname: report\ndescription: Sums up sales.\n---\nAdd up the sales, and give the total.\n"
RULE = "Name the currency beside every amount."
TOPICS = "tea|bicycles|lamps|maps|violins|tents|clocks|honey|boots|kites|paint|rugs"


def model():
    """Plays every role. As the agent, it names a currency only once the skill says so."""
    topics = iter(TOPICS.split("|"))

    def case(kind):
        verb = "Write a poem on" if kind == "should_not_trigger" else "Total the sales of"
        topic = next(topics)
        return {
            "name": topic,
            "kind": kind,
            "prompt": f"{verb} {topic}.",
            "checks": ["It names the money used."],
        }

    def answer(request):
        if request.system.startswith("You write test cases"):
            order = re.findall(r"(\d+) of kind (\w+)", request.user)
            return {"cases": [case(kind) for number, kind in order for _ in range(int(number))]}
        if request.system.startswith("You decide whether"):
            met = "7 EUR" in request.user
            return {"quote": "Total: 7", "absent": False, "reason": "Seen.", "met": met}
        if request.system.startswith("You diagnose"):
            found = {
                "summary": "No currency is named.",
                "fault": "skill",
                "category": "format",
                "cause": "unit",
            }
            return {"diagnoses": [found | {"evidence": re.findall(r"\[(F\d+\.check\d+)\]", request.user)}]}
        if request.system.startswith("You improve"):
            edit = {"op": "append", "path": "SKILL.md", "text": RULE}
            return {
                "patches": [{"reason": "Amounts lacked a currency.", "diagnoses": ["D1"], "edits": [edit]}]
            }
        if "sales of" in request.user and "Add up the sales" not in request.text:
            return call("load_skill", name="report")
        return "Total: 7 EUR" if RULE in request.text else "Total: 7"

    return ModelServer(answer)


def test_four_commands_lead_from_a_skill_file_to_a_measured_patch(cli, tmp_path):
    (tmp_path / "report").mkdir()
    (tmp_path / "report" / "SKILL.md").write_text(SKILL)
    commands = blocks(ROOT / "docs" / "start.md", "console")[0][1].splitlines()
    assert len(commands) <= 4
    with model() as server:
        for command in commands:
            ran = cli(*shlex.split(command.replace("URL", server.config().base_url))[1:], "--json")
            assert ran.code == 0, ran.err
    report = ran.json
    assert (report["verdict"], report["version"]) == ("accepted", "v2")
    assert report["holdout"]["gain"] > 0 and report["executions"] <= 80
    assert "A model drafted 12" in cli("show", report["run"]).out
    assert RULE in cli("diff", "report", "v1", "v2").out
    assert (tmp_path / "report" / "SKILL.md").read_text() == SKILL
