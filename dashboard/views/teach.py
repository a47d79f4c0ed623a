"""Teach: add a document, see what the skill reads in it, and name a figure by clicking it."""

import base64
from collections.abc import Sequence
from decimal import Decimal
from functools import partial

import streamlit as st

from dashboard import access
from dashboard.actions import button, submit
from dashboard.language import t
from dashboard.location import address, here, link, number, paged, param, search, switch
from dashboard.markup import Content, Html, badge, muted, notice, show, table, tag, value
from dashboard.records import page_image, reading_of
from skillgrow.errors import InputError
from skillgrow.project.project import Subject
from skillgrow.project.teaching import Classroom, open_classroom, same_row
from skillgrow.records import Figure, Reading

_PAGE_LINKS = 12

_Truth = dict[tuple[str, str], str]
"""Values by name and period."""


def section(subject: Subject) -> None:
    classroom = open_classroom(subject)
    documents = classroom.documents()
    if param("document") in documents:
        _document(classroom, param("document"))
        return
    if param("document"):
        show(notice("warn", t("The cases hold no document called {name}.", name=param("document"))))
    show(muted(t("Add a report, click a figure in it and say what it is. The next evolve learns from that.")))
    with st.form("document", clear_on_submit=True):
        suffixes, read_only = list(classroom.teacher.suffixes), access.reviewer() is None
        st.file_uploader(t("A report, with or without truth"), suffixes, key="upload", disabled=read_only)
        submit(t("Add the report"), subject, _add, primary=True)
    text = search(t("Find a report"), "find")
    names, pager = paged([name for name in documents if text in name.casefold()], 15)
    show(
        tag("div.list", (link(here(document=name, find=None, **{"from": None}), name) for name in names)),
        pager,
    )


def _add(subject: Subject, reviewer: str) -> str:
    if (upload := st.session_state["upload"]) is None:
        raise InputError(t("no file is chosen."))
    name = st.query_params["document"] = open_classroom(subject).add(upload.name, upload.getvalue())
    return t("{name} is among the cases.", name=name)


def _document(classroom: Classroom, document: str) -> None:
    back = link(address("cases", tab="teach"), t("← All reports"))
    show(tag("div.row", tag("h3", document), tag("span.spring"), back))
    reading = reading_of(classroom, document)
    truth = {(name, period): amount for name, period, amount in classroom.truth(document)}
    if not reading.figures:
        show(notice("warn", t("No table of figures was found in it.")))
        return
    index = number("figure", len(reading.figures))
    chosen = reading.figures[index] if index < len(reading.figures) else None
    pages = sorted({figure.page for figure in reading.figures})
    first_read = next((figure.page for figure in reading.figures if figure.name), pages[0])
    page = chosen.page if chosen else number("leaf") if number("leaf") in pages else first_read
    left, right = st.columns([1.25, 1], gap="medium")
    with left:
        key = muted(t("Green figures are read, grey ones are not. Click one to name it."))
        show(_page_links(pages, page), key, _page(classroom, document, reading, page, chosen))
    with right, st.container(key="naming"):
        if chosen:
            _naming(classroom, document, reading, chosen)
        with st.container():
            _tables(classroom, document, reading, truth)


def _page_links(pages: Sequence[int], current: int) -> Html:
    """The pages near the present one that hold figures."""
    start = max(0, min(pages.index(current) - _PAGE_LINKS // 2, len(pages) - _PAGE_LINKS))
    near = sorted({pages[0], *pages[start : start + _PAGE_LINKS], pages[-1]})
    links = (link(here(leaf=page, figure=None), page, on=page == current) for page in near)
    return tag("div.row", t("Page"), tag("div.switch", links))


def _page(classroom: Classroom, document: str, reading: Reading, page: int, chosen: Figure | None) -> Html:
    source = "data:image/png;base64," + base64.b64encode(page_image(classroom, document, page)).decode()
    boxes = []
    for index, figure in enumerate(reading.figures):
        if figure.page == page:
            left, top, right, bottom = figure.box
            kind = "info" if figure is chosen else "good" if figure.name else "plain"
            place = f"left:{left:.3%};top:{top:.3%};width:{right - left:.3%};height:{bottom - top:.3%}"
            title = f"{figure.label} {figure.period}: {figure.text}"
            boxes.append(tag(f"a.box.{kind}", href=here(figure=index), title=title, style=place))
    return tag("div.picture", tag("img", src=source, alt=t("Page {n}", n=page)), boxes)


def _naming(classroom: Classroom, document: str, reading: Reading, figure: Figure) -> None:
    key, others = f"{document} {figure.page} {figure.box}", same_row(reading, figure)
    with st.form("figure"):
        close = link(here(figure=None, leaf=figure.page), t("Cancel"))
        show(tag("p.row", tag("b", figure.label), tag("span.value", figure.text), tag("span.spring"), close))
        st.selectbox(
            t("What is this figure?"),
            reading.names,
            reading.names.index(figure.name) if figure.name in reading.names else None,
            key=f"name {key}",
            placeholder=t("Choose a name, or type a new one"),
            accept_new_options=True,
        )
        with st.container(horizontal=True):
            st.text_input(t("Period"), figure.period, key=f"period {key}")
            st.text_input(t("Value, in full"), figure.value, key=f"amount {key}")
        if others:
            st.checkbox(t("Name the other periods of this row too"), True, key=f"row {key}")
        submit(
            t("Save as truth"),
            classroom.subject,
            partial(_teach, document, figure, others, key),
            primary=True,
        )


def _teach(
    document: str, figure: Figure, others: Sequence[Figure], key: str, subject: Subject, reviewer: str
) -> str:
    form = st.session_state
    name = (form[f"name {key}"] or "").strip()
    figures = [
        figure.model_copy(
            update={"name": name, "period": form[f"period {key}"], "value": form[f"amount {key}"]}
        )
    ]
    # Where the person had to correct this figure, the rest of its row was probably misread too.
    if form.get(f"row {key}") and (figures[0].period, figures[0].value) == (figure.period, figure.value):
        figures += [other.model_copy(update={"name": name}) for other in others]
    open_classroom(subject).teach(document, figures)
    st.query_params.pop("figure", None)
    st.query_params["leaf"] = str(figure.page)
    return t("Saved {n:figure} as {name}. The next evolve learns from that.", n=len(figures), name=name)


def _tables(classroom: Classroom, document: str, reading: Reading, truth: _Truth) -> None:
    read = [(index, figure) for index, figure in enumerate(reading.figures) if figure.name]
    labels = {"": t("What was read: {n}", n=len(read)), "truth": t("Truth: {n}", n=len(truth))}
    show(switch("list", labels, param("list") if param("list") in labels else ""))
    if param("list") == "truth":
        _truth(classroom, document, truth)
        return
    shown, pager = paged(read, 20)
    rows = (
        (
            link(here(figure=index), each.name),
            each.period,
            value(each.value),
            each.label,
            _agreement(each, truth),
        )
        for index, each in shown
    )
    columns = t("Read as"), t("Period"), t("Value"), t("Printed label"), ""
    show(table(columns, rows) if read else muted(t("The live skill knows none of these rows yet.")), pager)


def _agreement(figure: Figure, truth: _Truth) -> Content:
    expected = truth.get((figure.name, figure.period))
    if expected is None:
        return None
    return badge("truth" if Decimal(expected) == Decimal(figure.value) else "differs")


def _truth(classroom: Classroom, document: str, truth: _Truth) -> None:
    if not truth:
        show(muted(t("This report has no truth yet.")))
        return
    shown, pager = paged(list(truth), 20)
    show(table((t("Name"), t("Period"), t("Value")), ((*key, value(truth[key])) for key in shown)), pager)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        taught = st.selectbox(t("A figure to take back"), list(truth), None, " ".join, placeholder="")
        action = partial(_forget, document, *(taught or ("", "")))
        button(t("Take it back"), classroom.subject, action, key="forget", off=taught is None)


def _forget(document: str, name: str, period: str, subject: Subject, reviewer: str) -> str:
    open_classroom(subject).forget(document, name, period)
    return t("{name} for {period} is no longer truth.", name=name, period=period)
