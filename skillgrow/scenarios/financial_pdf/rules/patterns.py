"""A rule's list of regular expressions, run as one under the time limit. An empty list matches nothing."""

from functools import lru_cache

import regex

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files import patterns


class RuleError(InputError):
    """The rules are at fault, not the document. In a replay, that fails the skill."""


def found(sources: tuple[str, ...], text: str) -> bool:
    return bool(find_all(sources, text))


def matches_whole(sources: tuple[str, ...], text: str) -> bool:
    return bool(sources) and found(_whole(sources), text)


def remove(sources: tuple[str, ...], text: str) -> str:
    """The text with a space in place of every match."""
    for match in reversed(find_all(sources, text)):
        text = f"{text[: match.start()]} {text[match.end() :]}"
    return text


@lru_cache(maxsize=8192)
def find_all(sources: tuple[str, ...], text: str) -> "tuple[regex.Match[str], ...]":
    if not sources or not text:
        return ()
    try:
        return tuple(patterns.compile_pattern(_any(sources)).finditer(text, timeout=limits.REGEX_SECONDS))
    except TimeoutError as error:
        raise RuleError(
            f"/{_any(sources)}/ ran for more than {limits.REGEX_SECONDS:g} s on one text.",
            hint="Remove its nested repeats.",
        ) from error


@lru_cache(maxsize=1024)
def _any(sources: tuple[str, ...]) -> str:
    return "|".join(f"(?:{source})" for source in sources)


@lru_cache(maxsize=1024)
def _whole(sources: tuple[str, ...]) -> tuple[str]:
    return (f"^(?:{_any(sources)})$",)
