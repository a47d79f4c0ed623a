"""A small project with something on every page: a candidate with a cost, traces and a draft."""

import json

from skillgrow import Case, evolve
from skillgrow.cases.drafts import write_draft
from skillgrow.project.project import Project
from skillgrow.records import Output, Usage
from tests.core.kit import HEADER, append, make_skill
from tests.traces.transcripts import bash, said, trace

HOSTILE = '<img src="/leak.png"> ![x](/leak.png) <script>document.title="leak"</script> :red[**loud**]'
"""Markup of each kind. Its images are on the dashboard's own server, where no content policy stops them."""


def failing_trace(name, text=""):
    return trace(
        name,
        said("user", f"Make the sales report. {text}", "words"),
        *(bash(f"ls data/{month}", "sales.csv", skill="words") for month in range(9)),
        bash(
            "python scripts/convert.py --fmt csv",
            f"error: unrecognized arguments: --fmt {text}",
            True,
            "words",
        ),
        bash("python scripts/convert.py --format csv", "ok", skill="words"),
        said("assistant", f"Done. {text}", "words"),
        task=f"Make the sales report. {text}",
        outcome="failed",
    )


def build(root, text=""):
    """v2 waits: it learns two words and forgets one held-out case. `text` is put wherever a user's can go."""

    def runner(skill, task):
        known = (skill / "SKILL.md").read_text()
        right = "alpha" not in known if task.input == "fragile" else task.input.split()[0] in known
        return Output(
            value=f"{'yes' if right else 'no'} {text}".strip(),
            trajectory=failing_trace(task.id, text),
            usage=Usage(input_tokens=900, output_tokens=100, cost=0.002),
        )

    folder = make_skill(root, HEADER.replace("Knows some words.", json.dumps(f"Knows some words. {text}")))
    (root / "skillgrow.toml").write_text("")
    yes = f"yes {text}".strip()
    cases = [
        Case(
            id=f"c{n}{text if n == 0 else ''}",
            input=f"{('alpha', 'beta')[n % 2]} #{n} {text}",
            expected=yes,
            tags=(("even", "odd")[n % 2], text)[: 1 + bool(text)],
            split="train" if n < 6 else "holdout",
        )
        for n in range(10)
    ]
    cases.append(Case(id="fragile", input="fragile", expected=yes, split="holdout"))
    patches = [append(f"alpha {text}"[:40]), append("beta"), append("useless"), append("x", "../outside.md")]
    patches[0]["reason"] += text
    result = evolve(folder, cases, runner=runner, proposer=lambda *_: patches, deterministic=True, root=root)
    assert result.verdict == "needs_review", result.report.reason
    with Project(root) as project:
        project.store.traces.add("words", failing_trace("t1", text))
        project.store.traces.add("words", failing_trace(f"t2{text}", f"For May. {text}"))
        write_draft(failing_trace("t1", text), project.cases_path("words"))
    return result
