"""Whether a page's text says what the page shows. Where it does not, only OCR can read the page."""

import re
from typing import TYPE_CHECKING

from skillgrow.scenarios.financial_pdf.document import Source

if TYPE_CHECKING:
    import pymupdf

_SPARSE_WORDS = 25
"""A page with fewer words than this may be a scan that bears only a running header or a stamp."""
_OUTLINE_BYTES = 20_000

_UNMAPPED = "\x00-\x08\x0e-\x1f\x7f-\x9f\ufffd\ue000-\uf8ff"
"""What MuPDF gives for a glyph that its font does not map, or maps to no real character."""
_ANY_UNMAPPED = re.compile(f"[{_UNMAPPED}]")
_LEADER = re.compile(rf"([{_UNMAPPED}])(?: ?\1){{12,}}")
_LOST_FIGURE = re.compile(rf"(?<!\S)[($]*[\d{_UNMAPPED}][\d,.{_UNMAPPED}]{{2,17}}\)?(?!\S)")
_SYMBOL_INSIDE_WORD = re.compile(r"[A-Za-z][<>=@\\^_`{|}~+*#;:\]\[!?][A-Za-z]|[a-z][A-Z]{2}|[A-Z]\d[A-Z]")
_SAMPLE = 400


def source_of(text: str, page: "pymupdf.Page") -> Source:
    if _is_garbled(text):
        return "garbled"
    return "image" if _is_scan(text, page) else "text"


def is_picture(page: "pymupdf.Page") -> bool:
    """Whether an image fills a page that has text. It is a scan that was recognised, or else a background."""
    return bool(page.get_images()) and _pictured(page) > 0.8


def has_hidden_text(page: "pymupdf.Page") -> bool:
    """Whether a page is a scan, with what another program recognised in it laid over it unseen."""
    if not is_picture(page):
        return False
    kinds = [kind for kind, _ in page.get_bboxlog() if "text" in kind or "im" in kind]
    return "ignore-text" in kinds or ("text" in kinds[0] and "im" in kinds[-1])


def _pictured(page: "pymupdf.Page") -> float:
    boxes = [image["bbox"] for image in page.get_image_info()]
    return float(sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in boxes) / (abs(page.rect) or 1))


def _is_garbled(text: str) -> bool:
    if _is_cipher(text[len(text) // 3 :][:_SAMPLE]):
        return True
    if not _ANY_UNMAPPED.search(text):
        return False
    if len(_ANY_UNMAPPED.findall(text)) > max(10, 10 * sum(map(str.isalpha, text))):
        return True
    text = _LEADER.sub(" ", text)
    if len(_ANY_UNMAPPED.findall(text)) > max(10, 0.25 * len("".join(text.split()))):
        return True
    # One font may have lost only its digits. A figure's first glyph may be just a currency sign.
    return sum(bool(_ANY_UNMAPPED.search(figure, 1)) for figure in _LOST_FIGURE.findall(text)) >= 2


def _is_cipher(sample: str) -> bool:
    """A font may map every glyph to some other character. Words then have symbols and digits in them."""
    return len(_SYMBOL_INSIDE_WORD.findall(sample)) > max(8, len(sample) / 28)


def _is_scan(text: str, page: "pymupdf.Page") -> bool:
    """Whether a page shows more than its text holds: an image, or letters drawn as outlines."""
    words = text.split(maxsplit=_SPARSE_WORDS)
    if len(words) > _SPARSE_WORDS or sum(word[-1].isdigit() for word in words) > 4:
        return False
    if len(text) > 300:  # Chinese has many characters in few words.
        return False
    if (page.get_images() or not words) and _pictured(page) > (0.3 if words else 0.05):
        return True
    return len(page.read_contents()) > _OUTLINE_BYTES * (5 if words else 1)
