"""Proposers that the user wrote, as a Python function or as a command."""

import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from skillgrow.errors import HarnessError, SkillGrowError
from skillgrow.protocols import Context, Sandbox
from skillgrow.records import Command, Diagnosis, Patch
from skillgrow.runners.folder import scratch_folder
from skillgrow.runners.user_code import Program
from skillgrow.wording import phrase


@dataclass(frozen=True)
class FunctionProposer:
    """Calls `function(skill, diagnoses)`, with the context too if it has a parameter for it."""

    function: Callable[..., Any]
    on_malformed: Callable[[str], None]

    def __call__(self, skill: Path, diagnoses: Sequence[Diagnosis], context: Context) -> Sequence[Patch]:
        parameters = inspect.signature(self.function).parameters
        positional = [
            p for p in parameters.values() if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)
        ]
        named = "context" in parameters and parameters["context"].kind != inspect.Parameter.POSITIONAL_ONLY
        third = len(positional) > 2 and positional[2].default is inspect.Parameter.empty
        try:
            if named:
                return _patches(self.function(skill, list(diagnoses), context=context), self.on_malformed)
            if third:
                return _patches(self.function(skill, list(diagnoses), context), self.on_malformed)
            return _patches(self.function(skill, list(diagnoses)), self.on_malformed)
        except SkillGrowError:
            raise
        except Exception as error:
            raise HarnessError(
                f"the proposer raised {type(error).__name__}: {error}", hint="Mend it, then resume the run."
            ) from error


@dataclass(frozen=True)
class CommandProposer:
    """Gets one JSON document on standard input, and prints a JSON list of patches."""

    program: Program
    sandbox: Sandbox
    timeout: float | None
    on_malformed: Callable[[str], None]

    def __call__(self, skill: Path, diagnoses: Sequence[Diagnosis], context: Context) -> Sequence[Patch]:
        request = {
            "skill": skill,
            "diagnoses": [{"id": diagnosis.id, **diagnosis.model_dump()} for diagnosis in diagnoses],
            "rejected": context.rejected,
            "notes": context.notes,
            "writable": context.writable,
            "seed": context.seed,
        }
        with scratch_folder() as folder:
            done = self.sandbox.run(
                Command(
                    argv=tuple(argument.replace("{skill}", str(skill)) for argument in self.program.argv),
                    workdir=folder,
                    readable=(skill, *self.program.files),
                    stdin=to_json(request).decode(),
                    timeout=self.timeout,
                )
            )
        if done.limit or done.exit_code:
            why = f"hit the {done.limit} limit" if done.limit else f"exited with code {done.exit_code}"
            raise HarnessError(
                f"the proposer {why}: {done.stderr.strip()[-500:]}", hint="Mend it, then resume."
            )
        try:
            return _patches(json.loads(done.stdout.strip() or "[]"), self.on_malformed)
        except (ValueError, TypeError) as error:
            raise HarnessError(
                f"the proposer printed {done.stdout[:200]!r}.", hint="It must print a JSON list of patches."
            ) from error


def _patches(returned: Any, on_malformed: Callable[[str], None]) -> list[Patch]:
    """A malformed patch is reported and passed over, since a model may have written it."""
    if isinstance(returned, dict | Patch):
        returned = returned.get("patches", [returned]) if isinstance(returned, dict) else [returned]
    patches = []
    for item in returned or ():
        try:
            patch = Patch.model_validate(item)
            patch.model_dump_json()
            patches.append(patch)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            on_malformed(
                phrase("A patch fails the patch schema at {place}: {flaw}.", place=place, flaw=first["msg"])
            )
        except ValueError:
            on_malformed(phrase("A patch holds text that is not valid Unicode."))
    return patches
