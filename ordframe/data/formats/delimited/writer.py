"""Write a whole `Table` as CSV, in bulk."""

from collections.abc import Iterator

import numpy as np

from ordframe.data import arrow
from ordframe.data.attribute import Attribute
from ordframe.data.columns import WEIGHT_COLUMN
from ordframe.data.dates import to_datetime
from ordframe.data.formats.arff.writer import bag_texts
from ordframe.data.formats.bulk_writing import Speller, glue, line_blocks, spell, with_coded_dates
from ordframe.data.labels import MISSING_TEXT, used_codes
from ordframe.data.spreadsheet_text import csv_text
from ordframe.data.table import Table
from ordframe.errors import excerpt, listing


def csv_blocks(data: Table, delimiter: str) -> Iterator[bytes]:
    """Yield the bytes of a CSV file. Row weights, if there are any, come first."""
    values, dates = with_coded_dates(data)
    words = {
        position: [
            _cell(text, delimiter) for text in _texts(data, attribute, dates.get(position, []))
        ]
        for position, attribute in enumerate(data.attributes)
        if attribute.type != "numeric"
    }
    # A row of nothing but empty cells would be taken for a gap in the table.
    speller = Speller(values, words, "NA" if np.isnan(values).all(axis=1).any() else "")
    is_weighted = data.is_weighted

    def lines(rows: slice) -> arrow.Array:
        texts = speller.dense(rows, delimiter)
        return glue(spell(data.weights[rows]), delimiter, texts) if is_weighted else texts

    names = [WEIGHT_COLUMN] * is_weighted + [each.name for each in data.attributes]
    yield (delimiter.join(_cell(name, delimiter) for name in names) + "\n").encode()
    yield from line_blocks(data, lines)


def _cell(text: str, delimiter: str) -> str:
    cell = csv_text([[text]], delimiter).removesuffix("\n")
    # Left bare, an apostrophe could be read as one of Weka's quotes.
    return f'"{cell}"' if cell.startswith("'") else cell


def csv_losses(data: Table) -> list[str]:
    """Return sentences on what a CSV file of this data cannot hold."""
    losses = []
    target = data.attributes[data.target_index]
    if target.labels and target.has_order:
        losses.append(
            f"CSV does not keep the order of the classes: {listing(target.labels)}. "
            "Give it with --order when you read the file."
        )
    if data.is_weighted:
        losses.append(f"The row weights are in the column {WEIGHT_COLUMN!r}.")
    if names := [each.name for each in data.attributes if each.weight != 1]:
        losses.append(f"CSV does not keep the attribute weights of {listing(names)}.")
    if names := [each.name for each in data.attributes if each.type == "relational"]:
        losses.append(f"The nested rows of {listing(names)} were written as text.")
    for attribute in data.attributes:
        if fragile := _fragile_texts(data, attribute):
            losses.append(
                f"In CSV, {listing(fragile)} in {excerpt(attribute.name)} will be read as missing "
                "or without outer spaces."
            )
    return losses


def _fragile_texts(data: Table, attribute: Attribute) -> list[str]:
    if attribute.type not in ("nominal", "string"):
        return []
    contents, codes = data.contents_of(attribute), data.values[:, data.index(attribute.name)]
    used = (contents[code] for code in used_codes(codes))
    return [text for text in used if text in MISSING_TEXT or text != text.strip()]


def _texts(data: Table, attribute: Attribute, dates: list[float]) -> list[str]:
    if attribute.type == "date":
        moments = [to_datetime(date).replace(tzinfo=None) for date in dates]
        has_times = any(date % 86_400_000 for date in dates)
        return [str(moment if has_times else moment.date()) for moment in moments]
    contents = data.contents_of(attribute)
    return bag_texts(attribute, contents) if attribute.type == "relational" else contents
