"""The commands that keep a project healthy: lint, doctor and gc."""

from pathlib import Path
from typing import Annotated

import typer

from skillgrow import terminal
from skillgrow.cli import options
from skillgrow.errors import InputError
from skillgrow.wording import count

_STYLES = {"ok": "green", "note": "yellow", "warning": "yellow"}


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
    """Check the project, try its model, and name the next step."""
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
