"""`skillgrow pdf`: extract figures from financial reports, and decide whether they can be relied on."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skillgrow.kit import JsonFlag, print_json, print_table, say, warn

if TYPE_CHECKING:
    from skillgrow.scenarios.financial_pdf.parsers.inputs import Backend

app = typer.Typer(help="Extract figures from financial reports, and check them.", no_args_is_help=True)

_SKILL = "financial-pdf"
_STYLES = {"accepted": "green", "degraded": "yellow", "needs_review": "yellow", "rejected": "red"}

_SkillOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A skill's folder. Default: the project's, else the bundled one."),
]


class _Backend(StrEnum):
    pymupdf = "pymupdf"
    pdfplumber = "pdfplumber"
    las = "las"


@app.command()
def extract(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="PDFs, folders of them, or a parser's Markdown or HTML."),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Each profile goes to DIR/<file stem>/.")
    ] = None,
    skill: _SkillOption = None,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every named figure to one CSV or XLSX.")
    ] = None,
    all_tables: Annotated[
        bool, typer.Option("--all-tables", help="Also find the tables outside the statements. Slower.")
    ] = False,
    backend: Annotated[
        _Backend | None,
        typer.Option(help="What reads the PDFs. Default: the project's reader, else pymupdf."),
    ] = None,
    las_url: Annotated[str | None, typer.Option(metavar="URL", help="The base URL of LAS.")] = None,
    document_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where LAS can fetch each file; {name} is the file's name."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Read financial statements, and write a standard profile for each document."""
    from skillgrow.kit import InputError, active_skill
    from skillgrow.scenarios.financial_pdf.folders import find_documents
    from skillgrow.scenarios.financial_pdf.profile import batch
    from skillgrow.scenarios.financial_pdf.profile.read import RunMeta
    from skillgrow.scenarios.financial_pdf.quality.checking import Checker

    if not (out or table):
        raise InputError(
            "there is nowhere to write.", hint="Give --out DIR for profiles, --table FILE, or both."
        )
    if table and table.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError("a table is CSV or XLSX.", file=table, hint="End its name with .csv or .xlsx.")
    documents = find_documents(files)
    active = active_skill(_SKILL, skill)
    configured = active.setup.options.get("reader")
    backend = backend or (_Backend.pdfplumber if configured == "pdfplumber" else _Backend.pymupdf)
    extractor = batch.Extractor(
        Checker.load(active.folder, active.setup),
        _open_backend(backend, las_url, document_url, len(documents), all_tables),
        RunMeta(skill_name=_SKILL, skill_version=active.version, execution_backend=backend.value),
        all_tables,
        is_local=backend != _Backend.las,
    )
    warn(f"Using {active.origin}, version {active.version}.", "dim")
    outcomes = extractor.run(documents, out)
    written = table if table and batch.write_figures(table, outcomes) else None
    if as_json:
        used = {"name": _SKILL, "origin": active.origin, "version": active.version, "path": active.folder}
        print_json({"skill": used, "documents": [o.as_json() for o in outcomes], "table": written})
    elif done := [outcome for outcome in outcomes if outcome.decision]:
        rows = [(o.source.name, len(o.rows), o.decision, o.folder or "") for o in done]
        print_table(("Document", "Named figures", "Decision", "Profile"), rows)
        if written:
            say(f"Wrote {written}.")
        if any(outcome.decision != "accepted" for outcome in done):
            say(f"For the reasons, run: skillgrow pdf check {out or files[0]}")
    raise typer.Exit(max(outcome.exit_code for outcome in outcomes))


def _open_backend(
    backend: _Backend, las_url: str | None, document_url: str | None, count: int, every_scan: bool
) -> "Backend":
    from skillgrow.kit import InputError
    from skillgrow.scenarios.financial_pdf.report import read_report

    if backend != _Backend.las:
        if las_url or document_url:
            raise InputError("--las-url and --document-url are for LAS.", hint="Add --backend las.")
        return partial(
            read_report,
            reader="pdfplumber" if backend == _Backend.pdfplumber else "pymupdf",
            every_scan=every_scan,
        )
    if not (las_url and document_url):
        raise InputError("LAS fetches each document by URL.", hint="Give --las-url and --document-url.")
    if count > 1 and "{name}" not in document_url:
        raise InputError("one URL cannot serve several files.", hint="Put {name} in --document-url.")
    from skillgrow.scenarios.financial_pdf.parsers.las import Las

    return Las(las_url, document_url)


@app.command()
def check(
    path: Annotated[Path, typer.Argument(help="A profile from any tool, a PDF, or a folder of either.")],
    skill: _SkillOption = None,
    truth: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Expected figures: JSON, CSV, XLSX or a folder.")
    ] = None,
    pdf: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The PDF that the profile was made from.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="A model to ask for its opinion.")] = None,
    base_url: Annotated[str | None, typer.Option(metavar="URL", help="That model's endpoint.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 unless all is accepted.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Decide whether extracted figures can be relied on. Exits 1 if any document is rejected."""
    from skillgrow.kit import active_skill, judging_model
    from skillgrow.scenarios.financial_pdf.quality.checking import Checker
    from skillgrow.scenarios.financial_pdf.quality.survey import check_path, combined

    active = active_skill(_SKILL, skill)
    judge = judging_model(_SKILL, active.folder, model, base_url)
    checker = Checker.load(active.folder, active.setup, truth, judge)
    reviews = check_path(checker, path, pdf)
    document = combined(reviews)
    if as_json:
        print_json(document)
    else:
        _print_reviews(document["documents"])
    if any(review.unreadable for review in reviews):
        raise typer.Exit(2)
    raise typer.Exit(
        int(document["decision"] != "accepted" if strict else document["decision"] == "rejected")
    )


def _print_reviews(reviews: Sequence[dict[str, Any]]) -> None:
    """Among several, an accepted document keeps only what is said of its truth."""
    for review in reviews:
        brief = len(reviews) > 1 and review["decision"] == "accepted"
        say(f"{review['path']}: {review['decision']}", f"bold {_STYLES[review['decision']]}")
        for reason in review["reasons"][1:] if brief else review["reasons"]:
            say(f"  {reason}")
        if review["report"] and not brief:
            say(f"  Report: {review['report']}", "dim")
    if len(reviews) > 1:
        decisions = [review["decision"] for review in reviews]
        say("\n" + ", ".join(f"{decisions.count(name)} {name}" for name in _STYLES if name in decisions))
