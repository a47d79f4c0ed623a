"""A rule's list of regular expressions, run as one under the time limit. An empty list matches nothing."""

from functools import lru_cache

import regex

from skillgrow.kit import InputError, compile_pattern, limits

Sources = tuple[str, ...]

_NEXT_WORD = "(?:[a-z]++|[0-9]++) ?(*SKIP)(*FAIL)"
"""No match begins within a word or a number, or at the space after it: that spares a search most tries."""


class RuleError(InputError):
    """The rules are at fault, not the document. In a replay, that fails the skill."""


def found(sources: Sources, text: str) -> bool:
    return find_all(sources, text) != ()


def remove(sources: Sources, text: str) -> str:
    """The text with a space in place of every match."""
    for match in reversed(find_all(sources, text)):
        text = f"{text[: match.start()]} {text[match.end() :]}"
    return text


@lru_cache(maxsize=32_768)
def find_all(sources: Sources, text: str) -> "tuple[regex.Match[str], ...]":
    if not sources or not text:
        return ()
    try:
        return tuple(compiled(sources).finditer(text, timeout=limits.REGEX_SECONDS))
    except TimeoutError as error:
        raise _too_slow(sources) from error


def matches_whole(sources: Sources, text: str) -> bool:
    return first_whole(sources, text) is not None


@lru_cache(maxsize=32_768)
def first_whole(sources: Sources, text: str) -> int | None:
    """The index of the first pattern that matches the whole text."""
    try:
        match = compiled(sources).fullmatch(text, timeout=limits.REGEX_SECONDS)
    except TimeoutError as error:
        raise _too_slow(sources) from error
    return which(match) if match else None


@lru_cache(maxsize=8192)
def which(match: "regex.Match[str]") -> int:
    """The index of the pattern that made a match."""
    return next(int(name[1:]) for name, text in match.groupdict().items() if text == "" and name[0] == "_")


@lru_cache(maxsize=1024)
def compiled(sources: Sources) -> "regex.Pattern[str]":
    """One alternation, in which an empty group at the end of each pattern tells which one matched."""
    options = [f"(?:{source})(?P<_{index}>)" for index, source in enumerate(sources)]
    pattern = compile_pattern("|".join([*options, _NEXT_WORD]))
    if any(f"_{index}" not in pattern.groupindex for index in range(len(sources))):
        raise RuleError("a pattern runs on into the next.", hint="Close its brackets.")
    return pattern


def _too_slow(sources: Sources) -> RuleError:
    cause = f"/{'|'.join(sources)}/ ran for more than {limits.REGEX_SECONDS:g} s on one text."
    return RuleError(cause, hint="Remove its nested repeats.")
