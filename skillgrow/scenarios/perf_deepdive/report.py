"""A deep dive's result, and how it is shown."""

import re

from skillgrow.kit import Record, TableBlock, phrase, workflow
from skillgrow.scenarios.perf_deepdive.options import Option
from skillgrow.scenarios.perf_deepdive.sides import Stray
from skillgrow.scenarios.perf_deepdive.study import Facts

_MARKUP = re.compile(r"[\\`*|<>\[\]&]|(?<!\w)_|_(?!\w)")
_SECTIONS = 15


class DiveReport(Record):
    table: workflow.EvidenceTable
    options: tuple[Option, ...]
    facts: dict[str, Facts]
    strays: tuple[Stray, ...]


def report_blocks(report: DiveReport) -> list[TableBlock]:
    """The table, its gaps and the options: what a reader wants first."""
    options = TableBlock(
        title=phrase("Options"),
        columns=("rank", "option", "standing", "gain", "what to do", "cost"),
        rows=tuple(
            (
                rank,
                o.name,
                o.standing,
                None if o.gain_percent is None else f"{o.gain_percent:.1f}%",
                o.action,
                o.cost,
            )
            for rank, o in enumerate(report.options, 1)
        ),
    )
    return [block for block in (*workflow.table_blocks(report.table.rows), options) if block.rows]


def detail_blocks(report: DiveReport) -> list[TableBlock]:
    facts = report.facts
    blocks = [
        _pairs(phrase("Environments, where they differ"), "setting", facts["S1"].get("differences", {})),
        _pairs(phrase("HIR nodes, where they differ"), "node", facts["E3"].get("nodes", {})),
        _pairs(
            phrase("Nanoseconds for each call, by section"),
            "section",
            facts["E4"].get("time_ns", {}),
            _SECTIONS,
        ),
        _pairs(
            phrase("Instructions, in the sections that differ"),
            "section",
            facts["E5"].get("differences", {}),
            same=True,
        ),
        _pairs(phrase("Nanoseconds for each call, outside it"), "symbol", facts["E4"].get("outside_ns", {})),
        _pairs(phrase("Counters"), "event", facts["E6"].get("counters", {}), same=True),
        workflow.files_block(report.table.rows),
    ]
    return [block for block in blocks if block.rows]


def _pairs(title: str, noun: str, pairs: Facts, limit: int | None = None, same: bool = False) -> TableBlock:
    rows = [
        (name, *("unavailable" if pair[side] is None else str(pair[side]) for side in ("base", "head")))
        for name, pair in pairs.items()
        if same or pair["base"] != pair["head"]
    ]
    return TableBlock(title=title, columns=(noun, "base", "head"), rows=tuple(rows[:limit]))


def markdown(report: DiveReport) -> str:
    lines = [f"# Deep dive: {_cell(report.facts['S0'].get('benchmark', 'no benchmark chosen'))}"]
    for block in (*report_blocks(report), *detail_blocks(report)):
        lines += ["", f"## {block.title}", ""]
        rows = [block.columns, ["---"] * len(block.columns), *block.rows]
        lines += [f"| {' | '.join(map(_cell, row))} |" for row in rows]
    return "\n".join(lines) + "\n"


def _cell(value: object) -> str:
    """A judgement's text stays text: it cannot add a link, an image or a column."""
    return "" if value is None else _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split()))
