"""Checking data against a JSON Schema, without fetching anything."""

from typing import Any

from jsonschema import Draft202012Validator, SchemaError, exceptions, validators
from referencing import Registry
from referencing.exceptions import Unresolvable

from skillgrow.errors import InputError


def check_schema(schema: Any) -> None:
    try:
        validators.validator_for(schema, Draft202012Validator).check_schema(schema)
    except (SchemaError, TypeError) as error:
        cause = getattr(error, "message", "it must be a mapping")
        raise InputError(f"this is not a JSON Schema ({cause}).", hint="Correct the schema.") from error


def violation(schema: Any, data: Any) -> str | None:
    """The main way in which data breaks a schema, if it does."""
    validator = validators.validator_for(schema, Draft202012Validator)(schema, registry=Registry())
    try:
        error = exceptions.best_match(validator.iter_errors(data))
    except Unresolvable as unresolved:
        raise InputError(
            f"the schema refers to {unresolved.ref}, which is not part of it.", hint="Move that under $defs."
        ) from unresolved
    return f"at {error.json_path}, {error.message[:200]}" if error else None
