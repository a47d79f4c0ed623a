"""The forms in which printed text is compared with the rules."""

import re
import unicodedata
from functools import lru_cache

from skillgrow.scenarios.financial_pdf.rules.model import LabelRules
from skillgrow.scenarios.financial_pdf.rules.patterns import found, remove

HAN = "\u3007\u3400-\u9fff"
"""The ranges of Chinese characters, for a character class."""

UNDER = " > "
"""Stands between a heading and a label, where a rule names both."""

_HAN = re.compile(f"[{HAN}]")
_NOT_HAN = re.compile(f"[^{HAN}]+")
_LATIN = re.compile("[a-z]+")
_WORDS = re.compile(r"[^\W_]+")
_SPACE_BESIDE_HAN = re.compile(f" (?=[{HAN}])|(?<=[{HAN}]) ")
_BRACKETED = re.compile(r"\([^()]*\)|\([^()]*$")
_BEFORE_NUMBERS = re.compile(r"(\D{6,})[,;] \D*\d")
_SPLIT_LIGATURE = re.compile(r"(?<=f[il]) (?=[a-z])")
_MEMORY = 20_000


def has_han(text: str) -> bool:
    return not text.isascii() and _HAN.search(text) is not None


def tight(text: str) -> str:
    """Without spaces beside Chinese characters, where they mean nothing."""
    return text if text.isascii() or " " not in text else _SPACE_BESIDE_HAN.sub("", text)


def label_key(text: str) -> str:
    """What spellings of one label share: its words in lower case, without punctuation."""
    return _words(unicodedata.normalize("NFKC", text).casefold())


def _words(folded: str) -> str:
    return tight(" ".join(_WORDS.findall(folded.replace("'", "").replace("’", "").replace("&", " and "))))


class Wording:
    """Folds text, and reduces labels to keys, by one set of label rules. Get it from `wording`."""

    def __init__(self, rules: LabelRules) -> None:
        self.rules = rules
        pairs = " ".join(rules.same_characters).split()
        self._characters = {ord(pair[0]): pair[1] for pair in pairs}
        self._replaced = re.compile("|".join(re.escape(pair[0]) for pair in pairs) or "$^")
        self.fold = lru_cache(_MEMORY)(self._fold)
        self.keys = lru_cache(_MEMORY)(self._keys)
        self.trimmed = lru_cache(_MEMORY)(self._trimmed)

    def _fold(self, text: str) -> str:
        """Lower case, half width, and one form of each character."""
        if text.isascii():
            return text.lower()
        return tight(unicodedata.normalize("NFKC", text).casefold().translate(self._characters))

    def fold_page(self, text: str) -> str:
        """As `fold`, for a text too long to remember. Its lines and spaces stay."""
        if text.isascii():
            return text.lower()
        folded = unicodedata.normalize("NFKC", text).casefold()
        return self._replaced.sub(lambda match: self._characters[ord(match[0])], folded)

    def key(self, label: str) -> str:
        """The form in which a rule lists this label: as a rule, without what stands in brackets."""
        if UNDER in label:
            return UNDER.join(map(self.key, label.split(UNDER)))
        keys = self.keys(label)
        return keys[0] if keys else ""

    def _trimmed(self, key: str) -> str:
        """What `inventories`, `total inventories` and `inventories net` share."""
        return " ".join(remove(self.rules.trimmings, key).split()) or key

    def _keys(self, label: str) -> tuple[str, ...]:
        """Every reading of a label: in each of two languages, without and with its asides."""
        text = remove(self.rules.noise, _SPLIT_LIGATURE.sub("", self.fold(label))).strip()
        forms = [text]
        if "(" in text and not any(found(self.rules.telling_asides, a[1:]) for a in _BRACKETED.findall(text)):
            bare = _BRACKETED.sub(" ", _BRACKETED.sub(" ", text) if text.count("(") > 1 else text)
            forms.insert(text[0] == "(" and "/" not in text, bare)
        if "," in forms[0] and (lead := _BEFORE_NUMBERS.match(forms[0])):
            forms.insert(0, lead[1])  # The amounts in `receivables, net of $35` differ every year.
        keys = [_words(form) for form in forms]
        apart = [
            part
            for key in keys
            if has_han(key) and len(latin := " ".join(_LATIN.findall(key))) > 3
            for part in (_NOT_HAN.sub("", key), latin)
        ]
        return tuple(dict.fromkeys(filter(None, apart + keys)))


@lru_cache(maxsize=4)
def wording(rules: LabelRules) -> Wording:
    return Wording(rules)
