from pathlib import Path

import pytest

from skillgrow.errors import InputError
from skillgrow.scenarios.financial_pdf.parsers.inputs import read_input
from skillgrow.scenarios.financial_pdf.parsers.markup import GridCell, parse_html, parse_markdown
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from tests.financial_pdf.outputs.samples import SKILL

NAMED = {"revenue", "net_income"}


def facts(name, text, encoding="utf-8"):
    Path(name).write_text(text, encoding=encoding)
    extraction = read_input(Path(name), load_rules(SKILL))[1]
    return {(fact.concept, fact.year): str(fact.amount) for fact in extraction.facts if fact.concept in NAMED}


def test_merged_cells_keep_their_columns_without_closing_tags():
    html = "<table><tr><td rowspan=2>A<td colspan=2>B<tr><td>C<br>D<td>1<sup>(a)</sup>"
    grid = [[GridCell("A", 0), GridCell("B", 1, 2)], [GridCell("C D", 1), GridCell("1", 2)]]
    assert parse_html(html) == {1: [grid]}


def test_pages_and_hidden_text():
    text = "1. One\n\n<!-- page 7 -->\n\n**Two**<script>x</script>\fThree"
    assert parse_markdown(text) == {1: ["1. One"], 7: ["Two"], 8: ["Three"]}


def test_html_as_filings_set_it_with_signs_in_cells_of_their_own():
    def row(label, *figures):
        cells = (f"<td>$</td><td>{f.rstrip(')')}</td><td>{')' * f.endswith(')')}</td>" for f in figures)
        return f"<tr><td>{label}</td>{''.join(cells)}</tr>"

    html = f"""<h2>Consolidated Statements of Operations</h2><p>(In millions)</p><table>
        <tr><td></td><td colspan="6">Year Ended December&nbsp;31,</td></tr>
        <tr><td></td><td colspan="3">2024</td><td colspan="3">2023</td></tr>
        {row("Net sales", "1,200", "950")}{row("Net income (loss)", "(1,034)", "12")}</table>"""
    assert facts("x.html", html) == {
        ("revenue", "2024"): "1200000000",
        ("revenue", "2023"): "950000000",
        ("net_income", "2024"): "-1034000000",
        ("net_income", "2023"): "12000000",
    }


def test_a_caption_run_together_and_a_table_cut_by_a_page_break():
    text = """# **HARBOUR LTD. CONSOLIDATED STATEMENTS OF OPERATIONS Years ended June 30, 2024 and 2023 \
(dollars and shares in thousands, except per share data)**

||2024|2023|
|---|---|---|
|Revenues|$ 44,538$|37,403|
|Selling, general and administrative expenses, and other costs|40,000|36,000|

7

|Income tax expense|1,500|1,100|
|---|---|---|
|Net income|3,038|303|
"""
    assert facts("x.md", text) == {
        ("revenue", "2024"): "44538000",
        ("revenue", "2023"): "37403000",
        ("net_income", "2024"): "3038000",
        ("net_income", "2023"): "303000",
    }


def test_chinese_markdown_with_an_html_table_in_a_legacy_encoding():
    text = """## 合并利润表
2024年度
单位：万元

<table><tr><td>项目</td><td>附注</td><td>本期金额</td><td>上期金额</td></tr>
<tr><td>一、营业收入</td><td>五、31</td><td>1,258.36</td><td>1,100.00</td></tr>
<tr><td>四、净利润</td><td></td><td>-20.50</td><td></td></tr></table>"""
    assert facts("x.md", text, "gbk") == {
        ("revenue", "2024"): "12583600",
        ("revenue", "2023"): "11000000",
        ("net_income", "2024"): "-205000",
    }


def test_an_empty_file_is_named():
    with pytest.raises(InputError, match=r"x\.md: it holds no text"):
        facts("x.md", "\n")
