"""`skillgrow run`: use a skill through the built-in agent, and keep a run that went wrong as a case."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillgrow.cli.options import ApiKeyEnvOption, BaseUrlOption, ModelOption, SkillArgument
from skillgrow.errors import HarnessError, InputError
from skillgrow.terminal import JsonFlag, print_json, say, warn

if TYPE_CHECKING:
    from skillgrow.project.project import Project, Subject
    from skillgrow.runners.agent.transcript import Transcript

_INTERRUPTED = 130
_NO_DISK_LIMIT = 1 << 30


def run(
    skill: SkillArgument,
    task: Annotated[str | None, typer.Argument(help="What to do. Leave it out for a conversation.")] = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    api_key_env: ApiKeyEnvOption = None,
    folder: Annotated[
        Path | None, typer.Option("--dir", exists=True, file_okay=False, help="Work in this folder.")
    ] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="RULE", help="Allow this without asking, such as 'write(out/*)'."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with this skill's last run.")] = False,
    to_case: Annotated[bool, typer.Option("--to-case", help="Make a case of its last run.")] = False,
    expected: Annotated[str | None, typer.Option(help="With --to-case: the right answer.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Use a skill with the built-in agent, once or in conversation."""
    from skillgrow.project.project import Overrides, Project
    from skillgrow.runners.agent.transcript import Transcript

    if to_case and (task or resume):
        raise InputError("--to-case takes the last run as it is.", hint="Leave out the task and --resume.")
    if expected is not None and not to_case:
        raise InputError(
            "--expected needs --to-case.", hint="Run the task first, then use it with --to-case."
        )
    if folder and (resume or to_case):
        raise InputError("--dir cannot change the folder of an earlier run.", hint="Leave out --dir.")
    with Project.find() or Project(Path.cwd()) as project:
        subject = project.skill(skill, Overrides(model=model, base_url=base_url, api_key_env=api_key_env))
        if to_case:
            _make_case(project, subject, Transcript.latest(_directory(project, subject)), expected, as_json)
        else:
            _talk(project, subject, task, None if resume else folder or Path.cwd(), allow or [], as_json)


def _directory(project: "Project", subject: "Subject") -> Path:
    from skillgrow.files.hashing import digest

    return project.store.folder / "conversations" / digest(subject.name)[:16]


def _talk(
    project: "Project",
    subject: "Subject",
    task: str | None,
    folder: Path | None,
    allow: list[str],
    as_json: bool,
) -> None:
    """Start in `folder`, or with None go on with the last run."""
    from skillgrow.config.agent import AgentConfig
    from skillgrow.runners.agent.dialogue import Dialogue
    from skillgrow.runners.agent.equipment import Equipment
    from skillgrow.runners.agent.rules import AllowRules
    from skillgrow.runners.agent.shelf import Shelf
    from skillgrow.runners.agent.transcript import Transcript

    if (model := subject.model("run")) is None:
        raise InputError(
            "there is no model to run the skill.",
            hint="Pass --model NAME --base-url URL, or add [models.default] to skillgrow.toml.",
        )
    config = subject.config.runner if isinstance(subject.config.runner, AgentConfig) else AgentConfig()
    # The limit is meant for a fresh folder. This one holds the person's own files.
    sandbox = subject.config.sandbox.model_copy(update={"disk_mb": _NO_DISK_LIMIT})
    equipment, shelf = (
        Equipment(config, model, sandbox, project.root, subject.redactor),
        Shelf(subject.folder),
    )
    rules = AllowRules([*config.allow, *allow])
    directory = _directory(project, subject)
    transcript = Transcript.new(directory, folder) if folder else Transcript.latest(directory)
    if not transcript.folder.is_dir():
        raise InputError("that run's folder is gone.", file=transcript.folder, hint="Start a new run.")
    with transcript.open() as conversation, equipment.assistant(shelf, transcript.folder) as agent:
        try:
            failure = Dialogue(agent, conversation, rules, quiet=as_json).hold(subject.skill.name, task)
        except (KeyboardInterrupt, HarnessError) as stop:
            if conversation.entries:
                warn(
                    "The run so far is kept. To go on, repeat the command with --resume in place of the task."
                )
            if isinstance(stop, HarnessError):
                raise
            raise typer.Exit(_INTERRUPTED) from None
    usage = conversation.usage
    if as_json:
        steps = conversation.trajectory(shelf.skills).steps
        print_json({"answer": conversation.answer, "failure": failure, "steps": steps, "usage": usage})
    elif conversation.entries:
        cost = f", ${usage.cost:.4f}" if usage.cost else ""
        warn(
            f"{usage.tokens:,} tokens{cost}. If it went wrong: skillgrow run {subject.name} --to-case", "dim"
        )
    if failure:
        raise typer.Exit(1)


def _make_case(
    project: "Project", subject: "Subject", transcript: "Transcript", expected: str | None, as_json: bool
) -> None:
    from skillgrow.cases import drafts
    from skillgrow.project.drafting import confirm_draft
    from skillgrow.traces import redact_trajectory

    with transcript.open() as conversation:
        trajectory = subject.redactor.hide(conversation.trajectory([subject.name]))
    trace = redact_trajectory(trajectory.model_copy(update={"outcome": "failed", "source": "skillgrow run"}))
    project.store.traces.add(subject.name, trace)
    path = drafts.write_draft(trace, project.cases_path(subject.name), transcript.inputs(trajectory))
    if expected is not None:
        # The draft's checks are guesses from a run that went wrong, and nobody has read them.
        confirm_draft(subject, path.stem, expected=expected, checks=[])
    if as_json:
        print_json({"case": path.stem, "file": path, "draft": expected is None})
    elif expected is None:
        say(f"Wrote the draft {path}.\nSay what is right: skillgrow cases confirm {subject.name} {path.stem}")
    else:
        say(f"Wrote the case {path}.")
