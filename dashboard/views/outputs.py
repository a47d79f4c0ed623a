"""What each version made of a case: the scenario's own view of it, and the raw output."""

import json
from collections.abc import Mapping, Sequence

from dashboard import blocks
from dashboard.language import t, version_name
from dashboard.location import number, param, switch
from dashboard.markup import Content, brief, clipped, fold, muted, tag
from dashboard.records import view_of
from skillgrow.measure.checks import as_text
from skillgrow.project.project import Subject
from skillgrow.records import Block, CaseResult, ImageBlock

_ONE_LINE, _LONGEST = 200, 20_000


def document(data: object) -> Content:
    text = as_text(data)
    if not isinstance(data, str) and len(text) > _ONE_LINE:
        text = json.dumps(data, ensure_ascii=False, indent=2)
    return tag("pre", clipped(text, _LONGEST))


def scenario_views(subject: Subject, results: Mapping[str, CaseResult]) -> Content:
    """Both versions side by side. A document's page needs half the width, so there one is chosen."""
    side = param("side") if param("side") in results else list(results)[-1]
    if any(isinstance(block, ImageBlock) for block in view_of(subject, results[side])):
        sides = switch("side", {version: version_name(version) for version in results}, side)
        return tag("div.row", tag("h3", t("The document")), sides), _pages(view_of(subject, results[side]))
    views = {version: view_of(subject, result) for version, result in results.items()}
    if not any(views.values()):
        return None
    if all(view == views[side] for view in views.values()):
        same = muted(t("It is the same on both versions.")) if len(views) > 1 else None
        return tag("h3", t("In detail")), same, blocks.folded(views[side])
    columns = (
        tag("div", tag("h4", version_name(version)), blocks.folded(each)) for version, each in views.items()
    )
    return tag("h3", t("In detail")), tag("div.columns.apart", columns)


def _pages(view: Sequence[Block]) -> Content:
    """One image on the left. On the right, the scenario's first block and a choice of the others."""

    def one_of(name: str, options: Sequence[Block]) -> Content:
        index = min(number(name), len(options) - 1)
        titles = {str(n): brief(block.title, 48) for n, block in enumerate(options)}
        return (switch(name, titles, str(index)), blocks.body(options[index])) if options else None

    images = [block for block in view if isinstance(block, ImageBlock)]
    rest = [block for block in view if not isinstance(block, ImageBlock)]
    key = muted(t("Green boxes were read; red ones failed a check. Point at a box for its name."))
    beside = blocks.folded(rest[:1]), one_of("block", rest[1:])
    return tag("div.columns.apart", tag("div", one_of("image", images), key), tag("div", beside))


def raw_outputs(results: Mapping[str, CaseResult]) -> Content:
    def column(version: str, result: CaseResult) -> Content:
        output = result.output
        files = (
            fold(name, document(data[: 4 * _LONGEST].decode(errors="replace")))
            if b"\0" not in data
            else tag("p", name, " ", tag("span.muted", t("{n:byte}", n=len(data))))
            for name, data in list(output.files.items())[:20]
        )
        log = fold(t("Log"), document(output.log)) if output.log else None
        answer = document(output.value) if output.value is not None else None
        return tag("div", tag("h4", version_name(version)), answer, files, log)

    is_text = all(isinstance(result.output.value, str) for result in results.values())
    return fold(
        t("Raw output"), tag("div.columns", (column(*each) for each in results.items())), open=is_text
    )
