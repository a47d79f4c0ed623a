"""A skill's rules/strategy.yaml: the settings that a kernel is built with, and their alternatives."""

import re
from pathlib import Path
from typing import Any

from pydantic import RootModel

from skillgrow.files.documents import read_document
from skillgrow.files.validation import validate

STRATEGY = "rules/strategy.yaml"

Setting = bool | int | float | str


def read_strategy(skill: Path) -> dict[str, Setting]:
    file = skill / STRATEGY
    return validate(RootModel[dict[str, Setting]], read_document(file), file).root if file.is_file() else {}


def variables(skill: Path) -> dict[str, str]:
    """The settings as a build sees them: `tile_size: 64` is STRATEGY_TILE_SIZE=64, and true is 1."""
    return {
        "STRATEGY_" + re.sub(r"\W", "_", name).upper(): str(int(value) if isinstance(value, bool) else value)
        for name, value in read_strategy(skill).items()
    }


def alternatives(skill: Path) -> dict[str, list[Setting]]:
    """The other values of each setting that the schema makes a boolean or an enum."""
    file = skill / "schemas" / "strategy.schema.json"
    schema: Any = read_document(file) if file.is_file() else {}
    current = read_strategy(skill)
    found = {}
    for name, rule in schema.get("properties", {}).items():
        values = [False, True] if rule.get("type") == "boolean" else rule.get("enum", [])
        found[name] = [value for value in values if value != current.get(name)]
    return found
