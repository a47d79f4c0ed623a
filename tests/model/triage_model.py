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


def _judge(_):
    return {"diagnoses": []}


def _propose(request):
    queue = re.search(r'the answer is "(\w+)"', request.user)
    if not queue or queue[1] not in LESSONS:
        return {"rule": ""}
    return {"rule": f"Tickets that mention {LESSONS[queue[1]]} go to `{queue[1]}`."}


def _locate(_):
    return {"reason": "Nothing stands out.", "step": None}
