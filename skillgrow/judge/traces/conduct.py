"""Signs of failure that need no error: an agent that goes round in circles, and a user who objects."""

import re
from collections.abc import Iterator
from itertools import groupby

from skillgrow.judge.traces.calls import describe, program_of, shorten
from skillgrow.judge.traces.lines import naming, nearest
from skillgrow.judge.traces.sightings import Sighting, TracedRun
from skillgrow.wording import phrase

REFUSED = re.compile(
    r"The user doesn't want to (?:proceed|take)|rejected by (?:the )?user|user (?:denied|rejected)"
)

_REPEATS = 3
_LONGEST_CYCLE = 3
_WAITS = re.compile(r"wait|poll|sleep|stdin|taskoutput|bashoutput|^process$", re.I)
_OBJECTIONS = {
    "a no, then an order or a correction": r"^\W*(?:no|nope)[,.!—-]+ *"
    r"(?:use|do|don'?t|not|you|it should|the|i (?:said|meant|want|asked)|that(?:'s| is) not)\b",
    "an order to stop": r"^\W*(?:stop[,.! ]|don'?t (?!worry|need|have|know)|do not |undo\b|revert\b)",
    "it is wrong": r"^\W*(?:wrong|incorrect)\b"
    r"|(?:'s|\b(?:is|are|looks|seems)) (?:still |all )?(?:wrong|incorrect)\b",
    "it is not right": r"(?:that|this|it)(?:'s| is| was| looks| seems) (?:still |all )?"
    r"not (?:right|correct|what)",
    "I asked otherwise": r"\bnot what i (?:asked|wanted|meant|said)"
    r"|\bi (?:already )?told you|\bi asked (?:you|for)",
    "you left it out": r"\byou (?:forgot|missed|ignored|did ?n[o']t|should(?:n'?t| not)? have|were supposed)",
    "you did it badly": r"\byou (?:broke|used the wrong|made a mistake)|\bwhy did(?:n'?t)? you",
    "it still fails": r"\bstill (?:fails|failing|broken)|\b(?:did|does)n'?t work",
    "wrong, in Chinese": r"^\W*(?:不是|不要|别)|不对(?![外称齐])|错了|不正确|搞错|算错",
    "left out, in Chinese": r"你漏|漏了|漏掉|你没有|你忘|我说的是|我要的是",
}
_OBJECTION = re.compile("|".join(_OBJECTIONS.values()), re.I)
_INTERRUPTED = "[Request interrupted by user"


def loops(run: TracedRun) -> Iterator[Sighting]:
    """A call, or a short cycle of calls, that comes round again and again with the same results."""
    steps = run.steps
    calls = [index for index in run.calls if not _WAITS.search(program_of(steps[index]))]
    keys = [(steps[i].tool, steps[i].arguments, steps[i].text) for i in calls]
    reported: set[int] = set()
    for period in range(1, _LONGEST_CYCLE + 1):
        echoes = {n: keys[n] == keys[n - period] for n in range(period, len(calls))}
        for places in [list(group) for is_echo, group in groupby(echoes, echoes.get) if is_echo]:
            cycle = calls[places[0] - period : places[-1] + 1]
            if len(cycle) < _REPEATS * period or reported.intersection(cycle):
                continue
            reported.update(cycle)
            program = program_of(steps[cycle[0]])
            yield Sighting(
                "loop",
                "repeated_call",
                phrase(
                    "The agent repeated itself {n:time} with the same result: {call}",
                    n=len(cycle) // period,
                    call=describe(steps[cycle[0]]),
                ),
                phrase("Say in SKILL.md what to do when this gets nowhere, and when to stop."),
                tuple(cycle[::period]),
                run.fault_at(cycle[0]),
                key=program,
                lines=naming(run.skill, program),
            )


def corrections(run: TracedRun) -> Iterator[Sighting]:
    """The readers have already set injected skill bodies apart, so a user step is a person's."""
    acted, interrupted = None, False
    for index, step in enumerate(run.steps):
        said = step.text[:600].replace("’", "'")
        if step.kind in ("assistant", "tool"):
            acted = index
            if step.failed and REFUSED.search(said):
                yield _correction(
                    run,
                    (index,),
                    phrase("The user refused a call: {call}", call=describe(step)),
                    program_of(step),
                )
        elif step.kind == "user" and acted is not None:
            if said.startswith(_INTERRUPTED):
                interrupted = True
                continue
            if interrupted or _OBJECTION.search(said):
                yield _correction(
                    run, (acted, index), phrase('The user objected: "{said}"', said=shorten(said, 200)), said
                )
            interrupted = False


def _correction(run: TracedRun, steps: tuple[int, ...], summary: str, about: str) -> Sighting:
    if lines := nearest(run.skill, about):
        advice = phrase(
            "Line {line} speaks of this. If the user's point holds for other tasks too, change it.",
            line=lines[0],
        )
    else:
        advice = phrase("If this holds for other tasks too, add it to SKILL.md as a plain rule.")
    return Sighting(
        "user_correction", "user_correction", summary, advice, steps, run.fault_at(steps[0]), about, lines
    )
