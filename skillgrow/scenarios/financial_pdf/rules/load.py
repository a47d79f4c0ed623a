"""Reading a skill's rule files."""

from pathlib import Path
from typing import Any

from skillgrow.kit import InputError, limits, parse_yaml, read_text, validate
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import RuleError

_PARSED: dict[tuple[str, str], Any] = {}
_KEEP = 64


def load_rules(skill: Path) -> Rules:
    try:
        return Rules(**{name: _load(name, skill / "rules" / f"{name}.yaml") for name in Rules.model_fields})
    except InputError as error:
        raise RuleError(str(error)) from error


def _load(name: str, path: Path) -> Any:
    """Parse a file's text once: candidates of one skill differ in a file or two."""
    if not path.is_file():
        raise InputError(
            "this rule file is missing.",
            file=path,
            hint="Copy it from the bundled skill: skillgrow init DIR --example financial-pdf.",
        )
    key = name, read_text(path, limits.YAML_FILE_BYTES)
    if key not in _PARSED:
        if len(_PARSED) >= _KEEP:
            _PARSED.clear()
        model: Any = Rules.model_fields[name].annotation
        _PARSED[key] = validate(model, parse_yaml(key[1], path) or {}, path)
    return _PARSED[key]
