"""A progress bar, where there is a terminal to show one on."""

from collections.abc import Iterable
from typing import TypeVar

from skillgrow.kit import console

Item = TypeVar("Item")


def with_progress(items: Iterable[Item], doing: str, total: int) -> Iterable[Item]:
    screen = console(stderr=True)
    if not screen.is_terminal:
        return items
    from rich.progress import track

    # Refreshing by itself takes a thread, and the workers are forked.
    return track(items, doing, total, auto_refresh=False, console=screen, transient=True)
