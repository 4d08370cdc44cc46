"""Read a sheet of an Excel workbook as its user sees it, and then by the same rules as CSV."""

import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from ordframe.data import arrow
from ordframe.data.dialect import Dialect
from ordframe.data.formats.delimited.layout import Grid, grid_of_rows
from ordframe.data.formats.delimited.reader import table_of_grid
from ordframe.data.formats.sheet_xml import SheetFacts, address, check_size, sheet_facts
from ordframe.data.labels import label_text, number_text
from ordframe.data.table import Table
from ordframe.errors import DataError, UsageError, counted, excerpt, listing, unknown_name

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError)
_XML_FAULTS = (KeyError, SyntaxError)
_NOT_AVAILABLE = "#N/A"

Rows = list[list[Any]]


def read_excel(path: Path, relation: str, dialect: Dialect) -> Table:
    """Return the table on the chosen sheet, or on the first visible one that holds one."""
    try:
        import python_calamine as calamine
    except ImportError:
        raise UsageError(
            "Reading Excel files needs an extra: pip install 'ordframe[excel]'."
        ) from None
    try:
        check_size(path)
        with calamine.CalamineWorkbook.from_path(path) as book:
            is_shown = calamine.SheetVisibleEnum.Visible
            hidden = [each.name for each in book.sheets_metadata if each.visible != is_shown]
            sheet = _sheet(book, dialect.sheet, hidden)
            notes = (
                _sheet_notes(book.sheet_names, hidden, sheet.name) if dialect.sheet is None else []
            )
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        facts = sheet_facts(path, sheet.name)
    except PermissionError:
        raise
    except (calamine.CalamineError, *_ZIP_FAULTS, *_XML_FAULTS) as error:
        raise DataError(
            f"this is not a sound workbook ({excerpt(str(error))}). Save it again as .xlsx, "
            "without a password."
        ) from None
    errors = {
        (row, column): cell.value
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
        if isinstance(cell, calamine.CellError)
    }
    _fill_merged(rows, sheet.merged_cell_ranges or [])
    # Numbers are spelled with the decimal mark that numbers stored as text are said to have.
    mark = dialect.decimal or "."
    grid = _visible_grid([[_cell_text(cell, mark) for cell in row] for row in rows], facts, dialect)
    notes += _check_cells(grid, errors, facts, dialect)
    return table_of_grid(grid, relation, replace(dialect, decimal=mark)).remarking(*notes)


def _sheet(book: Any, wanted: str | None, hidden: list[str]) -> Any:
    if wanted is not None and wanted not in book.sheet_names:
        raise unknown_name("sheet", wanted, book.sheet_names)
    names = (
        [name for name in book.sheet_names if name not in hidden] if wanted is None else [wanted]
    )
    # A cover sheet, with a few lines in one column, counts only if there is nothing else.
    for least_rows, least_columns in ((2, 2), (1, 1)):
        for sheet in (book.get_sheet_by_name(name, load_merged_cells=True) for name in names):
            if sheet.height >= least_rows and sheet.width >= least_columns:
                return sheet
    raise DataError("there is no table in it. Add one, or name another sheet with --sheet.")


def _sheet_notes(names: list[str], hidden: list[str], chosen: str) -> list[str]:
    passed = f" Hidden, and so passed over: {listing(hidden)}." if hidden else ""
    note = f"Of the sheets {listing(names)}, {excerpt(chosen)} was read.{passed}"
    return [f"{note} --sheet chooses another."] if len(names) > 1 else []


def _fill_merged(rows: Rows, ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """Give every cell of a merged range its value, and join headings to the names below them."""
    # Names may be numbers too, such as years, but then pandas leaves the next row without any.
    has_number = [float in map(type, row) for row in rows]
    first_data = next((at for at in range(len(rows)) if all(has_number[at : at + 2])), 0)
    headings = set()
    for (top, left), (bottom, right) in ranges:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        if right > left and sum(cell != "" for cell in rows[top]) == 1:  # A title.
            continue
        if right > left and top == bottom < first_data - 1:
            headings.add(top)
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])
    for at in sorted(headings):
        pairs = zip(rows[at], rows[at + 1], strict=True)
        rows[at + 1] = [" ".join(dict.fromkeys(map(label_text, pair))).strip() for pair in pairs]
        rows[at] = [""] * len(rows[at])


def _cell_text(cell: Any, mark: str) -> str:
    if isinstance(cell, float):
        return number_text(cell).replace(".", mark)
    return label_text(getattr(cell, "value", cell))  # An error has its text there.


def _visible_grid(rows: list[list[str]], facts: SheetFacts, dialect: Dialect) -> Grid:
    """Find the table, less its hidden rows and any hidden columns that nobody asked for.

    A filter only changes the view for a while, so the rows that it hides are read.
    """
    hidden_rows = {at for at in facts.hidden_rows if at < len(rows) and any(rows[at])}
    passed = set() if facts.is_filtered else hidden_rows
    grid = grid_of_rows(
        ([""] * len(row) if at in passed else row for at, row in enumerate(rows)), dialect
    )
    remarks = list(grid.remarks)
    if hidden_rows:
        fate = (
            "A filter hides {}, which were read too."
            if facts.is_filtered
            else "Passed over, as hidden: {}."
        )
        remarks.append(fate.format(counted(len(hidden_rows), "row")))
    asked = dialect.named_positions(grid.titles)
    hidden = [
        at for at, name in enumerate(grid.names) if name and at in facts.hidden_columns - asked
    ]
    if hidden:
        titles = listing([grid.titles[at] for at in hidden])
        remarks.append(f"Passed over, as hidden columns: {titles}. --keep reads one after all.")
    names, columns = list(grid.names), list(grid.columns)
    for at in facts.hidden_columns & set(range(len(names))) - asked:
        names[at], columns[at] = "", arrow.from_texts([""] * len(grid.lines))
    return replace(grid, names=names, columns=columns, remarks=tuple(remarks))


def _check_cells(
    grid: Grid, errors: dict[tuple[int, int], str], facts: SheetFacts, dialect: Dialect
) -> list[str]:
    """Refuse an error or an uncomputed formula in the table. #N/A is missing, with a note."""
    rows, unused = set((grid.lines - 1).tolist()), dialect.unused_positions(grid.titles)

    def in_table(cell: tuple[int, int]) -> bool:
        row, column = cell
        return (
            row in rows
            and column < len(grid.names)
            and bool(grid.names[column])
            and column not in unused
        )

    for cell in filter(in_table, facts.uncomputed):
        raise DataError(
            f"the formula in cell {address(*cell)} has no stored value. Open the workbook in a "
            "spreadsheet program, and save it again."
        )
    cells = list(filter(in_table, errors))
    for cell in (cell for cell in cells if errors[cell] != _NOT_AVAILABLE):
        raise DataError(
            f"cell {address(*cell)} holds the error {excerpt(errors[cell])}. Correct or empty it, "
            "or leave its column out with --ignore."
        )
    note = f"{_NOT_AVAILABLE} was read as missing in {counted(len(cells), 'cell')}, from {{}} on."
    return [note.format(address(*cells[0]))] if cells else []
