"""The address holds all that a page shows, so that any view can be linked to, reloaded and gone back to."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar
from urllib.parse import urlencode

import streamlit as st

from dashboard.language import t
from dashboard.markup import Content, Html, tag

Item = TypeVar("Item")

_LASTING = ("skill", "lang")


def param(name: str) -> str:
    return st.query_params.get(name, "")


def number(name: str, default: int = 0) -> int:
    return int(param(name)) if param(name).isdecimal() and len(param(name)) < 10 else default


def address(page: str, **params: object) -> str:
    """Another page, for the same skill and language."""
    return _query({name: param(name) for name in _LASTING} | {"page": page} | params)


def go_to(page: str, **params: str) -> None:
    """From an action: show another page next."""
    lasting = {name: param(name) for name in _LASTING if param(name)}
    st.query_params.from_dict(lasting | {"page": page} | params)


def here(**changes: object) -> str:
    """This page, with some parameters changed. None removes one."""
    return _query(st.query_params.to_dict() | changes)


def link(target: str, *content: Content, kind: str = "", on: bool = False) -> Html:
    """`on` marks the chosen one of several."""
    return tag(f"a.{kind}.on" if on else f"a.{kind}", content, href=target)


def switch(name: str, options: Mapping[str, Content], current: str) -> Html:
    """A row of links, of which one is chosen."""
    links = (
        link(here(**{name: option, "from": None}), label, on=option == current)
        for option, label in options.items()
    )
    return tag("div.switch", links)


def choose(
    label: str, name: str, options: Sequence[str], default: str, describe: Callable[[str], str] = str
) -> str:
    """A drop-down list that is tied to a parameter."""
    st.session_state[name] = param(name) if param(name) in options else default
    labels = {option: describe(option) for option in options}
    return st.selectbox(
        label, options, key=name, format_func=labels.__getitem__, on_change=_follow, args=[name]
    )


def search(label: str, name: str) -> str:
    st.session_state[name] = param(name)
    return st.text_input(label, key=name, on_change=_follow, args=[name]).strip().casefold()


def paged(
    items: Sequence[Item], size: int = 25, name: str = "from", start: int = 0
) -> tuple[Sequence[Item], Html | None]:
    """The items of the present page, and links to its neighbours. It opens at the item `start`."""
    if len(items) <= size:
        return items, None
    first = min(number(name, start), len(items) - 1) // size * size
    last = min(first + size, len(items))
    pager = tag(
        "div.pager",
        tag("span.muted", t("{first}–{last} of {total}", first=first + 1, last=last, total=len(items))),
        link(here(**{name: first - size}), t("← Previous")) if first else None,
        link(here(**{name: last}), t("Next →")) if last < len(items) else None,
    )
    return items[first:last], pager


def _follow(name: str) -> None:
    st.query_params[name] = st.session_state[name]
    st.query_params.pop("from", None)


def _query(params: Mapping[str, object]) -> str:
    return "?" + urlencode({name: value for name, value in params.items() if value not in (None, "")})
