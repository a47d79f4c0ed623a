"""Suites written for other tools, read in place. Each module knows one dialect."""

from typing import Any

from skillgrow.cases.dialects import dotnet, evals, promptfoo, tessl, triggers, waza
from skillgrow.cases.reading import CaseFile
from skillgrow.errors import InputError


def read_suite(file: CaseFile, data: Any) -> bool:
    """Add a suite's cases to `file`. False if the data is in none of the dialects."""
    dialect = next(
        (d for d in (tessl, promptfoo, waza, dotnet, evals) if d.recognises(file.path, data)), None
    )
    builders = [*(dialect.read(file, data) if dialect else ()), *triggers.read(file, data)]
    for builder in builders:
        try:
            file.cases.append(builder.build())
        except InputError as error:
            file.refuse(builder.id, error)
    return bool(dialect or builders)
