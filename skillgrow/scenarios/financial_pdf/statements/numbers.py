"""Figures as statements print them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

Mark = Literal[".", ","]

MINUS = "−–—‐‑‒﹣―△▲-"
"""Minus signs. The hyphen is last, so that they can end a character class."""
SYMBOL = r"(?:[A-Z]{0,3}[$£€¥₹₩₪₱฿]|(?:RMB|Rs\.?|RM))"
"""A currency sign, perhaps with the letters that tell it from its namesakes."""

_FIGURE = re.compile(
    rf"{SYMBOL}?(?P<open>\()?{SYMBOL}?(?P<sign>[+{MINUS}])?{SYMBOL}?"
    rf"(?P<digits>[.,]?\d[\d.,'’ ]*?) ?%?(?P<after>-)?(?P<close>\))?%?(?:[*†‡#]+|\(\w\))?",
    re.ASCII,
)
_GROUPS = r"(?P<whole>0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{0}]\d{{3}})+|[1-9]\d?(?:[{0}]\d\d)+[{0}]\d{{3}})?"
_DIGITS = {
    ".": re.compile(_GROUPS.format(",'’ ") + r"(?:\.(?P<part>\d+))?"),
    ",": re.compile(_GROUPS.format(".'’ ") + r"(?:,(?P<part>\d+))?"),
}
_USUAL = re.compile(r"([(-])?\$?([1-9][0-9]{0,2}(?:,[0-9]{3})*(?:\.[0-9]+)?)(?(1)\)?)")
_LAST_MARK = re.compile(r"\d([.,])(\d+)\D*$")


def parse_number(text: str, decimal: Mark = ".") -> Decimal | None:
    """The signed value of a printed figure, or None where the text is not one well-formed figure."""
    if decimal == "." and (usual := _USUAL.fullmatch(text)):
        value = Decimal(usual[2].replace(",", ""))
        return value.copy_negate() if usual[1] else value
    if len(text) == 1 and not text.isdigit():
        return None
    compact = re.sub(r"(?<!\d) | (?!\d)", "", " ".join(unicodedata.normalize("NFKC", text).split()))
    figure = _FIGURE.fullmatch(compact)
    digits = figure and _DIGITS[decimal].fullmatch(figure["digits"])
    if not figure or not digits:
        return None
    whole = re.sub(r"\D", "", digits["whole"] or "0")
    value = Decimal(f"{whole}.{digits['part']}" if digits["part"] else whole)
    negative = figure["open"] or figure["close"] or figure["after"] or figure["sign"] not in (None, "+")
    return value.copy_negate() if negative and value else value


def decimal_mark(figures: Iterable[str]) -> Mark:
    """The mark that most figures imply. A lone mark before exactly three digits groups thousands."""
    lead = 0
    for text in figures:
        if last := _LAST_MARK.search(text):
            mark, digits = last.groups()
            other = "," if mark == "." else "."
            is_decimal = len(digits) != 3 or other in text or text.lstrip(f"({MINUS}").startswith("0")
            lead += 1 if (mark == ".") == is_decimal else -1
            if abs(lead) > 12:
                break
    return "." if lead >= 0 else ","
