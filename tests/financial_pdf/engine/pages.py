"""Pages typed as text: a character is 5 points wide, a Chinese one 10, and a line 12 high."""

import re
import textwrap
import unicodedata

import pymupdf

from skillgrow.files.bundled import BUNDLED
from skillgrow.scenarios.financial_pdf.document import DocumentIR, Page, Word
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.statements.extract import extract

SKILL = BUNDLED / "skills" / "financial-pdf"


def width_of(text):
    return sum(10 if unicodedata.east_asian_width(letter) in "WF" else 5 for letter in text)


def words_of(text):
    """A line that begins with `^` is only half a line below the one before."""
    words, y = [], 100
    for line in textwrap.dedent(text).strip("\n").splitlines():
        y += 6 if line.startswith("^") else 12
        line = re.sub(r"^\^", " ", line)
        for match in re.finditer(r"\S+", line):
            x = 40 + width_of(line[: match.start()])
            # A single space is as narrow as in print.
            end = x + width_of(match[0]) + 2.5 * (line[match.end() : match.end() + 2].count(" ") == 1)
            words.append(Word(x, y, end, y + 10, match[0]))
    return words


def statement(title, *rows, unit="", years=("2024", "2023")):
    """A page of (label, amount) or (label, amount, last year's) rows. A label alone is a heading."""
    width = max(40, *(width_of(row[0]) // 5 + 4 for row in rows))

    def line(label, *cells):
        return label + " " * (width - width_of(label) // 5) + "".join(f"{cell:>14}" for cell in cells)

    def figures(*values):
        both = (*values, values[0] - 5)[:2] if values else ()
        return [f"({-value:,})" if value < 0 else f"{value:,}" for value in both]

    return "\n".join([title, unit, line("", *years), *(line(row[0], *figures(*row[1:])) for row in rows)])


def document(*pages, size=(595, 842)):
    return DocumentIR("report.pdf", "0", [Page(n, *size, words_of(text)) for n, text in enumerate(pages, 1)])


def read(*pages, size=(595, 842)):
    return extract(document(*pages, size=size), load_rules(SKILL))


def amounts(extraction, concept):
    return {fact.year: fact.amount for fact in extraction.facts if fact.concept == concept}


def draw(*pages):
    """The same pages as a PDF, in Latin letters."""
    pdf = pymupdf.open()
    for text in pages:
        page = pdf.new_page()
        for number, line in enumerate(textwrap.dedent(text).strip("\n").splitlines()):
            for match in re.finditer(r"\S+(?: \S+)*", line):
                right = match[0][0] in "(0123456789" and match[0][-1] in ")0123456789"
                width = pymupdf.get_text_length(match[0], fontsize=9)
                x = 40 + 5 * match.end() - width if right else 40 + 5 * match.start()
                page.insert_text((x, 110 + 13 * number), match[0], fontsize=9)
    return pdf


INCOME = """
    Harbour Lamps Inc.
    Consolidated Statements of Income
    (In thousands of US dollars)
                                            2024        2023
    Revenue                               91,682      80,458
    Cost of sales                       (40,100)    (35,200)
    Gross profit                          51,582      45,258
    Design costs                        (11,020)     (9,310)
    Operating income                      40,562      35,948
    Income tax expense                   (8,112)     (7,190)
    Net income                            32,450      28,758
"""
