"""Writing the files that these tests read."""

import json

import openpyxl


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return root


def skill_md(name):
    return f"---\nname: {name}\ndescription: Repeats a message.\n---\nRepeat it.\n"


def workbook(path, sheets, merged=()):
    """A cell is a value, or a value and its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells, 1):
                value, number_format = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.cell(row, column, value).number_format = number_format
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(path)
    return path
