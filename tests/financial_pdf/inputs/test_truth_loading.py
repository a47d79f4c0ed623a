"""Folders of PDFs with truth files, truth tables and analysts' workbooks."""

import json
from decimal import Decimal
from unittest import mock

import openpyxl
import pytest

from skillgrow.errors import InputError
from skillgrow.protocols import Setup
from skillgrow.scenarios.financial_pdf.truth import (
    TruthSource,
    item_key,
    load_cases,
    loading,
    owners,
    truth_of,
)
from tests.shared import DATA, needs_shared

LONG = "document,item,period,expected\n"
REVENUE = {"item": "revenue", "period": "2024", "expected": "1200"}


@pytest.fixture
def folder(tmp_path):
    for name in ("acme.pdf", "bolt.pdf"):
        (tmp_path / name).touch()
    return tmp_path


def setup(decimal=None, **options):
    return Setup(cache=None, sandbox=None, options={"truth": options}, decimal=decimal)


def load(folder, text=None, **options):
    if text is not None:
        (folder / "truth.csv").write_text(text, "utf-8")
    return load_cases(folder, setup(**options))


def amounts(found):
    return {
        (case.id, item_key(entry.item), entry.period): entry.expected
        for case in found.cases
        for entry in truth_of(case).entries
    }


def problems(found):
    return {each.id: each.message for each in found.unreadable}


def write_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def test_a_linked_folder_is_read_and_a_table_below_the_top_is_named(folder, tmp_path_factory):
    archive = tmp_path_factory.mktemp("archive")
    (archive / "cog.pdf").touch()
    (archive / "more.csv").write_text(LONG + "acme,revenue,2024,7\n")
    (folder / "old").symlink_to(archive)
    found = load(folder, LONG + "cog,revenue,2024,5\n")
    assert amounts(found) == {("old/cog", "revenue", "2024"): 5}
    (warning,) = found.warnings
    assert "more.csv" in warning and "move it to the top" in warning


def test_a_truth_file_gives_its_settings_and_none_of_its_hints(folder):
    hints = {"label": "Net sales", "printed": "1.2", "page": 7, "statement": "income_statement"}
    data = {"issuer": "Acme", "scale": 1000, "critical": True, "split": "holdout", "tags": ["annual"]}
    (folder / "acme.json").write_text(json.dumps(data | {"verified": False, "metrics": [REVENUE | hints]}))
    acme, bolt = load(folder).cases
    assert acme.expected == {"entries": [REVENUE]}
    assert (acme.group, acme.critical, acme.split) == ("Acme", True, "holdout")
    assert acme.tags == ("annual", "unverified")
    assert (bolt.files, bolt.expected) == ((folder / "bolt.pdf",), None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"metrics": [', "not valid JSON"),
        ("[1]", 'no "metrics"'),
        ('{"issuer": "Acme", "metrcs": [{}]}', 'Did you mean "metrics"'),
        ('{"metrics": [{"item": "revenue", "period": 2024}]}', "expected"),
        (json.dumps({"metrics": [REVENUE | {"period": "lately"}]}), "metric 1"),
        (json.dumps({"metrics": [REVENUE, REVENUE | {"expected": 5}]}), "but 1,200"),
        (json.dumps({"metrics": [REVENUE], "split": "test"}), "split"),
    ],
)
def test_a_bad_truth_file_sets_aside_only_its_own_case(folder, text, cause):
    (folder / "acme.json").write_text(text)
    found = load(folder)
    assert [case.id for case in found.cases] == ["bolt"]
    assert "acme.json" in problems(found)["acme"]
    assert cause in problems(found)["acme"]


def test_a_missing_pdf_is_reported_with_the_nearest_name(folder):
    found = load(folder, LONG + "acmee.pdf,revenue,2024,1\nbolt.pdf,revenue,2024,2\n")
    assert 'Did you mean "acme.pdf"' in problems(found)["acmee"]
    assert amounts(found) == {("bolt", "revenue", "2024"): 2}


def test_a_case_may_expect_an_error(folder):
    (folder / "acme.json").write_text('{"expect_error": "password"}')
    found = load(folder, "document,item,period,expected,expect_error,critical\nbolt,,,,empty,yes\n")
    assert [(case.expect_error, case.critical) for case in found.cases] == [
        ("password", False),
        ("empty", True),
    ]


def test_general_case_files_are_read_beside_truth_files(folder):
    (folder / "cases.yaml").write_text("- {id: own, files: [acme.pdf], checks: [{contains: x}]}")
    assert [case.id for case in load(folder).cases] == ["own", "bolt"]
    assert load_cases(folder / "cases.yaml", setup()) is None


def test_one_pdf_or_one_truth_file_is_one_case(folder):
    (folder / "acme.json").write_text(json.dumps({"metrics": [REVENUE]}))
    for name in ("acme.pdf", "acme.json"):
        found = load_cases(folder / name, setup())
        assert (len(found.cases), amounts(found)) == (1, {("acme", "revenue", "2024"): 1200})


SAME_FIGURES = {
    "long": LONG + "acme.pdf,revenue,2024,1200.5\nacme.pdf,revenue,2023,-30\nbolt.pdf,rd_expense,2024,7\n",
    "as saved": "\ufeffPeer review;;;\n\nFile;ITEM;Fiscal Year;Value\r\n"
    "ACME.PDF;Revenue;31.12.2024;1.200,5\r\n"
    ";;FY23;(30)\r\n;;;\r\nbolt;R&D expense;2024;7\r\nTotal;;;1.177,5\r\n",
    "years across": "Company,Line item,2025E,2024,2023,YoY\n"
    "Acme,Revenue,9,1200.5,-30,3%\nBolt,R&D expense,9,7,n/a,\n",
    "items across": "公司,年份,Revenue,R&D expense,备注\n"
    "acme,2024年,1200.5,,ok\n,2023年,-30,-,\nbolt,2024年,,7,\n",
    "companies across": "item,year,Acme,Bolt\nrevenue,2024,1200.5,\nrevenue,2023,-30,\nrd_expense,2024,,7\n",
    "joined headings": "company,Revenue 2024,Revenue FY23,rd_expense_2024\nacme,1200.5,-30,\nbolt,,,7\n",
    "items over years": ",Revenue,,R&D expense\ncompany,2024,2023,2024\nacme,1200.5,-30,\nbolt,,,7\n",
    "companies over years": ",Acme,,Bolt\n,2024,2023,2024\nRevenue,1200.5,-30,\nR&D expense,,,7\n",
}


@pytest.mark.parametrize("layout", SAME_FIGURES)
def test_every_layout_gives_the_same_truth(folder, layout):
    found = load(folder, SAME_FIGURES[layout])
    assert not found.unreadable
    assert amounts(found) == {
        ("acme", "revenue", "2024"): Decimal("1200.5"),
        ("acme", "revenue", "2023"): -30,
        ("bolt", "rd_expense", "2024"): 7,
    }


def test_a_workbook_with_a_sheet_for_each_company(folder):
    first = [
        ["Exported", "2025-03-01"],
        [None, "FY2024", "FY2023", "Q4 2024"],
        ["Sales", 1200.5, 1100, 300.1],
        ["COGS", 700.2, 650.9],
        ["Net income", 80.4, -3.3],
        ["EPS", 1.25],
        ["Margin", 0.4],
        [],
        ["Balance sheet", "FY2023", "FY2024"],
        ["Inventories (USD '000)", 5, 6],
    ]
    write_workbook(
        folder / "peers.xlsx", Notes=[["Ask Finance"]], First=first, Second=[["项目", 2024], ["研发费用", 7]]
    )
    documents = {"acme.pdf": "First", "b*": "second"}
    options = {
        "unit": "millions",
        "signs": "costs-positive",
        "items": {"sales": "revenue"},
        "ignore": ["margin"],
    }
    found = load(folder, documents=documents, **options)
    assert [case.group for case in found.cases] == ["First", "Second"]
    entries = {(e.item, e.period): e for case in found.cases for e in truth_of(case).entries}
    assert len(entries) == 10
    assert entries["revenue", "2024"].matches(Decimal(1_200_549_000))
    assert not entries["revenue", "2024"].matches(Decimal(1_200_551_000))
    assert entries["COGS", "2024"].matches(Decimal(-700_200_000))
    assert not entries["Net income", "2024"].matches(Decimal(-80_400_000))
    assert entries["EPS", "2024"].expected == Decimal("1.25")
    assert entries["Inventories", "2024"].expected == 6000
    assert entries["研发费用", "2024"].expected == 7_000_000


@pytest.mark.parametrize(
    "text",
    [
        "Acme\n,2024\nRevenue,5\n\nBolt\n,2024\nRevenue,7\n",
        ",2024\nAcme\nIncome statement\nRevenue,5\nBolt\nRevenue,7\n",
        "Acme,2024,2023\nRevenue,5\nBolt,2024,2023\nRevenue,7\n",
        "Ticker,Year,Revenue\nACME,2024,5\nBOLT,2024,7\n",
        "Company,Year,Revenue\nAcme Inc.,2024,5\nThe Bolt Holdings plc,2024,7\n",
        "Report,Line,FY,Figure\nacme.pdf,Revenue,2024,5*\nbolt.pdf,Revenue,2024 restated,7\n",
        "company,item,2024\nAcme,Revenue,5\nAcme,ROE %,41\nAcme,P/E,9.5x\nBolt,Revenue,7\nBolt,Total,7\n",
    ],
)
def test_a_company_may_be_named_in_many_ways_and_ratios_are_left_out(folder, text):
    found = load(folder, text)
    assert not found.unreadable
    assert amounts(found) == {("acme", "revenue", "2024"): 5, ("bolt", "revenue", "2024"): 7}


@pytest.mark.parametrize(
    "text",
    [
        "company,item,2024 ($m)\nAcme,Revenue,5\n",
        "company,item,2024\nAcme,Revenue,5\n\nAll figures in USD millions\n",
        "company,item,2024,unit\nAcme,Revenue,5000,1000\n",
        "company,item,2024,scale\nAcme,Revenue,5,millions\n",
        "company,item,2024,scale\nAcme,Revenue,5000000,1000\n",
        "Acme\n,FY,FY\n$m,2024,2023\nRevenue,5\n",
        "Bolt (in thousands)\n,2024\nRevenue,\nCash,-\nAcme (in millions)\n,2024\nRevenue,5\n",
    ],
)
def test_a_unit_may_be_stated_in_many_places(folder, text):
    assert amounts(load(folder, text)) == {("acme", "revenue", "2024"): 5_000_000}


def test_an_unknown_unit_and_figures_of_no_company_are_not_guessed_at(folder):
    found = load(folder, "company,item,2024,unit\nacme,Revenue,5,milions\nbolt,Revenue,7,USD\n")
    assert '"milions" is not a unit' in problems(found)["acme"]
    assert "Add a document or a company column" in problems(load(folder, ",2024\nRevenue,5\n"))["truth"]


def test_a_cell_shown_as_a_percentage_is_left_out(folder):
    book = openpyxl.Workbook()
    for row in (["", 2024], ["Gross margin", 0.43], ["Revenue", 5]):
        book.active.append(row)
    book.active["B2"].number_format = "0.0%"
    book.save(folder / "acme.xlsx")
    assert amounts(load(folder)) == {("acme", "revenue", "2024"): 5}


def test_a_workbook_for_each_company_with_a_sheet_for_each_statement(folder):
    write_workbook(
        folder / "Acme.xlsx",
        Income=[["", 2024], ["revenue", 5]],
        Balance=[["", 2024], ["cash", 6]],
        Workings=[["x", 1, 2, 3]],
    )
    found = load(folder)
    assert amounts(found) == {("acme", "revenue", "2024"): 5, ("acme", "cash", "2024"): 6}
    assert 'sheet "Workings": no header row' in problems(found)["Workings"]
    assert not load(folder, ignore=["workings"]).unreadable


def test_a_table_keyed_by_label_keeps_labels_and_amounts_as_printed(folder):
    found = load(folder, LONG + "acme,Sales (in millions),2024,12\n", keyed_by="label", unit="thousands")
    truth = truth_of(found.cases[0])
    assert truth.keyed_by == "label"
    assert [(entry.item, entry.expected) for entry in truth.entries] == [("Sales (in millions)", 12)]


def test_a_dropped_zero_does_not_loosen_the_precision(folder):
    found = load(folder, "company,item,2024,2023,2022\nacme,a,1.1,2.2,3.3\nacme,b,4.4,5.5,6\n", unit="万元")
    assert {entry.tolerance for entry in truth_of(found.cases[0]).entries} == {500}


def test_a_unit_in_the_title_is_used_and_may_not_contradict_the_declared_one(folder):
    text = "单位：万元\n" + LONG + "acme,revenue,2024,3\n"
    assert amounts(load(folder, text)) == {("acme", "revenue", "2024"): 30_000}
    assert "1,000,000 is declared" in problems(load(folder, text, unit="millions"))["truth.csv"]


def test_a_companys_years_are_shared_out_among_its_reports(tmp_path):
    for name in ("Acme 2022 report.pdf", "Acme 2024 report.pdf"):
        (tmp_path / name).touch()
    text = "company,item,2024,2023,2022\nAcme,revenue,4,3,2\n"
    found = load(tmp_path, text)
    assert {(case[5:9], year) for case, _, year in amounts(found)} == {
        ("2024", "2024"),
        ("2024", "2023"),
        ("2022", "2022"),
    }
    assert {case.group for case in found.cases} == {"Acme"}
    declared = load(tmp_path, text, documents={"*2024*": {"company": "Acme", "years": [2024]}})
    assert list(amounts(declared).values()) == [4]


def test_a_declared_name_with_brackets_is_that_file(folder):
    (folder / "[2024] Report.pdf").touch()
    text = "company,item,period,expected\nCog,revenue,2024,1200\n"
    found = load(folder, text, documents={"[2024] report.pdf": "Cog"})
    assert amounts(found) == {("[2024] Report", "revenue", "2024"): 1200}


def test_a_truth_file_is_not_compared_with_every_pdf(tmp_path):
    for number in range(60):
        (tmp_path / f"r{number}.pdf").touch()
        (tmp_path / f"r{number}.json").write_text(json.dumps({"metrics": [REVENUE]}))
    with mock.patch.object(owners, "item_key", wraps=item_key) as keyed:
        assert len(amounts(load(tmp_path))) == 60
    assert keyed.call_count < 10 * 60


def test_a_company_that_fits_two_names_is_not_guessed(folder):
    for name in ("delta-air-2024.pdf", "delta-foods-2023.pdf"):
        (folder / name).touch()
    assert "options.truth" in problems(load(folder, "company,item,2024\nDelta,revenue,1\n"))["Delta"]


@pytest.mark.parametrize(
    ("rows", "where", "cause"),
    [
        (
            'acme,a,2024,"1.234,5"\nacme,b,2024,"1,234.5"',
            "truth.csv",
            'row 3: "1.234,5" and "1,234.5" both occur',
        ),
        ("acme,a,2024,1,234", "acme", "row 2: it has more cells"),
        ("acme,a,2024,#REF!", "acme", 'row 2: "#REF!" is not an amount'),
        ("acme,a,soon,1", "acme", 'row 2: the period "soon"'),
    ],
)
def test_what_is_unclear_names_the_row_and_the_cause(folder, rows, where, cause):
    assert cause in problems(load(folder, f"{LONG}{rows}\n"))[where]


def test_a_declared_decimal_mark_settles_the_doubt(folder):
    text = LONG.replace(",", ";") + "acme;a;2024;1.234\n"
    assert "Set decimal" in problems(load(folder, text))["truth.csv"]
    assert list(amounts(load(folder, text, decimal=",")).values()) == [1234]


def test_a_table_with_no_header_and_a_misspelt_option_are_refused(folder):
    (folder / "truth.csv").write_text("document,item,period,expcted\nacme,a,2024,1\n")
    with pytest.raises(InputError, match="no header row"):
        load_cases(folder / "truth.csv", setup())
    with pytest.raises(InputError, match='Did you mean "signs"'):
        load(folder, sign="printed")


def test_truth_for_a_document_that_is_elsewhere(tmp_path):
    (tmp_path / "truth.csv").write_text(SAME_FIGURES["long"])
    for source in (tmp_path, tmp_path / "truth.csv"):
        truth = TruthSource(source, setup())
        assert [entry.item for entry in truth.about("bolt.pdf").entries] == ["rd_expense"]
        assert not truth.about("other.pdf").entries


@pytest.mark.parametrize("document", ["bolt", "bolt.md", "bolt.PDF"])
def test_what_a_parser_wrote_has_the_truth_of_its_pdf(folder, document):
    load(folder, SAME_FIGURES["long"])
    assert len(TruthSource(folder, setup()).about(document).entries) == 1


@needs_shared
def test_the_shared_truth_loads():
    filings, line_items = (load_cases(DATA / name, setup()) for name in ("filings", "line-items"))
    assert (len(filings.cases), len(amounts(filings)), filings.unreadable) == (54, 1693, ())
    assert {truth_of(case).keyed_by for case in line_items.cases} == {"label"}
    assert sum(len(truth_of(case).entries) for case in line_items.cases) == 131
    assert sum("synthetic" in case.tags for case in line_items.cases) == 5


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("bolt.json", json.dumps({"document": "acme.pdf", "metrics": [REVENUE]}), "utf-8"),
        ("bolt.json", json.dumps({"document": "ACME", "metrics": [REVENUE]}), "utf-16"),
        ("bolt.yaml", f"document: acme.pdf\nmetrics: [{REVENUE}]", "utf-8"),
        ("bolt.yaml", f"{{document: acme, metrics: [{REVENUE}]}}", "utf-8"),
        ("bolt.csv", LONG + "acme,revenue,2024,1200", "utf-8"),
    ],
)
def test_truth_that_is_named_after_another_pdf_is_found_for_one_alone(folder, name, text, encoding):
    (folder / name).write_text(text, encoding)
    source = TruthSource(folder, setup())
    assert [entry.expected for entry in source.about(folder / "acme.pdf", alone=True).entries] == [1200]
    assert not source.about(folder / "bolt.pdf", alone=True).entries
    assert source.about("acme.pdf", alone=True) == source.about("acme.pdf")


@pytest.mark.parametrize("named", [{}, {"document": "bolt.pdf"}])
def test_for_one_pdf_alone_the_truth_of_others_is_not_parsed(folder, named):
    (folder / "acme.json").write_text(json.dumps({"metrics": [REVENUE]}))
    (folder / "bolt.json").write_text(json.dumps(named | {"metrics": [REVENUE]}))
    with mock.patch.object(loading, "read_document", wraps=loading.read_document) as read:
        assert TruthSource(folder, setup()).about(folder / "acme.pdf", alone=True).entries
    assert read.call_args_list == [mock.call(folder / "acme.json")]
