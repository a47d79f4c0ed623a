"""Write schemas/ from the records: `python -m tools.make_schemas`."""

import json
from pathlib import Path

from skillgrow.records import Diagnosis, Patch, Record, Report, Trajectory

FOLDER = Path(__file__).parents[1] / "schemas"


class RunReport(Report):
    """What `evolve --json` and `show --json` print."""

    applied: bool = False
    """Whether `evolve --apply` made the version live."""


def schemas() -> dict[str, str]:
    """The text of each schema, by file name."""
    published: dict[str, type[Record]] = {
        "diagnosis": Diagnosis,
        "patch": Patch,
        "report": RunReport,
        "trajectory": Trajectory,
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{name}.schema.json": json.dumps(dialect | record.model_json_schema(), indent=1) + "\n"
        for name, record in published.items()
    }


if __name__ == "__main__":
    for name, text in schemas().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
