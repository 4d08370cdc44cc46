"""Read a matrix of costs from a table, with or without the names of the classes around it."""

from pathlib import Path

from ordframe.data import arrow, numerals
from ordframe.data.costs import Costs
from ordframe.data.dialect import Dialect
from ordframe.data.formats import read_table
from ordframe.data.formats.weka_costs import read_cost_file
from ordframe.data.spreadsheet_text import from_text
from ordframe.errors import DataError, UsageError, counted, excerpt
from ordframe.runtime.files import FilePath

Rows = list[list[str]]


def read_costs(path: FilePath) -> Costs:
    """Return the costs in a CSV or Excel file, or in one of Weka's, by actual class."""
    if Path(path).suffix.lower() == ".cost":
        return Costs.of(read_cost_file(Path(path).expanduser()))
    table = read_table(path, "ordframe", Dialect(is_verbatim=True))
    if any(each.type != "string" for each in table.attributes):
        raise DataError(f"{path}: costs are read from CSV or Excel. Save them as one of those.")
    try:
        return _costs_in(table.rows())
    except UsageError as fault:
        raise DataError(f"{path}: {fault}") from None


def _costs_in(rows: Rows) -> Costs:
    """Tell the names from the costs by the table's shape, since classes may be numbers too."""
    height, width = len(rows), len(rows[0])
    if abs(height - width) > 1:
        raise DataError(
            f"{counted(height, 'row')} of {counted(width, 'cell')} are no square matrix of costs. "
            "Give a row for each actual class, and a column for each predicted one."
        )
    has_corner = height == width and not numerals.is_any_number(arrow.from_texts(rows[0][:1]))[0]
    top, left = int(has_corner or height > width), int(has_corner or width > height)
    actual = [from_text(row[0]) for row in rows[top:]] if left else None
    predicted = list(map(from_text, rows[0][left:])) if top else None
    costs = Costs.of(_numbers([row[left:] for row in rows[top:]]))
    names = actual or predicted
    return costs.named(names, predicted or names) if names else costs


def _numbers(rows: Rows) -> list[list[float]]:
    texts = [cell for row in rows for cell in row]
    cells = arrow.from_texts(texts)
    if not (found := numerals.readings(cells, numerals.MARKS)):
        odd = excerpt(texts[int(numerals.is_any_number(cells).argmin())])
        raise DataError(f"{odd} does not fit the other costs. Give a plain number in every cell.")
    place = numerals.first_difference(found) if len(found) > 1 else None
    if place is not None and "," in texts[place]:
        raise DataError(f"{excerpt(texts[place])} could be two numbers. Write it without a comma.")
    return next(iter(found.values())).reshape(len(rows), -1).tolist() if texts else []
