"""What every page shares: the header, the choice of skill, and errors put into words."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from dashboard import access
from dashboard.actions import EXPECTED_ERRORS, explained, show_outcome
from dashboard.language import PROJECT_LANGUAGE, language, t, word
from dashboard.location import address, here, link, param
from dashboard.markup import empty, notice, show, tag
from dashboard.views import cases, compare, review, runs, skills, traces, versions
from skillgrow.project.project import Project, Subject

PAGES: dict[str, Callable[[Subject], None]] = {
    "skills": skills.page,
    "review": review.page,
    "cases": cases.page,
    "compare": compare.page,
    "traces": traces.page,
    "runs": runs.page,
    "versions": versions.page,
}

_FOLDER = Path(__file__).parent


def main() -> None:
    page = param("page") if param("page") in PAGES else "skills"
    st.set_page_config(layout="wide")
    st.html(_FOLDER / "style.css")
    try:
        with Project.require() as project:
            st.session_state[PROJECT_LANGUAGE] = project.config.language
            st.set_page_config(f"{word(page.title())} · SkillGrow")
            _draw(project, page)
    except EXPECTED_ERRORS as error:
        show(notice("bad", explained(error)))
    script = (_FOLDER / "links.js").read_text(encoding="utf-8")
    st.html(f'<span id="drawn"></span><script>{script}</script>', unsafe_allow_javascript=True)


def _draw(project: Project, page: str) -> None:
    if access.password() and access.reviewer() is None:
        show(empty(t("A password is set, so the dashboard must be started with:"), "skillgrow dashboard"))
        return
    names = sorted(project.skills() | project.deleted_skills())
    name = param("skill") if param("skill") in names else _busiest(project, names)
    _header(page, names, name)
    show_outcome()
    if name is None:
        show(
            empty(
                t("This project has no skill yet. Adopt one of yours, or start from an example:"),
                "skillgrow init . --skill PATH",
                "skillgrow init . --example financial-pdf",
            )
        )
    elif param("skill") not in ("", name):
        show(notice("bad", t("This project has no skill called {name}.", name=param("skill"))))
    else:
        PAGES[page](project.skill(name))


def _busiest(project: Project, names: list[str]) -> str | None:
    """The skill that was run last."""
    if len(names) > 1:
        return next((run.skill for run in project.store.runs.all() if run.skill in names), names[0])
    return names[0] if names else None


def _header(page: str, names: list[str], name: str | None) -> None:
    tabs = (link(address(each, skill=name), word(each.title()), on=each == page) for each in PAGES)
    others = tag("div", (link(address(page, skill=each), each) for each in names))
    reviewer = access.reviewer()
    hint = t("Decisions need a loopback address, or a password in {name}.", name=access.PASSWORD_VARIABLE)
    code, label = ("en", "English") if language() == "zh" else ("zh", "中文")
    show(
        tag(
            "nav",
            tag("b.brand", "SkillGrow"),
            tag("div.tabs", tabs),
            tag("span.spring"),
            tag("span.badge.warn", t("read-only"), title=hint) if reviewer is None else reviewer,
            tag("details.menu", tag("summary", name), others) if len(names) > 1 else tag("b", name),
            link(here(lang=code), label),
        )
    )
