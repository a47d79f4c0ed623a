"""A noisy skill that answers customers, graded by rubrics, and the scripted model that does all the work."""

import json
import re
import threading
from collections import Counter

MANNERS = {
    "refund": ("Apologises for the trouble", "We are sorry.", "When money is owed, begin with an apology."),
    "outage": ("Points to the status page", "See our status page.", "For downtime, link the status page."),
}
"""By topic: the rubric, the sentence that meets it, and the rule that brings that sentence about."""
_SKILL = "---\nname: replies\ndescription: Answers customers.\n---\nAnswer the customer briefly.\n"
_PEOPLE = "Ada Bo Cy Di Ed Flo Gus Hal Ida Jo Kit Lu".split()  # noqa: SIM905


def make_project(root, url, people=6):
    (root / "skills" / "replies").mkdir(parents=True)
    (root / "skills" / "replies" / "SKILL.md").write_text(_SKILL)
    (root / "skillgrow.toml").write_text(
        f'[models.default]\nname = "scripted"\nbase_url = "{url}"\ninput_price = 3\noutput_price = 15\n'
    )
    cases = [
        {
            "id": f"{topic}-{name.lower()}",
            "input": f"{name} asks about the {topic}.",
            "checks": [rubric],
            "split": "train" if number < 2 else "holdout",
        }
        for topic, (rubric, _, _) in MANNERS.items()
        for number, name in enumerate(_PEOPLE[:people])
    ]
    (root / "replay_cases" / "replies").mkdir(parents=True)
    (root / "replay_cases" / "replies" / "cases.json").write_text(json.dumps(cases))


class Model:
    """It follows a rule of the skill, but forgets it in every second answer to Cy."""

    def __init__(self):
        self.may_answer = threading.Event()
        self.may_answer.set()
        self._asked = Counter()

    def __call__(self, request):
        self.may_answer.wait(120)
        roles = {"You decide": _grade, "You diagnose": _diagnose, "You improve": _propose}
        role = next((role for start, role in roles.items() if request.system.startswith(start)), self._answer)
        return role(request)

    def _answer(self, request):
        name, topic = re.search(r"(\w+) asks about the (\w+)", request.user).groups()
        _, sentence, rule = MANNERS[topic]
        knows = rule.split()[-1].rstrip(".") in request.text
        self._asked[name, topic, knows] += 1
        forgets = name == "Cy" and self._asked[name, topic, knows] % 2 == 0
        return f"Dear {name}. {sentence if knows and not forgets else 'We will look into it.'}"


def _grade(request):
    sentence = next(sentence for rubric, sentence, _ in MANNERS.values() if rubric in request.user)
    if sentence in request.user:
        return {"quote": sentence, "absent": False, "reason": "It says so outright.", "met": True}
    return {"quote": "", "absent": True, "reason": "The reply only promises to look.", "met": False}


def _diagnose(request):
    failed = re.findall(r"\[(F\d+\.check\d+)\].*\n`+\n(.*)", request.user)
    found = {
        topic: [label for label, facts in failed if rubric in facts]
        for topic, (rubric, _, _) in MANNERS.items()
    }
    causes = [
        {
            "evidence": labels,
            "summary": f"Nothing says how to treat the {topic}.",
            "cause": f"no_{topic}_rule",
        }
        for topic, labels in found.items()
        if labels
    ]
    return {"diagnoses": causes}


def _propose(request):
    topic = re.search(r"how to treat the (\w+)", request.user)
    return {"rule": MANNERS[topic[1]][2] if topic else ""}
