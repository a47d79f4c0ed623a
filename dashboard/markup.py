"""HTML in which every string is escaped unless `tag` made it, and every Phrase is translated.

All text from skills, cases and traces reaches the page through here. It never goes into a Streamlit label,
caption or alert, since those are Markdown, which can load an image.
"""

import html
import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import streamlit as st

from dashboard.language import local, t, word
from skillgrow.measure.checks import as_text
from skillgrow.records import Usage
from skillgrow.wording import Phrase, percent, shorten


class Html(str):
    """Text that is already markup."""


Content: TypeAlias = "str | int | float | Iterable[Content] | None"

_TONES = {
    "good": ("accepted", "live", "passed", "fixed", "kept", "applied", "better", "truth"),
    "bad": ("rejected", "failed", "broken", "now_wrong", "wrong", "refused", "differs", "worse"),
    "warn": ("needs_review", "stale", "error", "missing", "interrupted", "undecided", "rolled_back"),
    "info": ("pending", "running", "holdout", "proposed", "restored", "overruled", "reworded"),
}


def tag(name: str, *content: Content, **attributes: str | bool | None) -> Html:
    """`tag("p.muted", text, title=more)`. An attribute that is None or False is left out."""
    name, *classes = name.split(".")
    attributes = {"class": " ".join(filter(None, classes)) or None} | attributes
    written = "".join(
        f" {key}" if value is True else f' {key}="{_escaped(value)}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return Html(f"<{name}{written}>" + ("" if name == "img" else f"{_joined(content)}</{name}>"))


def show(*content: Content) -> None:
    st.html(tag("div.sg", content).encode(errors="replace").decode())


def tone(value: str) -> str:
    return next((name for name, values in _TONES.items() if value in values), "plain")


def badge(value: str) -> Html:
    return tag(f"span.badge.{tone(value)}", word(value))


def split(name: str) -> Html:
    """`train` or `holdout`, explained when it is pointed at."""
    return tag(f"span.badge.{tone(name)}", word(name), title=splits_explained())


def splits_explained() -> str:
    return t(
        "Train cases are those that the edits were written from. Holdout cases were kept out of sight, "
        "so they show whether the edits work on new tasks."
    )


def muted(*content: Content) -> Html:
    return tag("p.muted", content)


def notice(kind: str, *content: Content) -> Html:
    return tag(f"div.notice.{kind}", content, role="alert" if kind.startswith("bad") else "status")


def empty(text: str, *commands: str) -> Html:
    """What a page says when it has nothing to show: why, and what to run."""
    return tag("div.empty", tag("p", text), (tag("pre", command) for command in commands))


def card(title: str, *content: Content, kind: str = "") -> Html:
    return tag(f"section.card.{kind}", tag("h4", title), content)


def fold(title: Content, *content: Content, open: bool = False) -> Html:
    return tag("details", tag("summary", title), content, open=open)


def table(columns: Sequence[Content], rows: Iterable[Sequence[Content]], kind: str = "stacked") -> Html:
    """A `stacked` table becomes a list on a phone. One of the kind `scroll` stays a grid."""
    head = tag("thead", tag("tr", (tag("th", column) for column in columns)))
    titles = (column[0] if isinstance(column, tuple) else column for column in columns)
    names = [{"data-column": _plain(title) or None} for title in titles]
    lines = (
        tag("tr", (tag("td", cell, **name) for cell, name in zip(row, names, strict=False))) for row in rows
    )
    return tag(f"div.table.{kind}", tag("table", head, tag("tbody", lines)))


def bars(rows: Iterable[tuple[Content, float, Content]], kind: str = "info") -> Html:
    """Each row is a label, a share from 0 to 1, and the figure to print."""
    cells = (
        (
            tag("span", label),
            tag("span.track", tag(f"span.fill.{kind}", style=f"width:{share:.1%}")),
            tag("span.figure", figure),
        )
        for label, share, figure in rows
    )
    return tag("div.bars", cells)


def score(value: float | None, status: str) -> Html:
    return tag(f"span.score.{tone(status)}", word("error") if value is None else percent(value))


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def cost(usage: Usage) -> str:
    known = dollars(usage.cost)
    if not usage.unpriced_tokens:
        return known
    return t("at least {cost}", cost=known) if usage.cost else t("price unknown")


def value(data: object, most: int = 300) -> Html:
    """Any JSON value, in a table's cell. A long number's thousands are set apart by spacing alone."""
    if data is None:
        return tag("span.muted", "–")
    text = clipped(as_text(data), most)
    if number := re.fullmatch(r"(-?\d{1,3})((?:\d{3}){2,})(\.\d+)?", text):
        groups = (tag("span.thousands", group) for group in re.findall("...", number[2]))
        return tag("span.value.nowrap", number[1], groups, number[3])
    return tag("span.value", text)


def clipped(text: str, most: int) -> str:
    """The start and the end of a long text, since an error usually stands last."""
    text = local(text)
    if len(text) <= most:
        return text
    gap = t("… {n:character} left out …", n=len(text) - most)
    return f"{text[: most // 2]}\n{gap}\n{text[-most // 2 :]}"


def brief(text: str, most: int = 140) -> str:
    """The start of a text, on one line."""
    return shorten(local(text), most)


def _plain(content: Content) -> str:
    return html.unescape(re.sub("<[^>]*>", "", _joined(content)))


def _joined(content: Content) -> str:
    if content is None or isinstance(content, Html):
        return content or ""
    if isinstance(content, str):
        return _escaped(content)
    if isinstance(content, int | float):
        return str(content)
    return "".join(map(_joined, content))


def _escaped(text: str) -> str:
    text = local(text) if isinstance(text, Phrase) else text
    # Streamlit dedents what it is given, which would change lines of white space.
    return html.escape(text).replace("\n", "&#10;")
