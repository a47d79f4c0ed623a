"""Reading a skill's rule files."""

from pathlib import Path
from typing import Any

from skillgrow.kit import InputError, limits, parse_yaml, read_text, validate
from skillgrow.scenarios.financial_pdf.rules.examples import broken_examples
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import RuleError

_PARSED: dict[tuple[str, str], Any] = {}
_CHECKED: dict[tuple[str, ...], Rules] = {}
_KEEP = 64


def load_rules(skill: Path) -> Rules:
    try:
        texts = tuple(_text(skill / "rules" / f"{name}.yaml") for name in Rules.model_fields)
        if texts not in _CHECKED:
            _remember(_CHECKED, texts, _checked(skill / "rules", texts))
        return _CHECKED[texts]
    except InputError as error:
        raise RuleError(str(error)) from error


def _checked(folder: Path, texts: tuple[str, ...]) -> Rules:
    named = zip(Rules.model_fields, texts, strict=True)
    rules = Rules(**{name: _parsed(name, text, folder / f"{name}.yaml") for name, text in named})
    for name, cause in broken_examples(rules):
        raise InputError(cause, file=folder / f"{name}.yaml", hint="Mend the pattern, or else the example.")
    return rules


def _text(path: Path) -> str:
    if not path.is_file():
        raise InputError(
            "this rule file is missing.",
            file=path,
            hint="Copy it from the bundled skill: skillgrow init DIR --example financial-pdf.",
        )
    return read_text(path, limits.YAML_FILE_BYTES)


def _parsed(name: str, text: str, path: Path) -> Any:
    """Parse a file's text once: candidates of one skill differ in a file or two."""
    if (name, text) not in _PARSED:
        model: Any = Rules.model_fields[name].annotation
        _remember(_PARSED, (name, text), validate(model, parse_yaml(text, path) or {}, path))
    return _PARSED[name, text]


def _remember(memory: dict[Any, Any], key: Any, value: Any) -> None:
    if len(memory) >= _KEEP:
        memory.clear()
    memory[key] = value
