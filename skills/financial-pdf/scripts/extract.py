"""Print the figures of a financial report as JSON, by the rules of the skill that holds this script."""

import argparse
import json
import sys
from pathlib import Path

try:
    from skillgrow.errors import SkillGrowError
    from skillgrow.scenarios.financial_pdf.extraction import Extraction
    from skillgrow.scenarios.financial_pdf.quality.doubts import doubt_findings
    from skillgrow.scenarios.financial_pdf.report import read_report
    from skillgrow.scenarios.financial_pdf.rules.load import load_rules
except ModuleNotFoundError as error:
    sys.exit(f"{error}. Run this script with a Python in which skillgrow is installed.")


def facts(extraction: Extraction) -> list[dict[str, object]]:
    return [
        fact.model_dump(
            mode="json", include={"concept", "year", "amount", "currency", "label", "period_end", "months"}
        )
        | {"entity": fact.entity and fact.entity.text, "page": fact.cell.page, "bbox": fact.cell.bbox}
        for fact in extraction.facts
    ]


def metrics(extraction: Extraction) -> list[dict[str, object]]:
    return [
        {
            "statement": table.statement,
            "label": row.label or row.section,
            "column": column.year or column.group,
            "value": str(value),
            "scale": table.unit.scale,
            "page": cell.page,
        }
        for table, row, column, cell, value in extraction.metrics()
        if column.role == "amount" and (table.primary or not table.statement)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="a PDF")
    parser.add_argument("--metrics", action="store_true", help="list every row of the statements too")
    arguments = parser.parse_args()
    try:
        _, extraction = read_report(arguments.report, load_rules(Path(__file__).resolve().parents[1]))
    except SkillGrowError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    result = extraction.model_dump(include={"company", "document_type", "period"})
    result["warnings"] = [*extraction.warnings, *(each.message for each in doubt_findings(extraction))]
    result["facts"] = facts(extraction)
    if arguments.metrics:
        result["metrics"] = metrics(extraction)
    sys.stdout.buffer.write(json.dumps(result, ensure_ascii=False).encode() + b"\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
