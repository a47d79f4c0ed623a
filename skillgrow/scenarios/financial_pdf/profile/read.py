"""A standard profile, read leniently: other tools add fields of their own and leave some out."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from skillgrow.kit import read_document, read_text, validate
from skillgrow.scenarios.financial_pdf.profile import layout

_PageNumber = Annotated[int, Field(ge=0, lt=10_000)]
_Amount = Annotated[Decimal, Field(max_digits=40)]


class _Lenient(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v not in (None, "")} if isinstance(data, dict) else data


class PrintedFigure(_Lenient):
    statement: str = ""
    item: str = ""
    period: str = ""
    value: str = ""
    normalized_value: str = ""
    table_id: str = ""
    page: _PageNumber | None = None


class NamedFigure(_Lenient):
    concept: str
    year: str
    amount: _Amount
    currency: str | None = None
    label: str = ""
    page: _PageNumber | None = None


class Summary(_Lenient):
    company: str | None = None
    period: str | None = None
    metrics: tuple[PrintedFigure, ...] = ()
    facts: tuple[NamedFigure, ...] = ()


class RunMeta(_Lenient):
    skill_name: str | None = None
    skill_version: str | None = None
    execution_backend: str | None = None
    input_path: str | None = None
    input_sha256: str | None = None
    page_count: int | None = None
    is_synthetic: bool = False
    status: str | None = None


class PrintedTable(_Lenient):
    table_id: str = ""
    page: _PageNumber | None = None
    statement: str = ""
    table_type: str = ""
    rows: Any = ()


class _Tables(_Lenient):
    tables: tuple[PrintedTable, ...] = ()


_Model = TypeVar("_Model", bound=_Lenient)


@dataclass(frozen=True)
class Profile:
    name: str
    markdown: str
    tables: tuple[PrintedTable, ...]
    summary: Summary
    meta: RunMeta


def profile_files(folder: Path) -> tuple[Path, ...]:
    return tuple(folder / name for name in layout.STANDARD if (folder / name).is_file())


def read_profile(name: str, files: Iterable[Path]) -> Profile:
    """Files are known by their own names, since a worker may be given them in one flat folder."""
    paths = {path.name: path for path in files}

    def read(model: type[_Model], place: str) -> _Model:
        path = paths.get(PurePosixPath(place).name)
        return validate(model, read_document(path), path) if path else model()

    markdown = paths.get(PurePosixPath(layout.MARKDOWN).name)
    return Profile(
        name=name,
        markdown=read_text(markdown) if markdown else "",
        tables=read(_Tables, layout.TABLES).tables,
        summary=read(Summary, layout.SUMMARY),
        meta=read(RunMeta, layout.META),
    )
