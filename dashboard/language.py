"""The reader's language and time zone. The sentences and their catalogues are in skillgrow.wording."""

from datetime import datetime, timedelta

import streamlit as st

from skillgrow.report.comparison import side_name
from skillgrow.wording import phrase, term, translated

PROJECT_LANGUAGE = "project language"
"""The key under which the session holds the project's `language` setting."""


def language() -> str:
    """The reader's own choice, else the project's, else the browser's."""
    chosen = st.query_params.get("lang") or st.session_state.get(PROJECT_LANGUAGE) or st.context.locale or ""
    return "zh" if chosen.lower().startswith("zh") else "en"


def local(text: str) -> str:
    """A Phrase in the reader's language. Any other text stays as it was written."""
    return translated(text, language())


def t(template: str, /, **values: object) -> str:
    """A phrase that is translated at once, as the label of a Streamlit widget must be."""
    return local(phrase(template, **values))


def word(name: str) -> str:
    """A value of an enumeration, such as `needs_review`, or a cause of failure."""
    return local(term(name))


def version_name(name: str) -> str:
    """A version, or what stands in for one: `live`, `candidate`, or `none` for no skill."""
    return word(side_name(name))


def moment(stamp: str) -> str:
    """A stored time, in the reader's own zone."""
    behind = timedelta(minutes=st.context.timezone_offset or 0)
    return f"{datetime.fromisoformat(stamp) - behind:%Y-%m-%d %H:%M}"
