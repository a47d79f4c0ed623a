"""Write the reference tables in docs/ from the code: `python -m tools.make_reference`.

A table stands between `<!-- generated: NAME -->` and `<!-- end -->`. Its text is a command's docstring or a
setting's, so change it there.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import typer.main
from pydantic.fields import FieldInfo

from skillgrow.cli.app import _GROUPS, _build
from skillgrow.config.agent import AgentConfig
from skillgrow.config.agent_cli import AgentCliConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.project import PatchConfig, ProjectConfig, SkillConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.records import Record

DOCS = Path(__file__).parents[1] / "docs"

_GENERATED = re.compile(r"(?<=<!-- generated: )([\w-]+) -->\n.*?(?=<!-- end -->)", re.DOTALL)

Row = Sequence[str]


def pages() -> dict[Path, str]:
    """The text that each page with generated tables should have."""
    tables = _tables()

    def filled(match: re.Match[str]) -> str:
        return f"{match[1]} -->\n{tables.pop(match[1])}"

    paths = DOCS / "commands.md", DOCS / "configuration.md"
    texts = {path: _GENERATED.sub(filled, path.read_text(encoding="utf-8")) for path in paths}
    if tables:
        raise ValueError(f"No page has a place for these tables: {', '.join(tables)}")
    return texts


def _tables() -> dict[str, str]:
    settings = {
        "project": _settings(ProjectConfig, without=("models", "skills")),
        "skill": _settings(SkillConfig, without=("patch", "sandbox")) + _settings(PatchConfig, "patch."),
        "model": _settings(ModelConfig),
        "agent": _settings(AgentConfig),
        "agent-cli": _settings(AgentCliConfig),
        "sandbox": _settings(SandboxConfig),
    }
    tables = {name: _table(("key", "meaning"), rows) for name, rows in settings.items()}
    return tables | {"commands": _table(("command", "does"), _commands(typer.main.get_command(_build(""))))}


def _table(headings: Row, rows: Iterable[Row]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in (headings, *rows)]
    rule = "|".join("---" for _ in headings)
    return "".join([lines[0], f"|{rule}|\n", *lines[1:]])


def _commands(group: Any, path: Sequence[str] = ()) -> Iterator[Row]:
    """A scenario's group of commands gets one row, as it has a page of its own."""
    for name, command in group.commands.items():
        if command.hidden:
            continue
        if name in _GROUPS:
            yield from _commands(command, (*path, name))
        else:
            arguments = [_argument(each) for each in command.params if each.param_type_name == "argument"]
            first_sentence = " ".join(command.help.split()).partition(". ")[0].removesuffix(".")
            yield f"`{' '.join([*path, name, *arguments])}`", f"{first_sentence}."


def _argument(argument: Any) -> str:
    name: str = (argument.metavar or argument.name).strip("[].").upper()
    if argument.nargs == -1:
        name += "..."
    return name if argument.required else f"[{name}]"


def _settings(record: type[Record], prefix: str = "", without: Sequence[str] = ()) -> list[Row]:
    rows: list[Row] = []
    for name, field in record.model_fields.items():
        if name in without:
            continue
        if not field.description:
            raise ValueError(f"{record.__name__}.{name} needs a docstring.")
        rows.append((f"`{prefix}{name}{_default(field)}`", " ".join(field.description.split())))
    return rows


def _default(field: FieldInfo) -> str:
    """As it would follow the key in TOML. Nothing where the setting is unset or empty by default."""
    value = field.default
    if value == "":
        return ""
    if isinstance(value, float):
        return f" = {value:.3g}"
    return f" = {json.dumps(value, default=str)}" if isinstance(value, int | str | Path) else ""


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
