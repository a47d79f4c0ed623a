"""One small set of books, as a PDF, as Markdown and as another tool's profile."""

import json

import pymupdf
from typer.testing import CliRunner

from skillgrow.files.bundled import BUNDLED
from skillgrow.scenarios.financial_pdf.commands import app

SKILL = BUNDLED / "skills" / "financial-pdf"
UNIT = "(in thousands of US dollars)"
YEARS = ("2024", "2023")
BOOKS = {
    "Consolidated Statements of Income": [
        ("Revenue", "9,400", "8,100"),
        ("Cost of sales", "5,200", "4,700"),
        ("Gross profit", "4,200", "3,400"),
        ("Administrative expenses", "2,350", "3,720"),
        ("Income before income taxes", "1,850", "(320)"),
        ("Income tax expense", "410", "45"),
        ("Net income", "1,440", "(365)"),
    ],
    "Consolidated Balance Sheets": [
        ("Cash and cash equivalents", "1,120", "980"),
        ("Receivables", "2,230", "2,140"),
        ("Total current assets", "3,350", "3,120"),
        ("Equipment", "4,480", "4,010"),
        ("Total assets", "7,830", "7,130"),
        ("Total liabilities", "3,060", "3,800"),
        ("Total equity", "4,770", "3,330"),
    ],
}


def books(**changes):
    """The books, with rows replaced: `Total_equity=[("Total equity", "1", "2")]`."""
    return {
        title: [new for row in rows for new in changes.get(row[0].replace(" ", "_"), [row])]
        for title, rows in BOOKS.items()
    }


UNBALANCED = books(Total_equity=[("Total equity", "4,170", "3,330")])


def write_pdf(path, statements=BOOKS, company="Harbour Lamps Inc."):
    path.parent.mkdir(parents=True, exist_ok=True)
    with pymupdf.open() as document:
        for title, rows in statements.items():
            page = document.new_page()
            for top, text, size in ((64, company, 11), (90, title, 13), (110, UNIT, 9)):
                page.insert_text((72, top), text, fontsize=size)
            for number, (label, *cells) in enumerate([("", *YEARS), *rows]):
                page.insert_text((72, 140 + 18 * number), label, fontsize=10)
                for right, cell in zip((430, 520), cells, strict=True):
                    left = right - pymupdf.get_text_length(cell, fontsize=10)
                    page.insert_text((left, 140 + 18 * number), cell, fontsize=10)
        document.save(path)
    return path


def markdown_pages(statements=BOOKS):
    return [
        f"# {title}\n\n{UNIT}\n\n| | {' | '.join(YEARS)} |\n|---|--:|--:|\n"
        + "".join(f"| {' | '.join(row)} |\n" for row in rows)
        for title, rows in statements.items()
    ]


def write_foreign_profile(folder, statements=BOOKS, **summary):
    metrics = [
        {
            "statement": title,
            "item": label,
            "period": year,
            "value": cell,
            "normalized_value": cell.replace(",", "").replace("(", "-").replace(")", ""),
        }
        for title, rows in statements.items()
        for label, *cells in rows
        for year, cell in zip(YEARS, cells, strict=True)
    ]
    files = {
        "raw/parsed.md": "\n".join(markdown_pages(statements)),
        "normalized/normalized_tables.json": json.dumps({"tables": []}),
        "normalized/financial_summary.json": json.dumps({"company": None, "metrics": metrics} | summary),
        "evaluation/quality_checks.json": json.dumps({"theirs": True}),
        "meta/run_meta.json": json.dumps({"skill_name": "other", "status": "success", "elapsed": 3}),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def pdf(*arguments):
    """Run `skillgrow pdf ... --json`. Gives the exit code and the document."""
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    return result.exit_code, json.loads(result.stdout)


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def amounts(profile):
    facts = read(profile / "normalized/financial_summary.json")["facts"]
    return {(fact["concept"], fact["year"]): fact["amount"] for fact in facts}
