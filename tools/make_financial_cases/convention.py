"""How reports of one market are worded, as kept in wording/."""

from functools import cache
from pathlib import Path

from pydantic import Field

from skillgrow.files.documents import read_document
from skillgrow.records import Record


class Template(Record):
    """One statement. wording/us.yaml explains how its rows are written."""

    title: str
    joint_title: str = ""
    """The title where the parent company's columns stand beside the group's. Without one, they never do."""
    subtitle: str = ""
    balances: bool = False
    years: int = 2
    over_columns: str = ""
    column: str
    rows: tuple[str, ...]


class Convention(Record):
    """One file in wording/."""

    currency: str
    symbol: str = ""
    decimals: int
    negative: str
    unit: tuple[int, str]
    """The scale, and the phrase that states it."""
    large_unit: tuple[int, str] = (0, "")
    unit_in_columns: bool = False
    header: str
    noise: tuple[str, str]
    footnote: str
    watermark: str = ""
    corner: str = ""
    notes: str = ""
    note: str = "{}"
    entities: tuple[str, str] = ("", "")
    house: dict[str, str] = Field(default_factory=dict)
    """What a co-operative prints instead, by a row's key or by a statement's title."""
    statements: tuple[Template, ...]


@cache
def convention(name: str) -> Convention:
    return Convention.model_validate(read_document(Path(__file__).with_name("wording") / f"{name}.yaml"))
