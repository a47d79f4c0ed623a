"""The bundled example: a skill's scripts/equal.c, checked against NumPy and timed on the CPU."""

import math
import shutil
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveInt, model_validator

from skillgrow.errors import HarnessError
from skillgrow.files.hashing import digest, file_digest
from skillgrow.files.writing import write_atomic
from skillgrow.protocols import Sandbox
from skillgrow.records import Command, Record
from skillgrow.runners.folder import scratch_folder
from skillgrow.scenarios.operator_tuning.live import BASELINE, CANDIDATE, failure_of, timing_lock
from skillgrow.scenarios.operator_tuning.measured import Measured, Pair, PrecisionCase, Timing
from skillgrow.scenarios.operator_tuning.precision import compare_arrays
from skillgrow.scenarios.operator_tuning.strategy import variables

DRIVER = Path(__file__).with_name("equal_driver.c")

_MAX_ELEMENTS = 1 << 26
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
    pass


def measure_equal(skill: Path, case: EqualCase, sandbox: Sandbox, cache: Path) -> Measured:
    x, y = _inputs(case)
    shapes = [(1,) * (max(x.ndim, y.ndim) - array.ndim) + array.shape for array in (x, y)]
    arguments = map(str, (case.dtype, x.itemsize, len(shapes[0]), *shapes[0], *shapes[1]))
    try:
        with timing_lock(), scratch_folder() as folder:
            shutil.copyfile(_built(skill, sandbox, cache), folder / "driver")
            (folder / "driver").chmod(0o700)
            x.tofile(folder / "x.bin")
            y.tofile(folder / "y.bin")
            printed = _run(
                sandbox, "the kernel", Command(argv=(str(folder / "driver"), *arguments), workdir=folder)
            )
            actual = np.fromfile(folder / "out.bin", np.uint8)
    except _Failed as failed:
        return Measured(precision=[PrecisionCase(variant=CANDIDATE, status="failed", detail=str(failed))])
    plain_first, kernel_second, kernel_first, plain_second = np.loadtxt(printed.splitlines()).T.tolist()
    name = f"{case.dtype} {list(case.x)} == {list(case.y)}"
    pair = Pair(
        baseline=Timing(variant=BASELINE, case=name, orders=(plain_first, plain_second)),
        candidate=Timing(variant=CANDIDATE, case=name, orders=(kernel_second, kernel_first)),
    )
    return Measured(precision=[_precision(actual, x, y)], pairs=[pair])


def _inputs(case: EqualCase) -> tuple[NDArray[Any], NDArray[Any]]:
    """Few distinct values, so that many are equal, and among them the ones that shortcuts get wrong."""
    dtype = np.dtype(case.dtype)
    values: tuple[float, ...] = (0, 1)
    if dtype.kind == "f":
        values = (*_SPECIAL, 1.5, -1.5, float(np.finfo(dtype).smallest_subnormal))
    elif dtype.kind == "i":
        limits = np.iinfo(dtype)
        values = (0, 1, limits.min, limits.max - 1, limits.max)
    random = np.random.default_rng(int(digest(case.model_dump())[:8], 16))
    return random.choice(np.array(values, dtype), case.x), random.choice(np.array(values, dtype), case.y)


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


def _built(skill: Path, sandbox: Sandbox, cache: Path) -> Path:
    source = skill / "scripts" / "equal.c"
    if not source.is_file():
        raise _Failed("the skill has no scripts/equal.c")
    macros = [f"-D{name}={value}" for name, value in variables(skill).items()]
    program = cache / f"equal-{digest(file_digest(source), file_digest(DRIVER), macros, repr(sandbox))[:16]}"
    if not program.is_file():
        with scratch_folder() as folder:
            for file in (source, DRIVER):
                shutil.copyfile(file, folder / file.name)
            argv = (
                "cc",
                "-std=c11",
                "-O2",
                "-ftree-vectorize",
                *macros,
                source.name,
                DRIVER.name,
                "-o",
                "driver",
            )
            try:
                _run(sandbox, "the compiler", Command(argv=argv, workdir=folder))
            except HarnessError as error:
                raise HarnessError(str(error), hint="This example needs a C compiler named cc.") from error
            write_atomic(program, (folder / "driver").read_bytes())
    return program


def _run(sandbox: Sandbox, what: str, command: Command) -> str:
    done = sandbox.run(command)
    if cause := failure_of(done):
        raise _Failed(f"{what} {cause}")
    return done.stdout
