"""Our own sentences, kept as a template with its values so that they can be shown in another language."""

import string
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

_CATALOGUES = Path(__file__).with_name("locales")
_JOINED, _SHORTENED = "{parts}", "{text}…"


class Phrase(str):
    """English text that remembers how it was made. The template is its key in the catalogues."""

    template: str
    values: Mapping[str, Any]


class _Formatter(string.Formatter):
    """`{n:case}` gives `1 case` or `3 cases`."""

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, int):
            return count(value, format_spec) if format_spec else f"{value:,}"
        return format(value, format_spec)


def phrase(template: str, /, **values: object) -> Phrase:
    """A sentence of ours. The template is a literal; a value is a number, a user's text or a Phrase."""
    kept = {key: v if isinstance(v, str | int | float) else str(v) for key, v in values.items()}
    return _made(_Formatter().format(template, **kept), template, kept)


def joined(parts: Iterable[str], separator: str = " ") -> Phrase:
    """As `str.join`, keeping each part's template. Empty parts are left out."""
    kept = [part for part in parts if part]
    return _made(separator.join(kept), _JOINED, {"parts": kept, "separator": separator})


def case_names(ids: Sequence[str], most: int = 6) -> Phrase:
    """The first few. An id that is a bare number would read as a count, so it is shown as #3."""
    shown = sorted(ids[:most], key=lambda name: (len(name), name))
    return joined([f"#{name}" if name.isdigit() else name for name in shown], ", ")


def term(name: str) -> Phrase:
    """A name from a fixed list, such as a cause of failure, as words: `unknown_label` is "unknown label"."""
    words = name.replace("_", " ")
    return _made(words, words.replace("{", "{{").replace("}", "}}"), {})


def shorten(text: str, most: int = 140) -> str:
    """On one line, of at most so many characters. A Phrase is cut only after it has been translated."""
    line = " ".join(text.split())
    if len(line) > most:
        line = f"{line[: most - 1]}…"
    if line == text:
        return text
    return _made(line, _SHORTENED, {"text": text, "most": most}) if isinstance(text, Phrase) else line


def translated(text: str, language: str) -> str:
    """A Phrase in that language, where the catalogue has it. Any other text stays as it was written."""
    if not isinstance(text, Phrase) or language == "en":
        return text
    if text.template == _JOINED:
        parts = [translated(part, language) for part in text.values["parts"]]
        return _rejoined(parts, text.values["separator"], language)
    if text.template == _SHORTENED:
        return shorten(translated(text.values["text"], language), text.values["most"])
    values = {key: translated(value, language) for key, value in text.values.items()}
    return _Formatter().format(catalogue(language).get(text.template, text.template), **values)


def _rejoined(parts: list[str], separator: str, language: str) -> str:
    """With the language's own separator. A full-width stop holds its own space."""
    separator = catalogue(language).get(separator, separator)
    gaps = ["" if separator == " " and part.endswith(("。", "：")) else separator for part in parts[:-1]]
    return "".join(part + gap for part, gap in zip(parts, [*gaps, ""], strict=False))


def _english() -> str:
    return "en"


_find_language: Callable[[], str] = _english


def use_language(find: Callable[[], str]) -> None:
    """Set the language of this process's output. `find` is asked once, when the first Phrase is shown."""
    global _find_language
    _find_language = cache(find)


def spoken(text: str) -> str:
    """As `translated`, in the language of this process's output."""
    return translated(text, _find_language()) if isinstance(text, Phrase) else text


@cache
def catalogue(language: str) -> dict[str, str]:
    """Translations by English template, from every file in locales/LANGUAGE."""
    entries: dict[str, str] = {}
    for path in sorted((_CATALOGUES / language).glob("*.toml")):
        entries |= tomllib.loads(path.read_text(encoding="utf-8"))
    return entries


def to_stored(value: Any) -> Any:
    """A Phrase as JSON data that `from_stored` reads back."""
    if isinstance(value, Phrase):
        return {"key": value.template, "values": {key: to_stored(v) for key, v in value.values.items()}}
    return [to_stored(item) for item in value] if isinstance(value, list) else value


def from_stored(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return [from_stored(item) for item in stored] if isinstance(stored, list) else stored
    values = {key: from_stored(value) for key, value in stored["values"].items()}
    if stored["key"] == _SHORTENED:
        return shorten(**values)
    return joined(**values) if stored["key"] == _JOINED else phrase(stored["key"], **values)


def _made(text: str, template: str, values: Mapping[str, Any]) -> Phrase:
    made = Phrase(text)
    made.template, made.values = template, values
    return made


def count(number: int, noun: str) -> str:
    """`3 patches`, `1 case`."""
    ending = "" if number == 1 else "es" if noun.endswith(("ch", "x")) else "s"
    return f"{number:,} {noun}{ending}"


def points(gain: float) -> str:
    """A difference of two scores, in percentage points."""
    return f"{100 * gain:+.1f}"


def percent(score: float | None) -> str:
    return "-" if score is None else f"{score:.1%}"
