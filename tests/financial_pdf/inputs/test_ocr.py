"""Scans made here from a known page, read by the real OCR models."""

import io

import pymupdf
import pytest
from PIL import Image

from skillgrow.scenarios.financial_pdf import ocr
from skillgrow.scenarios.financial_pdf.ocr.recognition import read_page

ROWS = [
    ["Total revenue", "12,609.50"],
    ["Cost of sales", "(8,906.01)"],
    ["营业利润", "3,703.49"],
    ["Tax", "-96.60"],
]


def scan(angle):
    """The rows as a picture, under a red seal, with the last figure in red ink."""
    page = pymupdf.open().new_page(width=595, height=300)
    for number, (label, amount) in enumerate(ROWS):
        y = 80 + 36 * number
        page.insert_text((60, y), label, fontname="helv" if label.isascii() else "china-s")
        page.insert_text((400, y), amount, color=(0.8, 0, 0) if amount.startswith("-") else (0, 0, 0))
        page.draw_line((50, y + 8), (500, y + 8))
    page.draw_circle((415, 100), 36, color=(1, 0.1, 0.1), width=3, overlay=False)
    page.insert_text((388, 108), "SEAL", fontsize=20, color=(1, 0.1, 0.1), overlay=False)
    image = page.get_pixmap(dpi=150).pil_image().rotate(angle, Image.BICUBIC, expand=True, fillcolor="white")
    image.save(buffer := io.BytesIO(), "png")
    scanned = pymupdf.open().new_page(width=image.width * 72 / 150, height=image.height * 72 / 150)
    scanned.insert_image(scanned.rect, stream=buffer.getvalue())
    return scanned


needs_ocr = pytest.mark.skipif(not ocr.available(), reason="the ocr extra is not installed")


@pytest.mark.integration
@needs_ocr
@pytest.mark.parametrize(("angle", "turn"), [(0, 0), (-3, 0), (91, 90), (180, 180), (270, 270)])
def test_a_scan_is_read_however_it_lay(angle, turn):
    page = read_page(scan(angle))
    assert (page.source, page.turn) == ("ocr", turn)
    assert [" ".join(word.text for word in line) for line in page.lines] == [" ".join(row) for row in ROWS]


@pytest.mark.integration
@needs_ocr
def test_boxes_are_where_the_words_are_and_a_blank_page_has_none():
    figure = read_page(scan(0)).lines[0][-1]
    assert (figure.x0, figure.y1) == pytest.approx((400, 82), abs=5)
    assert read_page(pymupdf.open().new_page()).words == []
