"""Amounts and units as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Set
from decimal import Decimal
from pathlib import Path
from typing import Literal

from skillgrow.kit import Cell, InputError

Mark = Literal[".", ","]

# Longer Chinese names come first, since they contain the shorter ones.
_UNITS = {
    10**12: "trillions?|tn|万亿|萬億",
    10**9: "billions?|bn|b|十[亿億]",
    10**8: "[亿億]",
    10**7: "crores?|cr|千[万萬]",
    10**6: "millions?|mio|mln|mn|mm|m|百[万萬]",
    10**5: "lakhs?",
    10**4: "[万萬]",
    10**3: "thousands?|k|'?000'?s?|[千仟]",
}
_UNIT = "|".join(_UNITS.values())
_CURRENCY = (
    r"(?:us|hk|nt|[acs])?[$€£¥₹]|usd|eur|gbp|cny|rmb|jpy|hkd|twd|aud|cad|chf|inr|sgd|krw|sek|nok|dkk"
    r"|人民[币幣]|新[台臺][币幣]|[美港欧歐日]?元"
)
_UNIT_PHRASE = re.compile(
    rf"(?:(?:amounts|figures|values|all) )*(?:(?:units?|[单單]位|in) ?:? ?)?(?:{_CURRENCY})? ?(?:in )?"
    rf"({_UNIT})\.? ?(?:of )?(?:{_CURRENCY}|(?:us )?dollars|euros?|pounds|yuan)*"
)
_UNIT_IN_A_TITLE = re.compile(
    rf"(?:\bin |[单單]位 ?:? ?(?:{_CURRENCY})?|(?:{_CURRENCY}) ?)({_UNIT})(?![a-z0-9])"
    r"|\b((?:[mb]illion|thousand)s)\b"
)
_AMOUNT = re.compile(
    rf"(?P<before>[-+(]*)(?P<digits>[.,]?\d[\d.,]*)(?P<power>e[-+]?\d\d?)?(?P<after>[-)]?)(?P<unit>{_UNIT})?"
)
_NO_FIGURE = re.compile(r"-*|#?n[/.]?[am]\.?|nil|none|null|nan|tbd|不[适適]用|[无無]|#div/0!|.*\d ?[%x×]\)?")
BRACKETED = re.compile(r"\s*[(（\[]([^()（）\[\]]*)[)）\]]$")
_DASHES = str.maketrans("−–—‒﹣△▲", "-------")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().translate(_DASHES).replace("’", "'").strip()


def _scale(word: str) -> int:
    return next(scale for scale, names in _UNITS.items() if re.fullmatch(names, word))


def parse_unit(text: str) -> int | None:
    """The multiplier that the whole text names: `millions`, `USD m`, `$'000`, `单位：万元`."""
    named = _UNIT_PHRASE.fullmatch(_folded(text).strip("()[]"))
    return _scale(named[1]) if named else None


def split_unit(name: str) -> tuple[str, int | None]:
    """`Revenue (USD m)` is the item `Revenue`, in millions."""
    bracketed = BRACKETED.search(name)
    unit = bracketed and (1 if bracketed[1] == "元" else parse_unit(bracketed[1]))
    return (BRACKETED.sub("", name), unit) if unit else (name, None)


def unit_in_cell(cell: Cell) -> int | None:
    """What a `unit` column says. None where it is empty or names only a currency."""
    text = _folded(str(cell))
    if re.fullmatch(r"1(?:[,.]?0)*", text):
        return int(re.sub("[,.]", "", text.removesuffix(".0")))
    if re.fullmatch(r"元|units?|ones|actuals?|.*(?:/|per )(?:share|sh|股)", text):
        return 1
    if unit := parse_unit(text):
        return unit
    if not re.fullmatch(rf"{_CURRENCY}|[a-z]{{3}}|(?:us )?dollars|euros?|pounds|yuan|shares|股|-*", text):
        raise ValueError(f'"{cell}" is not a unit, such as thousands, millions or 万元.')
    return None


def unit_in_title(text: str) -> int | None:
    named = _UNIT_IN_A_TITLE.search(_folded(text))
    return _scale(named[1] or named[2]) if named else parse_unit(text)


def is_blank(cell: Cell) -> bool:
    """Whether the cell holds no amount: it is empty, a dash, `n/a`, a percentage or a multiple."""
    return isinstance(cell, str) and bool(_NO_FIGURE.fullmatch(re.sub(_CURRENCY, "", _folded(cell)).strip()))


def is_amount(cell: Cell) -> bool:
    return isinstance(cell, Decimal) or _parts(cell) is not None


def _parts(text: str) -> re.Match[str] | None:
    bare = re.sub(rf"{_CURRENCY}|[\s']", "", _folded(text).removeprefix("=").strip('"').rstrip("*†"))
    return _AMOUNT.fullmatch(re.sub(rf"({_UNIT})\)$", r")\1", bare) if bare[-2:-1].isalpha() else bare)


def parse_amount(cell: Cell, mark: Mark) -> tuple[Decimal, int | None]:
    """The signed number with the digits that were typed, and the unit if the cell names one."""
    if isinstance(cell, Decimal):
        return cell, None
    parts = _parts(cell)
    if not parts or ("(" in parts["before"]) != (parts["after"] == ")"):
        raise ValueError(f'"{cell}" is not an amount.')
    whole, _, fraction = parts["digits"].partition(mark)
    if not re.fullmatch(r"\d*|\d{1,3}(?:[.,]\d{2,4})*[.,]\d{3,4}", whole) or not f"0{fraction}".isdigit():
        raise ValueError(f'"{cell}" is not an amount with "{mark}" as its decimal mark.')
    sign = "-" if parts["after"] or "-" in parts["before"] else ""
    number = Decimal(f"{sign}0{re.sub('[.,]', '', whole)}.{fraction}{parts['power'] or ''}")
    return number, _scale(parts["unit"]) if parts["unit"] else None


def decimal_mark(cells: Iterable[tuple[str, Cell]], file: Path, usual: Set[str]) -> Mark:
    """Work out the mark from a file's amounts, each given with its place.

    Where nothing shows it, `1,234` or `1.234` is read the English way if its mark is in `usual`.
    """
    hint = 'Set decimal = "," or "." for this skill in skillgrow.toml.'
    shown: dict[Mark, Cell] = {}
    doubt = None
    for place, cell in cells:
        parts = _parts(cell) if isinstance(cell, str) else None
        digits = parts["digits"] if parts else ""
        if mark := _mark_shown(digits):
            shown.setdefault(mark, cell)
        elif set(digits) & {".", ","} - usual:
            doubt = doubt or (place, cell)
        if len(shown) > 1:
            cause = f'"{shown[","]}" and "{shown["."]}" both occur, so the decimal mark is ambiguous.'
            raise InputError(cause, file=file, place=place, hint=hint)
    if doubt and not shown:
        cause = f'the mark in "{doubt[1]}" may be a decimal mark or may group thousands.'
        raise InputError(cause, file=file, place=doubt[0], hint=hint)
    return next(iter(shown), ".")


def _mark_shown(digits: str) -> Mark | None:
    marks = re.findall("[.,]", digits)
    if not marks or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        return None
    last_groups = marks.count(marks[-1]) > 1
    return "." if (marks[-1] == ".") != last_groups else ","
