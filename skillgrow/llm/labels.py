"""Cases whose whole answer is a short label, which models are asked about in a simpler way."""

from skillgrow.records import Case

LONGEST_LABEL = 60


def label_of(case: Case) -> str | None:
    """The one short text that the answer must be or hold, if the case has such a thing."""
    wanted = [
        check.value
        for check in case.checks
        if check.type in ("equals", "contains") and not (check.negate or check.path or check.file)
    ]
    if case.expected is not None:
        wanted.append(case.expected)
    if len(wanted) != 1 or not isinstance(label := wanted[0], str):
        return None
    is_short = len(label) <= LONGEST_LABEL and "\n" not in label
    return label if is_short and any(character.isalpha() for character in label) else None
