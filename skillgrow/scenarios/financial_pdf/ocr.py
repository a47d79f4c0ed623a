"""Words from a scanned page, through the optional `ocr` extra. The models come in its wheel."""

import os
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from skillgrow.errors import HarnessError, InputError
from skillgrow.scenarios.financial_pdf.document import Page, Word

if TYPE_CHECKING:
    import numpy as np
    import pymupdf
    from numpy.typing import NDArray

    _Image = NDArray[np.uint8]

_LONG_SIDE = 2000
"""Pixels. The detector scales anything larger down to this."""
_MAX_SKEW = 5.0
_SURE = 0.85
"""The mean confidence under which a page is tried the other way up."""


def available() -> bool:
    return all(find_spec(module) for module in ("rapidocr", "onnxruntime"))


def read_page(page: "pymupdf.Page") -> Page:
    """Recognise a page, whichever way up it was scanned. Boxes are on the straightened page."""
    if not available():
        raise InputError(
            "this page is an image, and OCR is not installed.",
            file=page.parent.name,
            place=f"page {page.number + 1}",
            hint='Install the ocr extra: pip install "skillgrow[ocr]".',
        )
    engine = _engine()
    zoom = _LONG_SIDE / max(page.rect.width, page.rect.height)
    turn, found = _upright(engine, _without_seals(_render(page, zoom)))
    words = [Word(x0 / zoom, y0 / zoom, x1 / zoom, y1 / zoom, text) for x0, y0, x1, y1, text in found]
    width, height = (page.rect.height, page.rect.width) if turn % 180 else (page.rect.width, page.rect.height)
    return Page(page.number + 1, width, height, words, "ocr", turn)


@cache
def _engine() -> Any:
    # ONNX Runtime reports its use over the network unless this is set before it loads.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        from rapidocr import RapidOCR
    except ImportError as error:
        raise HarnessError(
            f"OCR is installed but does not load ({error}).",
            hint="On a server with no display libraries, install opencv-python-headless.",
        ) from error
    # The line classifier turns figures such as 609 upside down, so whole pages are turned instead.
    settings = {"log_level": "error", "use_cls": False, "return_word_box": True, "text_score": 0.0}
    return RapidOCR(params={f"Global.{name}": value for name, value in settings.items()})


def _render(page: "pymupdf.Page", zoom: float) -> "_Image":
    import numpy as np
    import pymupdf

    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom))
    pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, 3)
    return pixels[:, :, ::-1].copy()


def _without_seals(image: "_Image") -> "_Image":
    """Fade red ink within the outline of a company seal. Red figures elsewhere are left as they are."""
    import cv2

    red = image[:, :, 2]
    reddish = (red.astype(int) - image[:, :, :2].max(axis=2) > 40).astype("uint8")
    joined = cv2.dilate(reddish, cv2.getStructuringElement(cv2.MORPH_RECT, (5, 5)))
    for x, y, width, height, area in cv2.connectedComponentsWithStats(joined)[2][1:]:
        if (
            all(1 / 25 < side / _LONG_SIDE < 1 / 4 for side in (width, height))
            and area < 0.6 * width * height
        ):
            patch = red[y : y + height, x : x + width]
            image[y : y + height, x : x + width] = cv2.convertScaleAbs(patch, alpha=1.3)[:, :, None]
    return image


def _upright(engine: Any, image: "_Image") -> tuple[int, list[Word]]:
    """The clockwise turn at which the page reads best, and its words."""
    import numpy as np

    tries = []
    for turn in (0, 90, 270, 180):
        result = engine(_straightened(np.ascontiguousarray(np.rot90(image, -turn // 90))))
        if not getattr(result, "txts", None):
            return 0, []
        sides = np.ptp(result.boxes, axis=1)
        lengths = [len(text) for text in result.txts]
        # The recogniser reads a line that runs down the page as well as a level one.
        confidence = np.average(np.array(result.scores) * (sides[:, 1] < 2 * sides[:, 0]), weights=lengths)
        tries.append((confidence, turn, result))
        if confidence >= _SURE:
            break
    _, turn, result = max(tries, key=lambda each: each[0])
    lines = zip(result.txts, result.scores, result.boxes, result.word_results, strict=True)
    return turn, [
        word for text, score, box, pieces in lines if score >= 0.5 for word in _words(text, box, pieces)
    ]


def _straightened(image: "_Image") -> "_Image":
    """Turn the page by the small angle at which its ink falls into the sharpest rows."""
    import cv2
    import numpy as np

    ink = cv2.threshold(image.min(axis=2), 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    ys, xs = (axis[:: len(axis) // 100_000 + 1] for axis in np.nonzero(ink))
    if not len(ys):
        return image

    def sharpness(degrees: float) -> float:
        rows = np.bincount((ys - xs * np.tan(np.radians(degrees)) + _LONG_SIDE).round().astype(int))
        return float(np.square(np.diff(rows)).sum())

    skew = max(np.arange(-_MAX_SKEW, _MAX_SKEW, 0.1), key=sharpness)
    if abs(skew) < 0.15:
        return image
    matrix = cv2.getRotationMatrix2D((float(xs.mean()), float(ys.mean())), float(skew), 1)
    turned = cv2.warpAffine(image, matrix, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return turned.astype(np.uint8)


def _words(text: str, box: Any, pieces: Any) -> Iterator[Word]:
    """Split a recognised line at its spaces. `pieces` are its words, or its characters, with their boxes."""
    top, bottom = float(box[:, 1].min()), float(box[:, 1].max())
    margin = 0.1 * (bottom - top)  # The detector pads its boxes.
    spans = [
        (min(x for x, _ in corners), max(x for x, _ in corners))
        for piece, _, corners in pieces
        for character in piece
        if not character.isspace()
    ]
    start = 0
    for word in _rejoined(text).split():
        own = spans[start : start + len(word)] or [(box[:, 0].min(), box[:, 0].max())]
        start += len(word)
        yield Word(float(own[0][0]), top + margin, float(own[-1][1]), bottom - margin, word)


def _rejoined(text: str) -> str:
    """Undo what recognition does to a figure: a full-width mark, or a space after the mark."""
    text = re.sub(r"(?<=\d)[,，] ?(?=\d{3}(?!\d))", ",", text)
    return re.sub(r"(?<=\d)(?:．|\. )(?=\d\d(?![\d,.]))", ".", text)
