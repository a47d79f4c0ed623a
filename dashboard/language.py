"""The interface in English or Chinese. The English text is the key into zh.toml."""

import string
import tomllib
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

import streamlit as st

from skillgrow.wording import count


class _Formatter(string.Formatter):
    """`{n:case}` gives `1 case` or `3 cases`."""

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, int):
            return count(value, format_spec) if format_spec else f"{value:,}"
        return format(value, format_spec)


def language() -> str:
    chosen = st.query_params.get("lang") or st.context.locale or ""
    return "zh" if chosen.lower().startswith("zh") else "en"


def t(english: str, **values: object) -> str:
    return _Formatter().format(translated(english), **values)


def word(name: str) -> str:
    """A value of one of the records' enumerations, such as `needs_review`."""
    return translated(name.replace("_", " "))


def translated(english: str) -> str:
    return chinese().get(english, english) if language() == "zh" else english


def moment(stamp: str) -> str:
    """A stored time, in the reader's own zone."""
    behind = timedelta(minutes=st.context.timezone_offset or 0)
    return f"{datetime.fromisoformat(stamp) - behind:%Y-%m-%d %H:%M}"


@cache
def chinese() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("zh.toml").read_text(encoding="utf-8"))
