"""A report as one Markdown or HTML document, in which a user's text stays text."""

import html
import re
from collections.abc import Callable

from skillgrow.records import TableBlock
from skillgrow.report.page import DiffBlock, Page, Section
from skillgrow.wording import spoken

Translate = Callable[[str], str]

_MARKUP = re.compile(r"([\\`*_\[\]<>|&!~$#@])")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem; border-bottom: 1px solid #d1d9e0 }
pre { background: #f6f8fa; padding: 1rem; white-space: pre-wrap }
ins { background: #dafbe1; text-decoration: none } del { background: #ffebe9; text-decoration: none }
"""


def to_markdown(page: Page, say: Translate = spoken) -> str:
    """Fit for the text of a pull request."""
    parts = [f"# {_plain(say(page.headline))}", _plain(say(page.answer))]
    for section in (_translated(section, say) for section in page.sections):
        parts += [f"## {_plain(section.title)}", _markdown_body(section)]
    return "\n\n".join([*parts, *(_plain(say(line)) for line in (page.cost, *page.advice))]) + "\n"


def to_html(page: Page, say: Translate = spoken) -> str:
    title = html.escape(say(page.headline))
    sections = (_translated(section, say) for section in page.sections)
    body = "".join(f"<h2>{html.escape(s.title)}</h2>\n{_html_body(s)}\n" for s in sections)
    end = "".join(f"<p>{html.escape(say(line))}</p>\n" for line in (page.cost, *page.advice))
    return (
        '<!doctype html>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n<h1>{title}</h1>\n"
        f"<p>{html.escape(say(page.answer))}</p>\n{body}{end}"
    )


def _translated(section: Section, say: Translate) -> Section:
    if not isinstance(section, TableBlock):
        return section.model_copy(update={"title": say(section.title), "text": say(section.text)})
    rows = tuple(tuple(say(cell) if isinstance(cell, str) else cell for cell in row) for row in section.rows)
    columns = tuple(map(say, section.columns))
    return section.model_copy(update={"title": say(section.title), "columns": columns, "rows": rows})


def _plain(value: object) -> str:
    return _MARKUP.sub(r"\\\1", " ".join(("" if value is None else str(value)).split()))


def _markdown_body(section: Section) -> str:
    if isinstance(section, TableBlock):
        header, *rows = (f"| {' | '.join(map(_plain, row))} |" for row in (section.columns, *section.rows))
        return "\n".join([header, "|" + "---|" * len(section.columns), *rows])
    if not isinstance(section, DiffBlock):
        return "\n".join(f"- {_plain(line)}" for line in section.text.splitlines())
    fence = "`" * max(3, 1 + max(map(len, re.findall(r"`+", section.text)), default=0))
    return f"{fence}diff\n{section.text}\n{fence}"


def _html_body(section: Section) -> str:
    if isinstance(section, TableBlock):
        lines = [_html_row("th", section.columns), *(_html_row("td", row) for row in section.rows)]
        return "<table>\n" + "\n".join(lines) + "\n</table>"
    tags = {"+": "ins", "-": "del"} if isinstance(section, DiffBlock) else {}
    marked = ((tags.get(line[:1], "span"), html.escape(line)) for line in section.text.splitlines())
    return "<pre>" + "\n".join(f"<{tag}>{line}</{tag}>" for tag, line in marked) + "</pre>"


def _html_row(tag: str, cells: tuple[object, ...]) -> str:
    return (
        "<tr>"
        + "".join(f"<{tag}>{html.escape('' if c is None else str(c))}</{tag}>" for c in cells)
        + "</tr>"
    )
