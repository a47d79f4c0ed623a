"""A run's report as one Markdown or HTML document, in which a user's text stays text."""

import html
import re
from collections.abc import Iterator

from skillgrow.records import Report, TableBlock
from skillgrow.report.sections import DIFF_TITLE, Section, sections, spending

_MARKUP = re.compile(r"([\\`*_\[\]<>|&!~$#@])")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem; border-bottom: 1px solid #d1d9e0 }
pre { background: #f6f8fa; padding: 1rem; white-space: pre-wrap }
ins { background: #dafbe1; text-decoration: none } del { background: #ffebe9; text-decoration: none }
"""


def to_markdown(report: Report) -> str:
    """Fit for the text of a pull request."""
    parts = [f"# {_plain(_headline(report))}", _plain(report.reason)]
    for section in _sections(report):
        parts += [f"## {_plain(section.title)}", _markdown_body(section)]
    return "\n\n".join([*parts, _plain(spending(report))]) + "\n"


def to_html(report: Report) -> str:
    title = html.escape(_headline(report))
    body = "".join(f"<h2>{html.escape(s.title)}</h2>\n{_html_body(s)}\n" for s in _sections(report))
    return (
        '<!doctype html>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n<h1>{title}</h1>\n"
        f"<p>{html.escape(report.reason)}</p>\n{body}<p>{html.escape(spending(report))}</p>\n"
    )


def _sections(report: Report) -> Iterator[Section]:
    yield from sections(report)
    if report.seconds:
        rows = tuple((stage, f"{seconds:,.1f}") for stage, seconds in report.seconds.items())
        yield TableBlock(title="Time", columns=("Stage", "Seconds"), rows=rows)


def _headline(report: Report) -> str:
    versions = f"{report.baseline} → {report.version}" if report.version else report.baseline
    return f"{report.skill} {versions}: {report.verdict.replace('_', ' ')}"


def _plain(value: object) -> str:
    return _MARKUP.sub(r"\\\1", " ".join(("" if value is None else str(value)).split()))


def _markdown_body(section: Section) -> str:
    if isinstance(section, TableBlock):
        header, *rows = (f"| {' | '.join(map(_plain, row))} |" for row in (section.columns, *section.rows))
        return "\n".join([header, "|" + "---|" * len(section.columns), *rows])
    if section.title != DIFF_TITLE:
        return "\n".join(f"- {_plain(line)}" for line in section.text.splitlines())
    fence = "`" * max(3, 1 + max(map(len, re.findall(r"`+", section.text)), default=0))
    return f"{fence}diff\n{section.text}\n{fence}"


def _html_body(section: Section) -> str:
    if isinstance(section, TableBlock):
        lines = [_html_row("th", section.columns), *(_html_row("td", row) for row in section.rows)]
        return "<table>\n" + "\n".join(lines) + "\n</table>"
    tags = {"+": "ins", "-": "del"} if section.title == DIFF_TITLE else {}
    marked = ((tags.get(line[:1], "span"), html.escape(line)) for line in section.text.splitlines())
    return "<pre>" + "\n".join(f"<{tag}>{line}</{tag}>" for tag, line in marked) + "</pre>"


def _html_row(tag: str, cells: tuple[object, ...]) -> str:
    return (
        "<tr>"
        + "".join(f"<{tag}>{html.escape('' if c is None else str(c))}</{tag}>" for c in cells)
        + "</tr>"
    )
