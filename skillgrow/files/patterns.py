"""Regular expressions that a user or a model wrote, run under a time limit."""

from functools import lru_cache
from typing import TYPE_CHECKING

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.wording import phrase

if TYPE_CHECKING:
    import regex

_ORDINARY_CHARACTERS = 100_000


class TooLongToSearch(InputError):
    """The pattern ran out of time on a text so long that the pattern need not be at fault."""


@lru_cache(maxsize=4096)
def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    import regex

    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise InputError(
            phrase("/{pattern}/ is not a regular expression ({cause}).", pattern=pattern, cause=error),
            hint=phrase("Correct it. To match a sign such as ( or +, put a backslash before it."),
        ) from error


def search_pattern(pattern: str, text: str) -> "regex.Match[str] | None":
    try:
        return compile_pattern(pattern).search(text, timeout=limits.REGEX_SECONDS)
    except TimeoutError as error:
        kind = TooLongToSearch if len(text) > _ORDINARY_CHARACTERS else InputError
        raise kind(
            f"/{pattern}/ ran for more than {limits.REGEX_SECONDS:g} s on one text.",
            hint="Simplify it. A repeat inside a repeat, such as (a+)+, is the usual cause.",
        ) from error
