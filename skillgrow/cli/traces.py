"""`skillgrow traces`: look at transcripts, import them, and turn the failed ones into cases."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skillgrow.cli import drafts, trace_import
from skillgrow.errors import InputError
from skillgrow.terminal import JsonFlag, print_json, print_table, say, warn
from skillgrow.wording import count

if TYPE_CHECKING:
    from skillgrow.records import Step, Trajectory

app = typer.Typer(help="Read agents' transcripts, and turn failed ones into cases.", no_args_is_help=True)

_Skill = Annotated[str, typer.Argument(metavar="SKILL", help="The skill's name or folder.")]
_COUNTS = ("tool_calls", "failed_calls", "unparseable_lines", "foreign_lines")
_STEP_CHARS = 150


@app.command()
def show(
    file: Annotated[Path, typer.Argument(help="A transcript, a folder of them, or an imported trace's id.")],
    step: Annotated[int | None, typer.Option(min=0, help="Print this step in full.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a transcript as SkillGrow reads it, redacted."""
    totals: Counter[str] = Counter(dict.fromkeys(_COUNTS, 0))
    formats: Counter[str] = Counter()
    runs: list[dict[str, Any]] = []
    for trace in _load(file):
        counts = {name: getattr(trace, name) for name in _COUNTS}
        totals.update(counts)
        formats[trace.format] += 1
        runs.append({"id": trace.id, "format": trace.format, "outcome": trace.outcome} | counts)
    if step is not None and (len(runs) > 1 or step >= len(trace.steps)):
        raise InputError(
            "--step needs a single trace." if len(runs) > 1 else f"there is no step {step}.",
            file=file,
            hint="Show it without --step first.",
        )
    if step is not None:
        _print_step(trace.steps[step], as_json)
    elif as_json:
        alone = trace.model_dump() if len(runs) == 1 else {"format": formats.most_common(1)[0][0]}
        print_json(alone | dict(totals) | {"runs": runs})
    elif len(runs) == 1:
        _print_timeline(trace)
    else:
        columns = ("id", "format", "outcome", "tool_calls", "failed_calls")
        print_table([c.replace("_", " ") for c in columns], ([run[c] for c in columns] for run in runs))
        say(f"{len(runs)} runs, {count(totals['tool_calls'], 'tool call')}, {totals['failed_calls']} failed.")


app.command("import")(trace_import.import_)


@app.command("list")
def list_(skill: _Skill, as_json: JsonFlag = False) -> None:
    """List a skill's imported traces."""
    from skillgrow.project.project import Project

    with Project.require() as project:
        summaries = project.store.traces.summaries(project.skill(skill).name)
    if as_json:
        print_json({"traces": summaries})
    elif not summaries:
        say(f"No traces yet. Import some with: skillgrow traces import {skill}")
    else:
        rows = (
            (s.id, s.format, s.outcome, s.tool_calls, s.failed_calls, _line(s.task, 60)) for s in summaries
        )
        print_table(("id", "format", "outcome", "tool calls", "failed", "task"), rows)


@app.command()
def remove(skill: _Skill, traces: Annotated[list[str], typer.Argument(metavar="TRACE")]) -> None:
    """Remove imported traces from the store. Their files, and cases made from them, stay."""
    from skillgrow.project.project import Project

    with Project.require() as project:
        name = project.skill(skill).name
        for trace in [project.store.traces.get(trace_id, name) for trace_id in traces]:
            project.store.traces.remove(name, trace.id)
            say(f"Removed {trace.id}.")


app.command("draft")(drafts.draft)
app.command("confirm", help="The same as `cases confirm`.")(drafts.confirm)


def _load(file: Path) -> "Iterator[Trajectory]":
    """At least one trajectory, or else an InputError."""
    from skillgrow.traces.reading import read_traces, skipped_lines

    if not file.exists() and not file.suffix and len(file.parts) == 1:
        from skillgrow.project.project import Project

        if project := Project.find():
            with project:
                yield project.store.traces.get(file.name)
            return
    problems: list[InputError] = []
    found = False
    for trace in read_traces([file], problems.append):
        found = True
        if note := skipped_lines(trace):
            warn(note)
        yield trace
    for problem in problems if found else problems[:-1]:
        warn(problem)
    if not found:
        raise problems[-1]


def _print_timeline(trace: "Trajectory") -> None:
    reward = "" if trace.reward is None else f" (reward {trace.reward:g})"
    say(f"{trace.id}: {trace.format}, outcome {trace.outcome}{reward}", "bold")
    say(f"Task: {_line(trace.task, 300) or 'not recorded'}")
    active = None
    for index, step in enumerate(trace.steps):
        if step.skill and step.skill != active:
            say(f"      skill {step.skill}", "cyan")
        active = step.skill
        who = step.tool or step.speaker or step.kind
        if step.kind == "tool":
            say(f"{index:>4}  {who} {_line(_as_json(step.arguments), _STEP_CHARS)}")
        if step.failed:
            lead = "" if step.kind == "tool" else index
            say(f"{lead:>4}  failed: {_line(step.text, _STEP_CHARS, keep_end=True)}", "red")
        elif step.kind != "tool":
            say(
                f"{index:>4}  {who}: {_line(step.text, _STEP_CHARS)}",
                "dim" if step.kind == "system" else None,
            )
    tokens = f"; {trace.usage.tokens:,} tokens" if trace.usage.tokens else ""
    say(f"{count(trace.tool_calls, 'tool call')}, {trace.failed_calls} failed{tokens}.", "bold")


def _print_step(step: "Step", as_json: bool) -> None:
    if as_json:
        print_json(step)
        return
    say(f"{step.tool} {_as_json(step.arguments)}" if step.kind == "tool" else step.kind, "bold")
    say(step.text)


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _line(text: str, size: int, keep_end: bool = False) -> str:
    text = " ".join(text.split())
    if len(text) <= size:
        return text
    return f"{text[: size // 3]} … {text[-size * 2 // 3 :]}" if keep_end else text[: size - 1] + "…"
