"""Keeping the values of keys and variables out of all that is stored, shown or sent to a model.

A value becomes `[secret NAME]`, and can be put back, so a stored output is still graded as it was printed.
Secrets whose values we do not know are found by their shape, in traces/redaction.py.
"""

import base64
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin
from urllib.parse import quote, quote_plus

from pydantic import BaseModel

from skillgrow.errors import SkillGrowError
from skillgrow.wording import Phrase, from_stored

_Value = TypeVar("_Value")

SHORTEST = 6
"""A shorter value is a placeholder such as `none`, and hiding it would garble ordinary text."""
_SHORTEST_PIECE = 12
"""Logs and messages are clipped, so this much of a long secret is hidden even without the rest."""
_PROBE = _SHORTEST_PIECE // 2
_TOKEN = re.compile(r"[A-Za-z0-9_+=-]{16,}")
_URL_PASSWORD = re.compile(r"://[^\s/:@]*:([^\s/]+)@")
_MARK = re.compile(r"\[secret (?P<name>[\w.-]+)(?: part (?P<form>\d+)\.(?P<start>\d+)-(?P<end>\d+))?\]")


class _Form(NamedTuple):
    """One way in which a secret, or a part of it, may be written. Number 0 is the value itself."""

    name: str
    number: int
    text: str
    in_pieces: bool

    def probes(self) -> list[tuple[int, str]]:
        """Texts of which every match holds one, each with its offset."""
        if not self.in_pieces:
            return [(0, self.text)]
        return [(at, self.text[at : at + _PROBE]) for at in range(0, len(self.text) - _PROBE + 1, _PROBE)]

    def mark(self, start: int, end: int) -> str:
        if (self.number, start, end) == (0, 0, len(self.text)):
            return f"[secret {self.name}]"
        return f"[secret {self.name} part {self.number}.{start}-{end}]"


class _Match(NamedTuple):
    start: int
    end: int
    form: _Form
    shift: int
    """Where in the text the form's first character is, or would be."""


class Redactor:
    """Works on text, bytes, phrases, records and any lists or dictionaries of them."""

    def __init__(self, secrets: Iterable[tuple[str, str]] = ()) -> None:
        """Each secret is a name and a value."""
        self._forms: dict[str, list[_Form]] = {}
        self._values: dict[str, str] = {}
        for given, value in secrets:
            if len(value) >= SHORTEST and value not in self._values.values():
                name = re.sub(r"[^\w.-]", "_", given)
                if name in self._forms:
                    name = f"{name}.{len(self._forms)}"
                self._values[name], self._forms[name] = value, _forms(name, value)

    def including(self, secrets: Iterable[tuple[str, str]]) -> "Redactor":
        return Redactor([*self._values.items(), *secrets])

    def hide(self, value: _Value) -> _Value:
        if not self._forms:
            return value
        whole = _all_text(value)
        forms = (form for forms in self._forms.values() for form in forms)
        present = [form for form in forms if any(probe in whole for _, probe in form.probes())]
        return _rewritten(value, lambda text: _hide(text, present)) if present else value

    def reveal(self, value: _Value) -> _Value:
        """Undo `hide`. What comes back must be neither stored nor shown."""
        if not self._forms or "[secret " not in _all_text(value):
            return value
        return _rewritten(value, lambda text: _MARK.sub(self._revealed, text))

    @contextmanager
    def hiding_errors(self) -> Iterator[None]:
        """An error may quote what a program printed."""
        try:
            yield
        except SkillGrowError as error:
            error.message = self.hide(error.message)
            error.args = (str(error.message),)
            raise

    def _revealed(self, mark: re.Match[str]) -> str:
        forms, number = self._forms.get(mark["name"], []), int(mark["form"] or 0)
        if number >= len(forms):
            return mark[0]
        text = forms[number].text
        return text[int(mark["start"]) : int(mark["end"])] if mark["form"] else text


def _forms(name: str, value: str) -> list[_Form]:
    tokens = [token for token in _TOKEN.findall(value) if re.search(r"\d", token)]
    parts = [*_URL_PASSWORD.findall(value), *(line for line in value.splitlines() if len(line) >= 16)]
    spellings = [value.lower(), value.upper(), json.dumps(value)[1:-1], *_encodings(value)]
    texts = [text for text in dict.fromkeys([value, *tokens, *parts, *spellings]) if len(text) >= SHORTEST]
    in_pieces = {*tokens, *([value] if len(value) >= 16 and not re.search(r"\s|://", value) else [])}
    return [_Form(name, number, text, text in in_pieces) for number, text in enumerate(texts)]


def _encodings(value: str) -> Iterator[str]:
    """In an address, and in base64, whose letters depend on where in a group of three the value begins."""
    data = value.encode(errors="replace")
    yield from (quote(data, safe=""), quote_plus(data))
    for skipped in range(3):
        groups = data[skipped : len(data) - (len(data) - skipped) % 3]
        yield base64.b64encode(groups).decode()


def _hide(text: str, forms: list[_Form]) -> str:
    matches = sorted((m for form in forms for m in _matches(text, form)), key=lambda m: (m.start, -m.end))
    if not matches:
        return text
    marked = {at for mark in _MARK.finditer(text) for at in range(*mark.span())}
    pieces, done = [], 0
    for start, end, form, shift in matches:
        if end > done and start not in marked:
            pieces += [text[done:start], form.mark(max(start, done) - shift, end - shift)]
            done = end
    return "".join(pieces) + text[done:]


def _matches(text: str, form: _Form) -> Iterator[_Match]:
    for offset, probe in form.probes():
        at = text.find(probe)
        while at >= 0:
            start, end, shift = at, at + len(probe), at - offset
            while start > max(shift, 0) and text[start - 1] == form.text[start - 1 - shift]:
                start -= 1
            while end < min(shift + len(form.text), len(text)) and text[end] == form.text[end - shift]:
                end += 1
            found = end - start >= min(_SHORTEST_PIECE, len(form.text))
            if found:
                yield _Match(start, end, form, shift)
            at = text.find(probe, end if found else at + 1)


def _all_text(value: object) -> str:
    texts: list[str] = []

    def collect(text: str) -> str:
        texts.append(text)
        return text

    _rewritten(value, collect)
    return "\0".join(texts)


def _rewritten(value: _Value, change: Callable[[str], str]) -> _Value:
    result: Any = value
    if isinstance(value, Phrase):
        values = {name: _rewritten(item, change) for name, item in value.values.items()}
        result = from_stored({"key": value.template, "values": values})
    elif isinstance(value, str):
        result = change(value)
    elif isinstance(value, bytes):
        result = change(value.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    elif isinstance(value, dict):
        result = {_rewritten(key, change): _rewritten(item, change) for key, item in value.items()}
    elif isinstance(value, list | tuple):
        items = [_rewritten(item, change) for item in value]
        result = items if isinstance(value, list) else tuple(items)
    elif isinstance(value, BaseModel):
        free = (name for name, field in type(value).model_fields.items() if not _is_choice(field.annotation))
        result = value.model_copy(update={name: _rewritten(getattr(value, name), change) for name in free})
    return result  # type: ignore[no-any-return]


def _is_choice(annotation: object) -> bool:
    """A field with a fixed set of values holds no secret, even if a password is one of those words."""
    return any(get_origin(each) is Literal for each in (annotation, *get_args(annotation)))
