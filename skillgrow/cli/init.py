"""`init`: starting a project or adding a skill to one, and naming the one step that comes next."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillgrow import terminal
from skillgrow.cli.cases import summary
from skillgrow.wording import phrase

if TYPE_CHECKING:
    from skillgrow.records import CaseSet


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")] = Path(),
    example: Annotated[
        str | None, typer.Option(metavar="NAME", help="Add a bundled skill and its cases.")
    ] = None,
    skill: Annotated[
        Path | None, typer.Option(help="Adopt an existing skill where it is, with its eval suite.")
    ] = None,
    agent: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Have claude-code or codex run, grade and improve the skills."),
    ] = None,
    json: terminal.JsonFlag = False,
) -> None:
    """Start a project, or add a skill to one."""
    from skillgrow.project import agents, scaffold

    if agent:
        agents.check_agent(agent)
    adopted = scaffold.skill_folder(skill) if skill else None
    source = scaffold.example_source(example) if example else None
    scaffold.create_project(folder)
    names, suites = [], {}
    if example and source:
        scaffold.install_example(source, folder, example)
        names.append(example)
    if adopted:
        names.append(scaffold.adopt_skill(folder, adopted))
        suites = scaffold.adopt_suites(folder, names[-1])
    offered = [] if agent else agents.agents_to_offer(folder)
    if sys.stdin.isatty() and not (json or example):
        agent, offered = agent or next(filter(_wanted, offered), None), []
    notes = agents.use_agent(folder, agent) if agent else []
    step = _next_step(folder, names, offered)
    if json:
        found = [{"path": path, "cases": len(cases.cases)} for path, cases in suites.items()]
        document = {"root": folder.resolve(), "skills": names, "suites": found}
        terminal.print_json(document | {"agents": offered, "notes": notes, "next": step})
        return
    contents = f", with {' and '.join(names)}" if names else ""
    terminal.say(f"The project in {folder.resolve()} is ready{contents}.")
    if adopted:
        _say_what_was_found(names[-1], suites)
    if not (names or agent):
        examples = ", ".join(scaffold.example_names())
        terminal.say(f"Add your skill with --skill, or an example with --example: {examples}.")
    for note in (*notes, *(_offer(folder, name) for name in offered)):
        terminal.say(note)
    enter = "" if folder.resolve() == Path.cwd() else f"cd {shlex.quote(str(folder))} && "
    terminal.say(f"Next: {enter}{step}")


def _wanted(agent: str) -> bool:
    question = phrase("Use {agent} to run, grade and improve your skills? Runs spend its quota.", agent=agent)
    return typer.confirm(terminal.printable(question), err=True)


def _offer(folder: Path, agent: str) -> str:
    return phrase(
        "Found {agent}. To have it run, grade and improve your skills: {command}",
        agent=agent,
        command=f"skillgrow init {shlex.quote(str(folder))} --agent {agent}",
    )


def _say_what_was_found(name: str, suites: dict[Path, "CaseSet"]) -> None:
    terminal.say("The skill stays where it is.")
    for path, found in suites.items():
        shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        terminal.say(f"Found {shown}: {summary(found)}")
    if suites:
        terminal.say(f"They are read in place. To see them: skillgrow cases list {shlex.quote(name)}")
    else:
        terminal.say(f"No eval suite was found. Your own cases go in replay_cases/{name}/.")


def _next_step(root: Path, added: list[str], offered: list[str]) -> str:
    """For the skill that was added last, or else the project's first."""
    from skillgrow.errors import SkillGrowError
    from skillgrow.project.next_step import next_command
    from skillgrow.project.project import Project

    with Project(root) as project:
        names = added[::-1] or list(project.skills())
        if not names:
            return "skillgrow init . --skill PATH"
        try:
            return next_command(project.skill(names[0]), offered)
        except SkillGrowError:
            return "skillgrow doctor"
