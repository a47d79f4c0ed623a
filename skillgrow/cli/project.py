"""The commands that set a project up and keep it healthy: init, lint, doctor and gc."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from skillgrow import terminal
from skillgrow.cli import options
from skillgrow.errors import InputError
from skillgrow.wording import count, phrase

_STYLES = {"ok": "green", "note": "yellow", "warning": "yellow"}


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")] = Path(),
    example: Annotated[
        str | None, typer.Option(metavar="NAME", help="Add a bundled skill and its cases.")
    ] = None,
    skill: Annotated[Path | None, typer.Option(help="Adopt an existing skill, where it is.")] = None,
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
    names = []
    if example and source:
        scaffold.install_example(source, folder, example)
        names.append(example)
    if adopted:
        names.append(scaffold.adopt_skill(folder, adopted))
    offered = [] if agent else agents.agents_to_offer(folder)
    if sys.stdin.isatty() and not (json or example):
        agent, offered = agent or next(filter(_wanted, offered), None), []
    notes = agents.use_agent(folder, agent) if agent else []
    if json:
        terminal.print_json({"root": folder.resolve(), "skills": names, "agents": offered, "notes": notes})
        return
    enter = "" if folder.resolve() == Path.cwd() else f"cd {shlex.quote(str(folder))} && "
    contents = f", with {' and '.join(names)}" if names else ""
    terminal.say(f"The project in {folder} is ready{contents}.")
    if adopted:
        terminal.say(
            f"The skill stays where it is. Cases go in replay_cases/{names[-1]}/, or its evals/evals.json."
        )
    if not (names or agent):
        examples = ", ".join(scaffold.example_names())
        terminal.say(f"Adopt a skill with --skill, or start from one with --example: {examples}.")
    for name in offered:
        command = f"skillgrow init {shlex.quote(str(folder))} --agent {name}"
        notes.append(
            phrase(
                "Found {agent}. To have it run, grade and improve your skills: {command}",
                agent=name,
                command=command,
            )
        )
    for note in notes:
        terminal.say(note)
    step = (
        f"evolve {example}"
        if example and not adopted
        else "doctor"
        if adopted or agent
        else "init . --skill PATH"
    )
    terminal.say(f"Next: {enter}skillgrow {step}")


def _wanted(agent: str) -> bool:
    question = phrase("Use {agent} to run, grade and improve your skills? Runs spend its quota.", agent=agent)
    return typer.confirm(terminal.printable(question), err=True)


def lint(
    path: Annotated[Path, typer.Argument(help="A skill, or a folder of skills.")] = Path(),
    json: terminal.JsonFlag = False,
) -> None:
    """Check skills against the Agent Skills spec."""
    from skillgrow.skill.lint import lint_path

    found = lint_path(path)
    if not found:
        raise InputError("there is no SKILL.md here or below.", file=path, hint="Name a skill's folder.")
    levels = [problem.level for skill in found for problem in skill.problems]
    if json:
        terminal.print_json({"skills": found})
    else:
        for skill in found:
            for problem in skill.problems:
                terminal.say(
                    f"{skill.path}: {problem.level}: {problem.message}", _STYLES.get(problem.level, "red")
                )
        errors, warnings = (count(levels.count(level), level) for level in ("error", "warning"))
        terminal.say(f"{count(len(found), 'skill')}: {errors}, {warnings}.")
    raise typer.Exit(int("error" in levels))


def doctor(
    skill: Annotated[str | None, typer.Argument(help="By default, every skill.")] = None,
    model: options.ModelOption = None,
    base_url: options.BaseUrlOption = None,
    api_key_env: options.ApiKeyEnvOption = None,
    json: terminal.JsonFlag = False,
) -> None:
    """Verify the store, and try the endpoint and one case."""
    from contextlib import nullcontext

    from skillgrow.project.health import examine, next_step
    from skillgrow.project.project import Overrides, Project

    remarks = []
    with Project.find() or nullcontext() as project, terminal.stdout_reserved(json):
        for remark in examine(project, skill, Overrides(model, base_url, api_key_env)):
            remarks.append(remark)
            if not json:
                line = f"{remark.level:8}{remark.subject}: {remark.message}"
                terminal.say(line, _STYLES.get(remark.level, "red"))
    levels = {remark.level for remark in remarks}
    code = 3 if "broken" in levels else int("problem" in levels)
    if json:
        terminal.print_json({"ok": not code, "findings": remarks, "next": next_step(remarks)})
    else:
        terminal.say(f"Next: {next_step(remarks)}")
    raise typer.Exit(code)


def gc(
    purge: Annotated[
        bool, typer.Option("--purge", help="Also remove ignored files, such as .env, from stored versions.")
    ] = False,
    json: terminal.JsonFlag = False,
) -> None:
    """Clear workspaces and caches, never versions."""
    from skillgrow.project.project import Project

    with Project.require() as project:
        freed = project.store.collect_garbage()
        purged = project.store.purge() if purge else {}
    if json:
        terminal.print_json({"freed_bytes": freed, "purged": purged})
        return
    terminal.say(f"Freed {freed / 1e6:.1f} MB.")
    for name, paths in purged.items():
        examples = ", ".join(sorted(paths, key=lambda path: path.count("/"))[:5])
        terminal.say(f"Removed {count(len(paths), 'ignored file')} from the versions of {name}: {examples}")
    if purge and not purged:
        terminal.say("No stored version holds an ignored file.")
