"""Tables of any kind, drawn here and read back."""

from pathlib import Path

import pymupdf
import pytest

from benchmarks.tables_icdar import relations
from skillgrow.errors import InputError
from skillgrow.scenarios.financial_pdf.reading.file import read_pdf
from skillgrow.scenarios.financial_pdf.tables.find import find_tables
from skillgrow.scenarios.financial_pdf.tables.plumber import read_pages

BUNDLED = Path(__file__).parents[3] / "replay_cases" / "financial-pdf"
PROSE = "The harvest was later than usual and most of the growers sold their crop through the society."
BODY = [["North", "120", "1,300"], ["South", "95", "(870)"], ["East", "40", "410"], ["West", "7", "66"]]


@pytest.fixture
def page():
    with pymupdf.open() as document:
        yield document.new_page()


def write(page, rows, xs=(72, 220, 320), top=100, pitch=16):
    for number, row in enumerate(rows):
        for x, text in zip(xs, row, strict=False):
            page.insert_text((x, top + number * pitch), text, fontsize=10)


def rule(page, *lines):
    for x0, y0, x1, y1 in lines:
        page.draw_line((x0, y0), (x1, y1))


def tables(page, folder, **options):
    page.parent.save(folder / "page.pdf")
    return find_tables(folder / "page.pdf", read_pdf(folder / "page.pdf").pages, **options)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_ruled_table_with_merged_cells(page, tmp_path, rotation):
    write(page, [["Region", "Apples"], ["", "Tonnes", "Value"], ["North", "1", "2"], ["", "3", "4"]])
    rule(page, *[(70, y, 400, y) for y in (88, 120, 152)], *[(215, y, 400, y) for y in (104, 136)])
    rule(page, *[(x, 88, x, 152) for x in (70, 215, 400)], (315, 104, 315, 152))
    page.set_rotation(rotation)
    (grid,) = tables(page, tmp_path)
    assert grid.ruled
    assert grid.headings() == ["Region", "Apples / Tonnes", "Apples / Value"]
    assert grid.body() == [["North", "1", "2"], ["North", "3", "4"]]


def test_an_unruled_table_between_paragraphs(page, tmp_path):
    write(page, [[PROSE], ["", "Harvest of the year just ended"], ["Region", "Tonnes", "Value"], *BODY[:3]])
    write(page, [["West, with the"], ["islands", "7", "66"], [PROSE]], top=196, pitch=13)
    (grid,) = tables(page, tmp_path)
    over = "Harvest of the year just ended"
    assert grid.headings() == ["Region", f"{over} / Tonnes", f"{over} / Value"]
    assert grid.body() == [*BODY[:3], ["West, with the islands", "7", "66"]]


def test_rows_are_found_where_only_the_columns_are_ruled(page, tmp_path):
    write(page, [["Region", "Tonnes", "Value"], *BODY])
    rule(page, *[(70, y, 400, y) for y in (88, 104, 170)], *[(x, 88, x, 170) for x in (70, 215, 315, 400)])
    assert [grid.body() for grid in tables(page, tmp_path)] == [BODY]


def test_stripes_do_not_cut_a_table_up(page, tmp_path):
    for top in (105, 121, 153):
        for left, right in ((70, 215), (215, 315), (315, 400)):
            page.draw_rect((left, top, right, top + 16), color=None, fill=(0.8, 0.9, 1))
    write(page, [["Region", "Tonnes", "Value"], *BODY])
    assert [grid.body() for grid in tables(page, tmp_path)] == [BODY]


def test_prose_beside_a_table_is_not_a_column_of_it(page, tmp_path):
    write(page, [["Region", "Tonnes", "Value"], *BODY], xs=(72, 150, 220))
    write(page, [[PROSE[:52]]] * 7, xs=(300,))
    assert [grid.body() for grid in tables(page, tmp_path)] == [BODY]


def test_prose_and_lists_are_not_tables(page, tmp_path):
    page.insert_textbox((72, 300, 230, 600), PROSE * 5, align=pymupdf.TEXT_ALIGN_JUSTIFY)
    write(page, [[f"{number}.", "Pick the apples"] for number in range(1, 6)], xs=(72, 110))
    assert tables(page, tmp_path) == []


@pytest.mark.parametrize(("amount", "confirmed"), [("1,234,567,890,123,456,789", False), ("1", True)])
def test_doubtful_columns_are_put_to_the_second_reader(page, tmp_path, amount, confirmed):
    rows = [["Region", "Tonnes", "Value"], *BODY, ["Far", "not measured in this year"], *BODY]
    write(page, [*rows, ["Rest", amount], *BODY], xs=(72, 180, 260))
    assert [grid.sure for grid in tables(page, tmp_path)] == [False]
    assert [grid.sure for grid in tables(page, tmp_path, cross_check=True)] == [confirmed]


def test_a_bundled_statement_keeps_its_two_level_header():
    pdf = BUNDLED / "zh-lanting-2024.pdf"
    (grid,) = find_tables(pdf, read_pdf(pdf).pages[:1])
    assert grid.headings()[2:4] == ["合并 / 2023年12月31日", "公司 / 2024年12月31日"]


def test_both_readers_see_the_same_words_and_neither_the_watermark():
    pdf = BUNDLED / "en-elmsgate-2024.pdf"
    ours, theirs = read_pdf(pdf).pages[1], read_pages(pdf)[1]
    assert theirs.number == 2
    assert sorted(word.text for word in theirs.words) == sorted(word.text for word in ours.words)
    assert "DRAFT" not in {word.text for word in theirs.words}


def test_the_second_reader_refuses_a_damaged_file_in_words(tmp_path):
    (tmp_path / "bad.pdf").write_bytes(b"%PDF-1.7 nothing")
    with pytest.raises(InputError, match="pdfplumber cannot read it"):
        read_pages(tmp_path / "bad.pdf")


def test_adjacency_skips_blank_cells_and_counts_a_merged_one_once():
    cells = [(0, 2, 0, "a"), (0, 2, 1, " "), (0, 2, 2, "b c"), (2, 3, 0, "d")]
    table = [(range(top, bottom), range(x, x + 1), text) for top, bottom, x, text in cells]
    assert relations([table]) == {("a", "bc", "right"): 1, ("a", "d", "below"): 1}
