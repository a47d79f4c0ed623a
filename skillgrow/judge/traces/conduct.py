"""Signs of failure that need no error: an agent that goes round in circles, and a user who objects."""

import re
from collections.abc import Iterator
from itertools import groupby

from skillgrow.judge.traces.calls import describe, program_of, shorten
from skillgrow.judge.traces.findings import Finding, Run

REFUSED = re.compile(
    r"The user doesn't want to (?:proceed|take)|rejected by (?:the )?user|user (?:denied|rejected)"
)

_REPEATS = 3
_LONGEST_CYCLE = 3
_WAITS = re.compile(r"wait|poll|sleep|stdin|taskoutput|bashoutput|^process$", re.I)
_OBJECTION = re.compile(
    r"""^\W*(?:no|nope)[,.!—-]+\ *
            (?:use|do|don'?t|not|you|it\ should|the|i\ (?:said|meant|want|asked)|that(?:'s|\ is)\ not)\b
      | ^\W*(?:wrong\b|incorrect\b|stop[,.!\ ]|don'?t\ (?!worry|need|have|know)|do\ not\ |undo\b|revert\b)
      | \bwhy\ did(?:n'?t)?\ you
      | (?:that|this|it)(?:'s|\ is|\ was|\ looks|\ seems)\ (?:still\ |all\ )?not\ (?:right|correct|what)
      | (?:'s|\b(?:is|are|looks|seems))\ (?:still\ |all\ )?(?:wrong|incorrect)\b
      | \bnot\ what\ i\ (?:asked|wanted|meant|said) | \bi\ (?:already\ )?told\ you | \bi\ asked\ (?:you|for)
      | \byou\ (?:forgot|missed|broke|ignored|did\ ?n[o']t|should(?:n'?t|\ not)?\ have|were\ supposed)
      | \byou\ (?:used\ the\ wrong|made\ a\ mistake)
      | \bstill\ (?:fails|failing|broken) | \b(?:did|does)n'?t\ work
      | ^\W*(?:不是|不要|别) | 不对(?![外称齐]) | 错了 | 不正确 | 搞错 | 算错
      | 你漏 | 漏了 | 漏掉 | 你没有 | 你忘 | 我说的是 | 我要的是""",
    re.I | re.X,
)
_INTERRUPTED = "[Request interrupted by user"


def loops(run: Run) -> Iterator[Finding]:
    """A call, or a short cycle of calls, that comes round again and again with the same results."""
    steps = run.trace.steps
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
            yield Finding(
                "loop",
                "repeated_call",
                f"The agent repeated itself {len(cycle) // period} times with the same result: "
                + describe(steps[cycle[0]]),
                "Say in SKILL.md what to do when this gets nowhere, and when to stop.",
                tuple(cycle[::period]),
                run.fault_at(cycle[0]),
                key=program,
                terms=(program,),
            )


def corrections(run: Run) -> Iterator[Finding]:
    """The readers have already set injected skill bodies apart, so a user step is a person's."""
    acted, interrupted = None, False
    for index, step in enumerate(run.trace.steps):
        said = step.text[:600].replace("’", "'")
        if step.kind in ("assistant", "tool"):
            acted = index
            if step.failed and REFUSED.search(said):
                yield _correction(
                    run, (index,), f"The user refused a call: {describe(step)}", program_of(step)
                )
        elif step.kind == "user" and acted is not None:
            if said.startswith(_INTERRUPTED):
                interrupted = True
                continue
            if interrupted or _OBJECTION.search(said):
                yield _correction(run, (acted, index), f'The user objected: "{shorten(said, 200)}"', said)
            interrupted = False


def _correction(run: Run, steps: tuple[int, ...], summary: str, about: str) -> Finding:
    fault = run.fault_at(steps[0])
    advice = "If the user's point holds for other tasks too, say it in SKILL.md."
    return Finding(
        "user_correction",
        "user_correction",
        summary,
        advice if fault == "skill" else f"{run.skill.name} was not active at that point.",
        steps,
        fault,
        about=about,
    )
