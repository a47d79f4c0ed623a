"""A skill's rules/strategy.yaml: the settings that a kernel is built with, and their alternatives.

The search tries each value that the schema lists, all of a range of up to 8, and in a wider range a grid
that narrows around the best. It names any setting that it cannot search.
"""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import RootModel

from skillgrow.kit import read_document, validate, violation

STRATEGY = "rules/strategy.yaml"
SCHEMA = "schemas/strategy.schema.json"

Setting = bool | int | float | str

_ALL_TRIED = 8
"""A range of at most this many values is tried whole."""
_DEEPEST = 8


def read_strategy(skill: Path) -> dict[str, Setting]:
    file = skill / STRATEGY
    return validate(RootModel[dict[str, Setting]], read_document(file), file).root if file.is_file() else {}


def variables(skill: Path) -> dict[str, str]:
    """The settings as a build sees them: `tile_size: 64` is STRATEGY_TILE_SIZE=64, and true is 1."""
    return {
        "STRATEGY_" + re.sub(r"\W", "_", name).upper(): str(int(value) if isinstance(value, bool) else value)
        for name, value in read_strategy(skill).items()
    }


def alternatives(skill: Path, tried: Mapping[str, Collection[Setting]]) -> dict[str, list[Setting]]:
    """Other values that the schema allows for each setting. One that cannot be searched has none."""
    schema: Any = read_document(skill / SCHEMA) if (skill / SCHEMA).is_file() else {}
    current = read_strategy(skill)
    found = {}
    for name, rule in schema.get("properties", {}).items():
        values = dict.fromkeys(
            value
            for branch in _branches(rule, schema)
            for value in _values(branch, current.get(name), tried.get(name, ()))
        )
        alone = {key: schema[key] for key in ("$schema", "$defs", "definitions") if key in schema}
        alone["properties"] = {name: rule}
        found[name] = [v for v in values if v != current.get(name) and not violation(alone, {name: v})]
    return found


def _branches(rule: Any, schema: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    """A rule's alternatives, with references followed and `allOf` merged."""
    if not isinstance(rule, dict) or depth > _DEEPEST:
        return
    rest = dict(rule)
    if str(reference := rest.pop("$ref", "")).startswith("#/"):
        target = schema
        for key in reference.split("/")[1:]:
            target = target.get(key, {}) if isinstance(target, dict) else {}
        options = [target]
    elif parts := rest.pop("allOf", None):
        branches = (branch for part in parts for branch in _branches(part, schema, depth + 1))
        options = [{key: value for branch in branches for key, value in branch.items()}]
    else:
        options = [*rest.pop("anyOf", ()), *rest.pop("oneOf", ())]
    if not options:
        yield rest
    for option in options:
        if isinstance(option, dict):
            yield from _branches(rest | option, schema, depth + 1)


def _values(
    rule: Mapping[str, Any], current: Setting | None, tried: Collection[Setting]
) -> Iterator[Setting]:
    listed = [rule["const"]] if "const" in rule else rule.get("enum", rule.get("examples", ()))
    yield from (value for value in listed if isinstance(value, Setting))
    if "const" in rule or "enum" in rule:
        return
    kinds = rule.get("type") or {bool: "boolean", int: "integer", float: "number"}.get(type(current), "")
    if "boolean" in kinds:
        yield from (False, True)
    if "integer" in kinds or "number" in kinds:
        known = [value for value in tried if not isinstance(value, str)]
        start = current if isinstance(current, int | float) else rule.get("default", 1)
        yield from _numbers(rule, start, known, whole="number" not in kinds)


def _numbers(rule: Mapping[str, Any], current: float, tried: Collection[float], whole: bool) -> list[float]:
    """A small range whole. In a large one, a coarse grid and the midpoints around the best value so far.

    Each round halves the gaps beside the current value, so that any value of the range can be reached.
    """
    step = rule.get("multipleOf", 1 if whole else 0)
    reach = abs(current) or 1
    low = rule.get("minimum", rule.get("exclusiveMinimum", current / 4 if current > 0 else current - reach))
    high = rule.get("maximum", rule.get("exclusiveMaximum", current + 3 * reach))
    if step:
        low, high = math.ceil(round(low / step, 9)) * step, math.floor(round(high / step, 9)) * step
        low += step if low == rule.get("exclusiveMinimum") else 0
        high -= step if high == rule.get("exclusiveMaximum") else 0
    if step and (high - low) / step < _ALL_TRIED:
        points = [low + index * step for index in range(round((high - low) / step) + 1)]
    else:
        points = [*_grid(low, high, whole), *_midpoints(current, tried)]
    snapped = {round(point / step) * step if step else point for point in points}
    values = {round(value) if whole else float(f"{value:.10g}") for value in snapped}
    return sorted(values, key=lambda value: -abs(value - current))


def _grid(low: float, high: float, whole: bool) -> list[float]:
    """Both ends and points between. Sizes are usually best at a power of two."""
    if whole and low >= 0 and high >= 8 * max(low, 1):
        powers = [2**power for power in range(int(high).bit_length()) if low < 2**power < high]
        return [low, *powers[:: math.ceil(len(powers) / _ALL_TRIED)], high]
    return [low + (high - low) * quarter / 4 for quarter in range(5)]


def _midpoints(current: float, tried: Collection[float]) -> list[float]:
    below = max((value for value in tried if value < current), default=current)
    above = min((value for value in tried if value > current), default=current)
    return [(below + current) / 2, (current + above) / 2]
