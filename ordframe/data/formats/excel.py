"""Read a sheet of an Excel workbook, by the same rules as CSV."""

import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from ordframe.data.dialect import Dialect
from ordframe.data.formats.delimited.layout import grid_of_rows
from ordframe.data.formats.delimited.reader import table_of_grid
from ordframe.data.labels import label_text, number_text
from ordframe.data.limits import check_cells, check_expansion
from ordframe.data.table import Table
from ordframe.errors import DataError, UsageError, excerpt, listing, unknown_name

MAX_SHEET_CELLS = 50_000_000

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError)
_CELL = re.compile(rb"""<(?:\w+:)?c [^<>]*?\br=["']([A-Za-z]{1,8})(\d{1,12})["'][^<>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb"<si>(?:[^<]++|<(?!/?si>))*+")
_TEXT_USE = re.compile(rb't="s"[^<>]*+><v>(\d{1,12})<')


def read_excel(path: Path, relation: str, dialect: Dialect) -> Table:
    """Return the table on the chosen sheet, or on the first that holds one."""
    try:
        import python_calamine as calamine
    except ImportError:
        raise UsageError(
            "Reading Excel files needs an extra: pip install 'ordframe[excel]'."
        ) from None
    try:
        _check_size(path)
        with calamine.CalamineWorkbook.from_path(path) as book:
            names = book.sheet_names
            name, rows = _sheet(book, dialect.sheet)
    except PermissionError:
        raise
    except (calamine.CalamineError, *_ZIP_FAULTS) as error:
        raise DataError(
            f"this is not a sound workbook ({excerpt(str(error))}). Save it again as .xlsx, "
            "without a password."
        ) from None
    # Numbers are spelled with the decimal mark that numbers stored as text are said to have.
    mark = dialect.decimal or "."
    grid = grid_of_rows(([_cell_text(cell, mark) for cell in row] for row in rows), dialect)
    data = table_of_grid(grid, relation, replace(dialect, decimal=mark))
    if dialect.sheet is None and len(names) > 1:
        return data.remarking(
            f"Of the sheets {listing(names)}, {excerpt(name)} was read. --sheet chooses another."
        )
    return data


def _sheet(book: Any, wanted: str | None) -> tuple[str, list[list[object]]]:
    if wanted is not None and wanted not in book.sheet_names:
        raise unknown_name("sheet", wanted, book.sheet_names)
    names = book.sheet_names if wanted is None else [wanted]
    # A cover sheet, with a few lines in one column, counts only if there is nothing else.
    for least_rows, least_columns in ((2, 2), (1, 1)):
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.height >= least_rows and sheet.width >= least_columns:
                return name, sheet.to_python(skip_empty_area=False)
    raise DataError("there is no table in it. Add one, or name another sheet with --sheet.")


def _cell_text(cell: object, mark: str) -> str:
    return number_text(cell).replace(".", mark) if isinstance(cell, float) else label_text(cell)


def _check_size(path: Path) -> None:
    """Refuse early, since the reader holds a sheet's whole rectangle, and a copy of each text."""
    packed_size = path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        check_expansion(packed_size, sum(part.file_size for part in archive.infolist()))
        parts = [archive.read(name) for name in archive.namelist() if name.endswith(".xml")]
    lengths = dict(
        enumerate(len(text[0]) for part in parts for text in _SHARED_TEXT.finditer(part))
    )
    for part in parts:
        n_rows, letters = 0, set()
        for cell in _CELL.finditer(part):
            n_rows = max(n_rows, int(cell[2]))
            letters.add(cell[1])
        check_cells(n_rows, max(map(_column_number, letters), default=0), MAX_SHEET_CELLS)
        uses = _TEXT_USE.finditer(part)
        check_expansion(packed_size, sum(lengths.get(int(use[1]), 0) for use in uses))


def _column_number(letters: bytes) -> int:
    return sum(
        (code - ord("A") + 1) * 26**power for power, code in enumerate(letters.upper()[::-1])
    )
