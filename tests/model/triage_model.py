"""A scripted model for the ticket-triage example. How it routes depends on the skill text that it is sent."""

import re

from tests import model_server as ms

LESSONS = {
    "success": "cancel, competitor, renew, switch",
    "security": "password, two-factor, sign-on, locked, login, log in, passkey",
    "sales": "seats, upgrade, add-on, bigger plan",
}
_INSTINCT = {
    "security": "another workspace",
    "sales": "do not use",
    "success": "training",
    "billing": "charge, invoice, subscription, refund, card, bill, account",
}
_ROLES = {"You diagnose": "judge", "You improve": "propose", "You are given the task": "locate"}


def role(request):
    return next((name for start, name in _ROLES.items() if request.system.startswith(start)), "run")


def reply(request):
    return {"run": _run, "judge": _judge, "propose": _propose, "locate": _locate}[role(request)](request)


def _run(request):
    if "load_skill" in request.tools and not request.results:
        return (
            ms.call("load_skill", name="ticket-triage") if "Which team" in request.user else "Here you are."
        )
    taught = re.findall(r"Tickets that mention (.+) go to `(\w+)`", request.text)
    rules = [*taught, *((words, queue) for queue, words in _INSTINCT.items())]
    matching = (queue for words, queue in rules if any(word in request.user for word in words.split(", ")))
    return next(matching, "technical")


def _judge(request):
    failed = re.findall(r'\[(F\d+\.check\d+)\].*\n`+\n.*"expected": "(\w+)"', request.user)
    return {
        "diagnoses": [
            {
                "evidence": [name for name, expected in failed if expected == queue],
                "summary": f"No rule sends these to {queue}.",
                "fault": "skill",
                "category": "missing_knowledge",
                "cause": f"route_{queue}",
            }
            for queue in dict.fromkeys(expected for _, expected in failed)
        ]
    }


def _propose(request):
    return {
        "patches": [
            {"reason": f"Route to {queue}.", "diagnoses": [label], "edits": [_lesson(queue)]}
            for label, queue in re.findall(r"Diagnosis (D\d+):\n`+\n\w+ / route_(\w+)", request.user)
            if queue in LESSONS
        ]
    }


def _lesson(queue):
    text = f"- Tickets that mention {LESSONS[queue]} go to `{queue}`."
    return {"op": "append", "path": "SKILL.md", "text": text}


def _locate(_):
    return {"reason": "Nothing stands out.", "step": None}
