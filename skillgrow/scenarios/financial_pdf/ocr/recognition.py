"""Words from the picture of a page."""

import multiprocessing
import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from skillgrow.kit import HarnessError
from skillgrow.scenarios.financial_pdf.document import Page, Word

if TYPE_CHECKING:
    import numpy as np
    import pymupdf
    from numpy.typing import NDArray

    Image = NDArray[np.uint8]

LONG_SIDE = 3000
"""Pixels. Lines are found in a smaller copy, but small type needs this many to be read."""
_THOUSANDS = re.compile(r"(?<=\d)[.,](?=\d{3}(?!\d))")
_GROUPED = re.compile(r"\D*[1-9]\d{0,2}(?:[.,]\d{3})+(?:[.,]\d\d?)?\D*")
_DOT = 7
"""Pixels across a full stop, at most."""
_MAX_SKEW = 5.0
_SURE = 0.85
"""The mean confidence under which a page is tried the other way up."""


def read_page(page: "pymupdf.Page") -> Page:
    """Recognise a page, whichever way up it was scanned. Boxes are on the straightened page."""
    zoom = LONG_SIDE / max(page.rect.width, page.rect.height)
    turn, found = _upright(_without_leaders(without_seals(render(page, zoom))))
    width, height = (page.rect.height, page.rect.width) if turn % 180 else (page.rect.width, page.rect.height)
    return Page(
        page.number + 1,
        width,
        height,
        in_points(_with_double_letters(_with_one_grouping(found)), zoom),
        "ocr",
        turn,
    )


def in_points(words: list[Word], zoom: float) -> list[Word]:
    return [Word(x0 / zoom, y0 / zoom, x1 / zoom, y1 / zoom, text) for x0, y0, x1, y1, text in words]


def read_image(image: "Image") -> tuple[float, list[Word]]:
    """How sure the recogniser is of the level text in a picture, and its words, in pixels."""
    import numpy as np

    result = _engine()(image)
    if not getattr(result, "txts", None):
        return 0, []
    sides = np.ptp(result.boxes, axis=1)
    # The recogniser reads a line that runs down the page as well as a level one.
    scores = np.array(result.scores) * (sides[:, 1] < 2 * sides[:, 0])
    lines = zip(result.txts, result.scores, result.boxes, result.word_results, strict=True)
    words = [word for text, score, box, pieces in lines if score >= 0.5 for word in _words(text, box, pieces)]
    return float(np.average(scores, weights=[len(text) or 1 for text in result.txts])), words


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
    return RapidOCR(
        params={f"Global.{name}": value for name, value in settings.items()}
        | {
            "Global.max_side_len": LONG_SIDE + 100,
            "Det.limit_side_len": 1800,
            "Det.limit_type": "max",  # By default, a strip of a page is enlarged.
            "Rec.rec_img_shape": [3, 48, 128],  # By default, a figure is padded to twice its width.
            "EngineConfig.onnxruntime.intra_op_num_threads": _threads(),
        }
    )


def _threads() -> int:
    """A worker has one core. Threads beyond the cores that may be used only wait on each other."""
    if multiprocessing.parent_process():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else -1


def render(page: "pymupdf.Page", zoom: float) -> "Image":
    import numpy as np
    import pymupdf

    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom))
    pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, 3)
    return pixels[:, :, ::-1].copy()


def without_seals(image: "Image") -> "Image":
    """Fade red ink within the outline of a company seal. Red figures elsewhere are left as they are."""
    import cv2

    red = image[:, :, 2]
    reddish = (red.astype(int) - image[:, :, :2].max(axis=2) > 40).astype("uint8")
    joined = cv2.dilate(reddish, cv2.getStructuringElement(cv2.MORPH_RECT, (5, 5)))
    for x, y, width, height, area in cv2.connectedComponentsWithStats(joined)[2][1:]:
        if (
            all(1 / 25 < side / max(image.shape) < 1 / 4 for side in (width, height))
            and area < 0.6 * width * height
        ):
            patch = red[y : y + height, x : x + width]
            image[y : y + height, x : x + width] = cv2.convertScaleAbs(patch, alpha=1.3)[:, :, None]
    return image


def _without_leaders(image: "Image") -> "Image":
    """Erase rows of dots. They make a label's line long, and so slow to read and easy to misread."""
    import cv2
    import numpy as np

    _, parts, boxes, _ = cv2.connectedComponentsWithStats((image.min(axis=2) < 160).astype(np.uint8))
    dots = (boxes[:, 2:4].max(axis=1) <= _DOT).astype(np.uint8)[parts]
    joined = cv2.morphologyEx(dots, cv2.MORPH_CLOSE, np.ones((1, 3 * _DOT), np.uint8))
    rows = cv2.morphologyEx(joined, cv2.MORPH_OPEN, np.ones((1, 12 * _DOT), np.uint8))
    image[cv2.dilate(rows, np.ones((_DOT, 3), np.uint8)) > 0] = 255
    return image


def _with_double_letters(words: list[Word]) -> list[Word]:
    """The recogniser may read a double letter as one. The page's other uses of the word show it."""
    counts = Counter(word.text.lower() for word in words if word.text.isalpha())
    usual = {
        re.sub(r"([a-z])\1", r"\1", text): text
        for text, count in counts.items()
        if count > 1 and len(text) > 3
    }
    once = {short: text for short, text in usual.items() if short != text and counts[short] == 1}
    return [
        word._replace(text=word.text[0] + once[key][1:]) if (key := word.text.lower()) in once else word
        for word in words
    ]


def _with_one_grouping(words: list[Word]) -> list[Word]:
    """A comma and a point look alike. Where nearly all thousands are parted by one, so are the rest."""
    marks = Counter("".join(_THOUSANDS.findall(" ".join(word.text for word in words))))
    usual, rare = (",", ".") if marks[","] >= marks["."] else (".", ",")
    if marks[usual] < 8 * marks[rare]:
        return words
    return [
        word._replace(text=_THOUSANDS.sub(usual, word.text)) if _GROUPED.fullmatch(word.text) else word
        for word in words
    ]


def _upright(image: "Image") -> tuple[int, list[Word]]:
    """The clockwise turn at which the page reads best, and its words."""
    import numpy as np

    tries = []
    for turn in (0, 90, 270, 180):
        confidence, words = read_image(_straightened(np.ascontiguousarray(np.rot90(image, -turn // 90))))
        tries.append((confidence, turn, words))
        if confidence >= _SURE or not (confidence or words):
            break
    return max(tries, key=lambda each: each[0])[1:]


def _straightened(image: "Image") -> "Image":
    """Turn the page by the small angle at which its ink falls into the sharpest rows."""
    import cv2
    import numpy as np

    ink = cv2.threshold(image.min(axis=2), 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    ys, xs = (axis[:: len(axis) // 100_000 + 1] for axis in np.nonzero(ink))
    if not len(ys):
        return image

    def sharpness(degrees: float) -> float:
        rows = np.bincount((ys - xs * np.tan(np.radians(degrees)) + LONG_SIDE).round().astype(int))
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
    text = re.sub(r"(?<=[a-z)])[. ]+$|(?<= )\.+(?= |$)", "", text)  # What is left of leader dots
    text = re.sub(r"(?<=s[’'])(?=[a-z]{2})|(?<=[\d)])(?=\$)", " ", text)  # Spaces that it misses
    text = re.sub(r"(?<=\d)[,，] ?(?=\d{3}(?!\d))", ",", text)
    return re.sub(r"(?<=\d)(?:．|\. )(?=\d\d(?![\d,.]))", ".", text)
