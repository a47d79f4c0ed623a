"""Printing for commands, ours and a scenario's alike. A user's text is never read as markup."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import cache
from types import GeneratorType
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from skillgrow.wording import spoken

if TYPE_CHECKING:
    from rich.console import Console

    from skillgrow.records import Block

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NUMBER = re.compile(r"[-+−(]?[\d,]*\.?\d+[)%x×]?|[-–]?")
_PIPED_WIDTH = 200
_reserved: list[TextIO] = []


@cache
def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def printable(text: object) -> str:
    """Text in the project's language, less the control characters that would let it drive the terminal."""
    return _CONTROL.sub("", spoken(text) if isinstance(text, str) else str(text))


def say(text: object = "", style: str | None = None) -> None:
    console().print(printable(text), style=style, soft_wrap=True)


def warn(text: object, style: str = "yellow") -> None:
    console(stderr=True).print(printable(text), style=style, soft_wrap=True)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Columns that hold only numbers are aligned to the right. None is an empty cell."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    cells = [["" if cell is None else printable(cell) for cell in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index, column in enumerate(columns):
        numeric = all(_NUMBER.fullmatch(row[index]) for row in cells)
        table.add_column(printable(column), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*row)
    if title:
        say(title, "bold")
    if console().is_terminal:
        console().print(table)
        return
    piped = Console(width=_PIPED_WIDTH, markup=False, highlight=False, emoji=False)
    with piped.capture() as drawn:
        piped.print(table)
    say("\n".join(line.rstrip() for line in drawn.get().splitlines()))


def print_blocks(blocks: Iterable["Block"]) -> None:
    """Text and tables. A terminal has no place for the images."""
    from skillgrow.records import ImageBlock, TableBlock

    for number, block in enumerate(block for block in blocks if not isinstance(block, ImageBlock)):
        if number:
            say()
        if isinstance(block, TableBlock):
            print_table(block.columns, block.rows, block.title)
        else:
            if block.title:
                say(block.title, "bold")
            say(block.text)


def print_json(document: Any) -> None:
    """Print records, Decimals, paths and plain data as one JSON document. NaN becomes null.

    Where the document is a dict, a generator among its values is printed as a list, an item at a time.
    """
    stream = _reserved[0] if _reserved else sys.stdout
    unicode_ok = (stream.encoding or "").lower().replace("-", "") == "utf8"
    for piece in _json_pieces(document, unicode_ok, "\n"):
        stream.write(piece)
    stream.write("\n")


def _json_pieces(value: Any, unicode_ok: bool, newline: str) -> Iterator[str]:
    members: Iterable[tuple[str, Any]]
    if isinstance(value, GeneratorType):
        brackets, members = "[]", (("", item) for item in value)
    elif isinstance(value, dict) and any(isinstance(item, GeneratorType) for item in value.values()):
        brackets, members = "{}", ((f"{_json(str(key), unicode_ok)}: ", item) for key, item in value.items())
    else:
        yield _json(value, unicode_ok).replace("\n", newline)
        return
    lead = brackets[0]
    for label, member in members:
        yield f"{lead}{newline}  {label}"
        yield from _json_pieces(member, unicode_ok, f"{newline}  ")
        lead = ","
    yield newline + brackets[1] if lead == "," else brackets


def _json(value: Any, unicode_ok: bool) -> str:
    from pydantic_core import to_json

    text = to_json(value, indent=2, bytes_mode="base64").decode()
    if (unicode_ok or text.isascii()) and "NaN" not in text and "Infinity" not in text:
        return text
    # The standard encoder is several times slower, so it serves only where something may need replacing.
    return json.dumps(json.loads(text, parse_constant=lambda _: None), indent=2, ensure_ascii=not unicode_ok)


@contextmanager
def stdout_reserved(for_json: bool) -> Iterator[None]:
    """Send whatever a user's own code prints to standard error, so that the JSON stays one document."""
    _reserved.append(sys.stdout)
    try:
        with redirect_stdout(sys.stderr if for_json else sys.stdout):
            yield
    finally:
        _reserved.pop()
