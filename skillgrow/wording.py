"""Small pieces of English that messages share."""


def count(number: int, noun: str) -> str:
    """`3 patches`, `1 case`."""
    ending = "" if number == 1 else "es" if noun.endswith(("ch", "x")) else "s"
    return f"{number:,} {noun}{ending}"


def points(gain: float) -> str:
    """A difference of two scores, in percentage points."""
    return f"{100 * gain:+.1f}"


def percent(score: float | None) -> str:
    return "-" if score is None else f"{score:.1%}"
