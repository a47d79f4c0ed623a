"""The skill's `schemas/`. Run this module after changing a model, to write them again."""

import json
from typing import Any

from skillgrow.kit import BUNDLED
from skillgrow.scenarios.financial_pdf.rules.model import Rules

FOLDER = BUNDLED / "skills" / "financial-pdf" / "schemas"


def schema_files() -> dict[str, str]:
    models: dict[str, Any] = {name: field.annotation for name, field in Rules.model_fields.items()}
    return {
        f"{name}.schema.json": json.dumps(model.model_json_schema(), indent=2) + "\n"
        for name, model in models.items()
    }


if __name__ == "__main__":
    for name, text in schema_files().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
