"""What an analyst declares about a spreadsheet, in the skill's `options.truth` table."""

from typing import Any, Literal

from pydantic import Field, field_validator

from skillgrow.kit import Record, Setup, validate
from skillgrow.scenarios.financial_pdf.truth.amounts import parse_unit
from skillgrow.scenarios.financial_pdf.truth.model import KeyedBy

WHERE = "under this skill's options.truth in skillgrow.toml"


class Owner(Record):
    """Whose report a file is."""

    company: str = Field(coerce_numbers_to_str=True)
    years: tuple[int, ...] = ()
    """The years of the company's figures that are expected from this file."""


class Options(Record):
    unit: int | None = Field(default=None, gt=0)
    """What the amounts are counted in: a name such as `millions` or `万元`, or a multiplier."""
    signs: Literal["printed", "costs-positive"] = "printed"
    costs: tuple[str, ...] = ()
    """Items that count as costs, beside those whose name says so."""
    documents: dict[str, Owner] = Field(default_factory=dict)
    """File names or globs, each with its company."""
    items: dict[str, str] = Field(default_factory=dict)
    """The sheet's name for an item, and the skill's."""
    ignore: tuple[str, ...] = ()
    """Items, companies and sheets that are not truth, such as margins and forecasts."""
    keyed_by: KeyedBy = "item"

    @field_validator("unit", mode="before")
    @classmethod
    def _named_unit(cls, unit: Any) -> Any:
        if not isinstance(unit, str) or unit.isdigit():
            return unit
        if scale := 1 if unit in {"units", "元"} else parse_unit(unit):
            return scale
        raise ValueError(f'"{unit}" is not a unit; use units, thousands, millions, 万元, 亿元 or a number')

    @field_validator("documents", mode="before")
    @classmethod
    def _bare_companies(cls, documents: Any) -> Any:
        if not isinstance(documents, dict):
            return documents
        return {file: who if isinstance(who, dict) else {"company": who} for file, who in documents.items()}


def read_options(setup: Setup) -> Options:
    return validate(Options, setup.options.get("truth", {}), "skillgrow.toml", "options.truth")
