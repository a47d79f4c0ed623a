"""A glance at the picture of a page, to tell whether it is worth the seconds that OCR takes."""

from typing import TYPE_CHECKING

from skillgrow.scenarios.financial_pdf.document import Page
from skillgrow.scenarios.financial_pdf.ocr.recognition import (
    in_points,
    read_image,
    render,
    without_seals,
)

if TYPE_CHECKING:
    import numpy as np
    import pymupdf
    from numpy.typing import NDArray

    Boxes = NDArray[np.int32]
    """A row for each box: left, top, width and height, in pixels."""

_SIDE = 1000
"""Pixels on the long side of the page. Ordinary type is then about 10 high."""
_FEWEST_FIGURES = 8
_HEAD_LINES = 5


def shows_table(page: "pymupdf.Page") -> bool:
    """Whether short runs of ink stand in columns, as figures do. The page may lie on its side."""
    import numpy as np

    ink = _ink(page)
    runs = max((_runs(np.ascontiguousarray(each)) for each in (ink, ink.T)), key=_written)
    return _in_columns(runs) >= _FEWEST_FIGURES


def read_head(page: "pymupdf.Page") -> Page:
    """The first lines of a page, where a title would be. Lines of prose are the slowest, and are left out."""
    ink, rect = _ink(page), page.rect
    runs = _runs(ink)
    tops: list[int] = []
    for top in sorted(runs[:, 1]):
        if not tops or top > tops[-1] + 8:
            tops.append(int(top))
    if not tops:
        return Page(page.number + 1, rect.width, rect.height, [], "ocr")
    end = tops[_HEAD_LINES] if len(tops) > _HEAD_LINES else len(ink)
    factor = 2
    zoom = factor * _SIDE / max(rect.width, rect.height)
    image = without_seals(render(page, zoom))
    for left, top, width, height in factor * runs[(runs[:, 2] > 0.68 * ink.shape[1]) & (runs[:, 3] < 15)]:
        image[top : top + height, left : left + width] = 255
    start = factor * max(tops[0] - 20, 0)
    words = read_image(image[start : factor * end])[1]
    words = [word._replace(y0=word.y0 + start, y1=word.y1 + start) for word in words]
    return Page(page.number + 1, rect.width, rect.height, in_points(words, zoom), "ocr")


def _ink(page: "pymupdf.Page") -> "NDArray[np.uint8]":
    """1 where there is print, without the rules of a table."""
    import cv2
    import numpy as np

    grey = render(page, _SIDE / max(page.rect.width, page.rect.height))[:, :, 2]
    ink = cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, 30)
    rules = [cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, 30), (30, 1))]
    return np.asarray(ink > np.maximum(*rules), np.uint8)


def _runs(ink: "NDArray[np.uint8]") -> "Boxes":
    """The boxes of the phrases: ink that is joined across the spaces between words."""
    import cv2
    import numpy as np

    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, 10), np.uint8))
    boxes = np.asarray(cv2.connectedComponentsWithStats(joined)[2][1:, :4], np.int32)
    return boxes[(boxes[:, 3] >= 4) & (boxes[:, 3] < 50) & (boxes[:, 2] >= 14)]


def _written(runs: "Boxes") -> int:
    """The length of the runs that are shaped like lines of text."""
    return int(runs[(runs[:, 2] > 4 * runs[:, 3]) & (runs[:, 3] < 18), 2].sum())


def _in_columns(runs: "Boxes") -> int:
    """How many short runs end where two others near them do. Only near ones count, as a scan may slant."""
    short = runs[(runs[:, 2] < 130) & (runs[:, 3] < 18) & (runs[:, 2] > 2 * runs[:, 3])][:2000]
    right, top = short[:, 0] + short[:, 2], short[:, 1]
    aligned = (abs(right[:, None] - right) <= 3) & (abs(top[:, None] - top) < 70)
    return int((aligned.sum(axis=1) >= 3).sum())
