"""The errors that SkillGrow reports in words, each with the exit code that it stands for."""

from os import PathLike

from skillgrow.wording import joined


class SkillGrowError(Exception):
    """A failure that the user can act on. It names the place, the cause and the next step."""

    exit_code = 2

    def __init__(
        self, cause: str, *, file: str | PathLike[str] | None = None, place: str = "", hint: str = ""
    ) -> None:
        where = joined([file if isinstance(file, str) else str(file or ""), place], ", ")
        self.cause = cause
        self.message = joined([joined([where, cause], ": "), hint], "\n")
        super().__init__(str.__str__(self.message))


class InputError(SkillGrowError):
    """Bad input or usage. Raised by a runner, it makes that one case an `error`."""


class HarnessError(SkillGrowError):
    """The harness or a service failed. That says nothing about the skill, so it is never scored."""

    exit_code = 3
