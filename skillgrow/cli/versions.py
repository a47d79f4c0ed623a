"""The commands on a skill's versions: history, diff, apply, reject and rollback."""

from typing import TYPE_CHECKING, Annotated

import typer

from skillgrow import terminal
from skillgrow.cli.options import SkillArgument
from skillgrow.errors import InputError

if TYPE_CHECKING:
    from skillgrow.records import Version

_NoteOption = Annotated[
    str, typer.Option("--note", help="Why; it is stored with the decision.", show_default=False)
]
_ShareFlag = Annotated[
    bool,
    typer.Option(
        "--share-note", help="Pass the note to the proposer. The held-out cases then count as seen."
    ),
]


def history(skill: SkillArgument, json: terminal.JsonFlag = False) -> None:
    """List a skill's versions."""
    from skillgrow.project.project import Project

    with Project.require() as project:
        live = project.skill(skill).live
        live.sync()
        versions, events = live.versions.all(), live.versions.events()
    if json:
        terminal.print_json({"skill": live.versions.skill, "versions": versions, "events": events})
        return
    rows = [
        (v.version, v.state, v.parent, v.verdict or v.origin, v.created[:16].replace("T", " "), v.summary)
        for v in versions
    ]
    terminal.print_table(("Version", "State", "From", "Origin", "Made (UTC)", "What changed"), rows)


def diff(
    skill: SkillArgument,
    old: Annotated[str, typer.Argument(metavar="A", help="A version, `live`, or git:REF.")],
    new: Annotated[str, typer.Argument(metavar="B")] = "live",
    json: terminal.JsonFlag = False,
) -> None:
    """Show what changed between two versions."""
    from skillgrow.cli.display import print_diff
    from skillgrow.project.project import Project

    with Project.require() as project:
        subject = project.skill(skill)
        subject.live.sync()
        before, after = subject.tree(old), subject.tree(new)
    if before is None or after is None:
        raise InputError(
            f"the skill does not exist at {old if before is None else new}.", hint="Name a later commit."
        )
    if json:
        terminal.print_json(
            {"from": old, "to": new, "files": before.changed(after), "diff": before.diff(after)}
        )
    else:
        print_diff(before.diff(after))


def apply(
    skill: SkillArgument,
    version: Annotated[
        str | None, typer.Argument(metavar="V", help="By default, the newest pending.")
    ] = None,
    note: _NoteOption = "",
    share: _ShareFlag = False,
    json: terminal.JsonFlag = False,
) -> None:
    """Make a version the live skill."""
    from skillgrow.project.project import Project
    from skillgrow.project.review import Note, apply_version

    with Project.require() as project:
        applied = apply_version(project.skill(skill), version, Note(note, share))
    _done(applied, json, f"is live. `skillgrow rollback {skill}` undoes that.")


def reject(
    skill: SkillArgument,
    version: Annotated[str, typer.Argument(metavar="V")],
    note: _NoteOption = "",
    share: _ShareFlag = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take a rejection back.")] = False,
    json: terminal.JsonFlag = False,
) -> None:
    """Turn a version down. Its patches are not proposed again."""
    from skillgrow.project.project import Project
    from skillgrow.project.review import Note, reject_version

    with Project.require() as project:
        if undo:
            restored = project.skill(skill).live.restore(version, note=note)
            _done(restored, json, f"is no longer rejected. It is {restored.state}.")
            return
        rejected = reject_version(project.skill(skill), version, Note(note, share))
    _done(rejected, json, "is rejected. It stays in the history.")


def rollback(
    skill: SkillArgument,
    version: Annotated[
        str | None, typer.Argument(metavar="V", help="By default, the one live before.")
    ] = None,
    note: _NoteOption = "",
    json: terminal.JsonFlag = False,
) -> None:
    """Make an earlier version live again."""
    from skillgrow.project.project import Project
    from skillgrow.skill import SKILL_FILE

    with Project.require() as project:
        live = project.skill(skill).live
        restored = live.rollback(version, note=note)
        undone = live.versions.get(live.versions.earlier()[0])
        was_deleted = SKILL_FILE not in live.versions.tree(undone).entries
    if was_deleted:
        _done(restored, json, f"is live again, with its {SKILL_FILE}.")
        return
    _done(restored, json, f"is live again. `skillgrow rollback {skill}` undoes that.")
    if not json:
        terminal.say(f"It replaced {undone.version}: {undone.summary}")
    if not json and not version and undone.origin == "hand edit" and restored.run:
        terminal.say(
            f"The patch in {restored.version} is still live. "
            f"To undo it too, run `skillgrow rollback {skill} {restored.parent}`."
        )


def _done(version: "Version", json: bool, what: str) -> None:
    if json:
        terminal.print_json(version)
    else:
        terminal.say(f"{version.version} {what}")
