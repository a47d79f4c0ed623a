"""Tables with their periods down the side and their items across the top."""

from skillgrow.scenarios.financial_pdf.extraction import Column, Row, Span, Table
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.statements.periods import period_of


def periods_across(table: Table, rules: Rules) -> Table:
    """Turn a table whose every row is headed by a period and nothing else. Any other is left as it is."""
    fold = wording(rules.labels).fold
    rows = [row for row in table.rows if any(row.cells)]
    if len(rows) < 2 or any(sum(map(str.isalpha, row.label)) > 4 for row in rows):
        return table
    columns = []
    for row in rows:
        if not (period := period_of(fold(row.label), rules.periods)):
            return table
        heading = Span(text=row.label, page=row.page, bbox=row.bbox)
        date = period.date.isoformat() if period.date else None
        columns.append(Column(heading=heading, year=str(period.year), date=date))
    for index, column in enumerate(columns):
        if any(other.year == column.year and (other.date or "") > (column.date or "") for other in columns):
            columns[index] = column.model_copy(update={"role": "quarter"})
    items = [
        Row(
            label=each.heading.text,
            page=table.page,
            bbox=each.heading.bbox,
            cells=tuple(row.cells[i] for row in rows),
        )
        for i, each in enumerate(table.columns)
        if each.heading
    ]
    return table.model_copy(update={"columns": tuple(columns), "rows": tuple(items)})
