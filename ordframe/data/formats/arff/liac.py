"""Convert to and from the dictionaries of liac-arff, and read a file with its parser."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ordframe.data.attribute import Attribute
from ordframe.data.formats.arff.rows import RowParser, split_lines
from ordframe.data.formats.arff.tokens import MISSING, quote
from ordframe.data.limits import check_cells, check_row_count
from ordframe.data.table import Table
from ordframe.errors import DataError, at_line, excerpt, listing


def parse_with_liac(text: str) -> Table:
    """Return what liac-arff makes of ARFF text."""
    import arff

    lines = split_lines(text)
    try:
        content = arff.load(iter(lines), return_type=arff.DENSE_GEN)
        check_row_count(text, len(content["attributes"]), max(text.lower().find("@data"), 0))
        return from_liac({**content, "data": list(content["data"])})
    except DataError:
        raise
    except (arff.ArffException, ValueError, IndexError, OverflowError) as error:
        remedy = f"({type(error).__name__}). Use the default parser, which reads all of ARFF."
        if 0 < (line := getattr(error, "line", 0)) <= len(lines):
            raise at_line(line, f"liac-arff refuses {excerpt(lines[line - 1])} {remedy}") from None
        raise DataError(f"liac-arff refuses this file {remedy}") from None


def from_liac(content: Mapping[str, Any]) -> Table:
    """Return a liac-arff dictionary, with rows as lists or as {index: value}, as a `Table`."""
    parser = RowParser([_attribute(name, kind) for name, kind in content["attributes"]])
    rows, width = list(content["data"]), len(parser.attributes)
    check_cells(len(rows), width)
    values = np.zeros((len(rows), width))
    for number, row in enumerate(rows):
        if not isinstance(row, Mapping) and len(row) != width:
            raise DataError(f"Row {number + 1} has {len(row)} values instead of {width}.")
        for position, cell in row.items() if isinstance(row, Mapping) else enumerate(row):
            token = MISSING if cell is None else quote(str(cell))
            values[number, position] = parser.value(position, token)
    return parser.table(content["relation"], values, np.ones(len(rows)))


def to_liac(data: Table) -> dict[str, Any]:
    """Return the dictionary that `arff.dump` takes. It has no place for weights."""
    if names := [each.name for each in data.attributes if each.type in ("date", "relational")]:
        raise DataError(
            f"liac-arff has no date or relational type. Leave out {listing(names)} with `without`."
        )
    attributes = [
        (each.name, list(each.labels) if each.type == "nominal" else each.type.upper())
        for each in data.attributes
    ]
    return {
        "description": "",
        "relation": data.relation,
        "attributes": attributes,
        "data": data.rows(),
    }


def _attribute(name: str, kind: str | list[str]) -> Attribute:
    if not isinstance(kind, str):
        return Attribute(name, "nominal", [str(label) for label in kind])
    return Attribute(name, "string" if kind.upper() == "STRING" else "numeric")
