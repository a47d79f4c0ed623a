"""Printing for commands, ours and a scenario's alike. A user's text is never read as markup."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from rich.console import Console

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NUMBER = re.compile(r"[-+−(]?[\d,]*\.?\d+[)%x×]?|[-–]?")
_PIPED_WIDTH = 200


@cache
def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def printable(text: object) -> str:
    """Text without the control characters that would let it drive the terminal."""
    return _CONTROL.sub("", str(text))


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
    piped = Console(width=_PIPED_WIDTH, markup=False, highlight=False, emoji=False)
    (console() if console().is_terminal else piped).print(table)


def print_json(document: Any) -> None:
    """Print records, Decimals, paths and plain data as one JSON document. NaN becomes null."""
    from pydantic_core import to_json

    data = json.loads(to_json(document, bytes_mode="base64"), parse_constant=lambda _: None)
    unicode_ok = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    print(json.dumps(data, indent=2, ensure_ascii=not unicode_ok))
