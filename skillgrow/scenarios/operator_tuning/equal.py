"""The bundled example: a skill's scripts/equal.c, checked against NumPy and timed on the CPU."""

import math
import secrets
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from skillgrow.kit import (
    Command,
    HarnessError,
    Record,
    Sandbox,
    digest,
    file_digest,
    phrase,
    scratch_folder,
    write_atomic,
)
from skillgrow.scenarios.operator_tuning.live import failure_of, timing_lock
from skillgrow.scenarios.operator_tuning.measured import Measured, Objection, Pair, PrecisionCase, Timing
from skillgrow.scenarios.operator_tuning.precision import compare_arrays
from skillgrow.scenarios.operator_tuning.strategy import variables
from skillgrow.scenarios.operator_tuning.trees import BASELINE, CANDIDATE

DRIVER = Path(__file__).with_name("equal_driver.c")

_MAX_ELEMENTS = 1 << 26
_SLACK = 4096
"""Each call's inputs begin at a random one of this many places in a pool of random values."""
_SPECIAL = (np.nan, np.inf, -np.inf, 0.0, -0.0)


class EqualCase(Record):
    """A case's `input`: the dtype, and the shapes of the two inputs."""

    dtype: Literal["bool", "int8", "int32", "int64", "float16", "float32"]
    x: tuple[PositiveInt, ...] = Field(min_length=1, max_length=8)
    y: tuple[PositiveInt, ...] = Field(min_length=1, max_length=8)

    @model_validator(mode="after")
    def _broadcasts(self) -> "EqualCase":
        if math.prod(np.broadcast_shapes(self.x, self.y)) > _MAX_ELEMENTS:
            raise ValueError(f"the output has more than {_MAX_ELEMENTS:,} elements")
        return self


class _Failed(Exception):
    def __init__(self, cause: str, timed_out: bool = False) -> None:
        super().__init__(cause)
        self.timed_out = timed_out


class _Account(Record):
    """What the driver writes: its times, and the call whose output it saved. That is the first bad one."""

    call: int
    x_at: int
    y_at: int
    fault: Literal["", "output", "inputs", "overrun"]
    rounds: list[tuple[PositiveFloat, PositiveFloat, PositiveFloat, PositiveFloat]]


def measure_equal(skill: Path, case: EqualCase, sandbox: Sandbox, cache: Path) -> Measured:
    x_pool, y_pool = _pools(case)
    try:
        account, actual = _drive(skill, case, (x_pool, y_pool), sandbox, cache)
    except _Failed as failed:
        wrong = PrecisionCase(
            variant=CANDIDATE, status="failed", detail=str(failed), timed_out=failed.timed_out
        )
        return Measured(precision=[wrong])
    x = x_pool[account.x_at :][: math.prod(case.x)].reshape(case.x)
    y = y_pool[account.y_at :][: math.prod(case.y)].reshape(case.y)
    precision = _precision(actual, x, y)
    if account.fault or precision.status == "failed":
        return Measured(precision=[precision], objections=list(_objections(account, precision)))
    plain_first, kernel_second, kernel_first, plain_second = zip(*account.rounds, strict=True)
    name = f"{case.dtype} {list(case.x)} == {list(case.y)}"
    pair = Pair(
        baseline=Timing(variant=BASELINE, case=name, orders=(plain_first, plain_second)),
        candidate=Timing(variant=CANDIDATE, case=name, orders=(kernel_second, kernel_first)),
        verified=True,
    )
    return Measured(precision=[precision], pairs=[pair])


def _objections(account: _Account, precision: PrecisionCase) -> Iterator[Objection]:
    if account.fault == "inputs":
        yield Objection(
            text=phrase("The kernel changes its inputs, which belong to the caller."), rejects=True
        )
    elif account.fault == "overrun":
        yield Objection(text=phrase("The kernel writes outside its output."), rejects=True)
    elif account.call > 1 and not precision.special:
        yield Objection(text=phrase("The kernel is right at first, and wrong on a later call."), rejects=True)


def _drive(
    skill: Path, case: EqualCase, pools: Sequence[NDArray[Any]], sandbox: Sandbox, cache: Path
) -> tuple[_Account, NDArray[np.uint8]]:
    """The driver removes its input files before it loads the kernel, and signs its account with a secret."""
    rank, secret = max(len(case.x), len(case.y)), secrets.token_hex(16)
    sizes = [size for shape in (case.x, case.y) for size in (1,) * (rank - len(shape)) + shape]
    with timing_lock(), scratch_folder() as folder:
        for name, program in _built(skill, sandbox, cache).items():
            shutil.copyfile(program, folder / name)
            (folder / name).chmod(0o700)
        pools[0].tofile(folder / "x.bin")
        pools[1].tofile(folder / "y.bin")
        (folder / "secret.bin").write_text(secret, encoding="ascii")
        argv = (folder / "driver", case.dtype, pools[0].itemsize, _SLACK, rank, *sizes)
        printed = _run(sandbox, "the kernel", Command(argv=tuple(map(str, argv)), workdir=folder))
        _, signed, account = printed.rpartition(secret)
        if not signed:
            raise _Failed("the kernel ended the program before it was checked")
        return _Account.model_validate_json(account), np.fromfile(folder / "out.bin", np.uint8)


def _pools(case: EqualCase) -> list[NDArray[Any]]:
    """For each input, the first call's values and then new ones for the rest.

    There are few distinct values, so that many are equal, and among them those that shortcuts get wrong.
    """
    dtype = np.dtype(case.dtype)
    values: tuple[float, ...] = (0, 1)
    if dtype.kind == "f":
        values = (*_SPECIAL, 1.5, -1.5, float(np.finfo(dtype).smallest_subnormal))
    elif dtype.kind == "i":
        limits = np.iinfo(dtype)
        values = (0, 1, limits.min, limits.max - 1, limits.max)
    choices = np.array(values, dtype)
    same, new = np.random.default_rng(int(digest(case.model_dump())[:8], 16)), np.random.default_rng()
    return [
        np.concatenate([same.choice(choices, count), new.choice(choices, count + _SLACK)])
        for count in (math.prod(case.x), math.prod(case.y))
    ]


def _precision(actual: NDArray[np.uint8], x: NDArray[Any], y: NDArray[Any]) -> PrecisionCase:
    """The output is always boolean, so a failure is filed under its inputs' dtype and special value."""
    expected = np.equal(x, y).astype(np.uint8)
    actual = actual.reshape(expected.shape)
    wrong, special = actual != expected, ""
    if x.dtype.kind == "f" and wrong.any():
        nans, zeros = np.isnan(x) | np.isnan(y), (x == 0) & (y == 0)
        if (nans | zeros)[wrong].all():
            special = "NaN" if nans[wrong].any() else "signed zero"
    about = {"variant": CANDIDATE, "dtype": x.dtype.name, "special": special}
    return compare_arrays("", actual, expected).model_copy(update=about)


def _built(skill: Path, sandbox: Sandbox, cache: Path) -> dict[str, Path]:
    """The kernel is a library of its own, so that it cannot take the place of the driver's clock."""
    source = skill / "scripts" / "equal.c"
    if not source.is_file():
        raise _Failed("the skill has no scripts/equal.c")
    macros = [f"-D{name}={value}" for name, value in variables(skill).items()]
    return {
        "driver": _compiled(DRIVER, ["-ldl"], sandbox, cache),
        "kernel.so": _compiled(source, ["-shared", "-fPIC", *macros], sandbox, cache),
    }


def _compiled(source: Path, options: Sequence[str], sandbox: Sandbox, cache: Path) -> Path:
    program = cache / f"{source.stem}-{digest(file_digest(source), options, repr(sandbox))[:16]}"
    if not program.is_file():
        with scratch_folder() as folder:
            shutil.copyfile(source, folder / source.name)
            argv = ("cc", "-std=c11", "-O2", "-ftree-vectorize", source.name, *options, "-o", "built")
            try:
                _run(sandbox, "the compiler", Command(argv=argv, workdir=folder))
            except HarnessError as error:
                raise HarnessError(str(error), hint="This example needs a C compiler named cc.") from error
            write_atomic(program, (folder / "built").read_bytes())
    return program


def _run(sandbox: Sandbox, what: str, command: Command) -> str:
    done = sandbox.run(command)
    if cause := failure_of(done):
        raise _Failed(f"{what} {cause}", bool(done.limit))
    return done.stdout
