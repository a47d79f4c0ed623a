"""Why a search ended. Each completes the sentence "The search stopped because ..."."""

from skillgrow.measure.session import Session
from skillgrow.wording import phrase

NOTHING_NEW = phrase("the proposer had nothing new")
NOTHING_FAILS = phrase("every train case that it ran passes")

_LIMITS = {
    "executions": phrase("executions"),
    "tokens": phrase("tokens"),
    "money": phrase("money"),
    "time": phrase("time"),
}


def out_of_budget(session: Session) -> str:
    return phrase("its share of the budget ran out ({limit})", limit=_LIMITS[session.tightest_limit()])


def idle_rounds(rounds: int) -> str:
    return phrase("{n:round} in a row brought no gain", n=rounds)


def idle_executions(executions: int) -> str:
    return phrase("its last {n:execution} found nothing more", n=executions)
