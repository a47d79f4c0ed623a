"""The bandwidth between each pair of ranks, from the communication matrix."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from skillgrow.kit import Record, read_document
from skillgrow.scenarios.ascend_profile.database import is_database, open_database, table_names
from skillgrow.scenarios.ascend_profile.dump import find
from skillgrow.scenarios.ascend_profile.rules import Thresholds
from skillgrow.scenarios.ascend_profile.sources import other_form

_TABLES = {"CommAnalyzerMatrix", "ClusterCommAnalyzerMatrix", "ClusterCommunicationMatrix"}
_REPEATED = re.compile(r"Total Op Info|-(top|middle|bottom)\d*(@|$)")
"""Entries that sum or sample transfers which the matrix also lists elsewhere."""
_FEWEST_TO_COMPARE = 3


class Link(Record):
    link: str
    """Source and destination, as in `0-8`."""
    transport: str
    megabytes: float
    gb_per_s: float
    shortfall: float
    """How far it is below the median link of its transport, as a share of that."""
    slow: bool


class _Transfer(NamedTuple):
    operator: str
    link: str
    transport: str
    megabytes: float
    milliseconds: float


def read_links(paths: Sequence[Path], limits: Thresholds) -> list[Link]:
    by_link: dict[tuple[str, str], list[_Transfer]] = defaultdict(list)
    for file in _matrix_files(paths):
        for transfer in _from_database(file) if is_database(file) else _from_json(read_document(file)):
            large = transfer.megabytes >= limits.link_transfer_mb and transfer.milliseconds > 0
            if large and transfer.transport != "LOCAL":
                by_link[transfer.transport, transfer.link].append(transfer)
    rates = {key: _volume_and_rate(transfers) for key, transfers in by_link.items()}
    by_transport = defaultdict(list)
    for (transport, _), (_, rate) in rates.items():
        by_transport[transport].append(rate)
    usual = {name: median(peers) for name, peers in by_transport.items() if len(peers) >= _FEWEST_TO_COMPARE}
    links = []
    for (transport, link), (megabytes, rate) in rates.items():
        shortfall = 1 - rate / usual[transport] if usual.get(transport) else 0
        links.append(
            Link(
                link=link,
                transport=transport,
                megabytes=round(megabytes, 3),
                gb_per_s=round(rate, 3),
                shortfall=round(shortfall, 4),
                slow=shortfall > limits.link_shortfall or rate < limits.link_floor_gb_per_s,
            )
        )
    return sorted(links, key=lambda link: (not link.slow, -link.shortfall))


def _volume_and_rate(transfers: Sequence[_Transfer]) -> tuple[float, float]:
    counted = [transfer for transfer in transfers if not _REPEATED.search(transfer.operator)] or transfers
    megabytes = sum(transfer.megabytes for transfer in counted)
    return megabytes, megabytes / sum(transfer.milliseconds for transfer in counted)


def _matrix_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            whole = find(path, ("cluster_communication_matrix*.json", "cluster_analysis.db"))
            yield from whole or find(path, ("communication_matrix*.json", "analysis.db"))
        elif is_database(path) or (path.suffix.lower() == ".json" and not other_form(path)):
            yield path


def _from_json(node: Any, operator: str = "") -> Iterator[_Transfer]:
    """Releases nest steps and groups in different orders, but a link is always under its operator."""
    if not isinstance(node, dict):
        return
    for key, child in node.items():
        if not isinstance(child, dict) or "Transport Type" not in child:
            yield from _from_json(child, key)
            continue
        size, time = child.get("Transit Size(MB)"), child.get("Transit Time(ms)")
        if isinstance(size, int | float) and isinstance(time, int | float):
            yield _Transfer(operator, key, str(child["Transport Type"]), size, time)


def _from_database(file: Path) -> Iterator[_Transfer]:
    with open_database(file) as database:
        for table in sorted(_TABLES & table_names(database)):
            rows = database.execute(
                "SELECT IFNULL(hccl_op_name, ''), CAST(src_rank AS INT) || '-' || CAST(dst_rank AS INT), "
                "transport_type, CAST(transit_size AS REAL), CAST(transit_time AS REAL) "
                f"FROM {table}"
            )
            yield from (_Transfer(*row) for row in rows if None not in row)
