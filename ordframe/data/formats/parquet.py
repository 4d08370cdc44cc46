"""Read and write Parquet. ordframe's own files carry their ARFF header, so nothing is lost."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ordframe.data import arrow
from ordframe.data.attribute import Attribute
from ordframe.data.columns import WEIGHT_COLUMN, Column, assemble
from ordframe.data.dialect import Dialect
from ordframe.data.formats.arff.header import Header, parse_header
from ordframe.data.formats.arff.rows import RowParser
from ordframe.data.formats.arff.tokens import quote
from ordframe.data.formats.arff.writer import bag_texts, header_text, with_exact_date_formats
from ordframe.data.frames import frame_columns
from ordframe.data.labels import column_position, recoded
from ordframe.data.limits import check_cells, check_expansion
from ordframe.data.table import Table
from ordframe.errors import DataError, excerpt, listing
from ordframe.runtime.threads import arrow_threads

_UNNAMED_INDEX = "__index_level_"
_HEADER_KEY = b"ordframe.arff_header.v1"


def write_parquet(data: Table, file: BinaryIO) -> None:
    """Write one typed column per attribute, after the row weights if there are any."""
    data = with_exact_date_formats(data)
    columns = {WEIGHT_COLUMN: arrow.from_numpy(data.weights)} if data.is_weighted else {}
    columns |= {each.name: _array(data, each) for each in data.attributes}
    table = pa.Table.from_arrays(
        [*columns.values()], [*columns], metadata={_HEADER_KEY: header_text(data)}
    )
    pq.write_table(table, file)


def _array(data: Table, attribute: Attribute) -> arrow.Array:
    column = data.values[:, data.index(attribute.name)]
    if attribute.type == "numeric":
        return arrow.from_numpy(column, np.isnan(column))
    codes = arrow.from_numpy(np.nan_to_num(column).astype(np.int64), np.isnan(column))
    if attribute.type == "date":
        return codes.cast(pa.timestamp("ms", "UTC"))
    contents = data.contents_of(attribute)
    texts = arrow.from_texts(
        bag_texts(attribute, contents) if attribute.type == "relational" else contents
    )
    if attribute.type != "nominal":
        return texts.take(codes)
    return pa.DictionaryArray.from_arrays(
        codes.cast(pa.int32()), texts.cast(pa.string()), ordered=data.is_ordered(attribute)
    )


def read_parquet(path: Path, relation: str, dialect: Dialect) -> Table:
    """Return a Parquet file's table. As in a frame, a pandas index is no column."""
    try:
        table, texts, unordered = _read_table(path)
        table, notes = _without_index(table, dialect)
        header, names = _stored_header(table.schema), table.schema.names
        declared = {each.name: each for each in header.attributes} if header else {}
        for name in dialect.nominal:
            declared.pop(names[column_position(name, names)], None)
        columns = [
            _as_declared(
                _without_order(column) if name in unordered else column, cells, declared.get(name)
            )
            for name, column, cells in zip(
                names, frame_columns(table, dialect, texts), table.columns, strict=True
            )
        ]
    except PermissionError:
        raise
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise DataError(
            f"this is not sound Parquet ({excerpt(str(error))}). Save it again."
        ) from None
    return assemble(
        header.relation if header else relation, columns, finds_ids=not header
    ).remarking(*notes)


def _read_table(path: Path) -> tuple[pa.Table, list[str], set[str]]:
    """Return the table, its columns of plain text, and those that have lost their order."""
    with pq.ParquetFile(path) as file:
        schema, metadata = file.schema_arrow, file.metadata
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    check_cells(sum(group.num_rows for group in groups), metadata.num_columns)
    check_expansion(path.stat().st_size, sum(group.total_byte_size for group in groups))
    # As a dictionary, a long text that fills a column is held once.
    texts = [field.name for field in schema if field.type in (pa.string(), pa.large_string())]
    with arrow_threads(path.stat().st_size), pq.ParquetFile(path, read_dictionary=texts) as file:
        table = file.read()
    table.validate(full=True)
    return table, texts, _lost_orders(schema, groups)


def _lost_orders(schema: pa.Schema, groups: list[Any]) -> set[str]:
    """Return the ordered categoricals whose order the file does not hold.

    Parquet keeps it only in the dictionary page of a column of text.
    """
    described = (schema.pandas_metadata or {}).get("columns", [])
    lost = {each["field_name"] for each in described if (each.get("metadata") or {}).get("ordered")}
    ordered = {field.name for field in schema if getattr(field.type, "ordered", False)}
    chunks = (
        group.column(at)
        for group in groups[: 1 if ordered else 0]
        for at in range(group.num_columns)
    )
    in_no_dictionary = {chunk.path_in_schema for chunk in chunks if not chunk.has_dictionary_page}
    return (lost - ordered) | (ordered & in_no_dictionary)


def _without_order(column: Column) -> Column:
    attribute = replace(column.attribute, has_order=False, is_ranked=False)
    remark = f"The file marks {excerpt(attribute.name)} as ordered, but has not kept the order."
    return replace(column, attribute=attribute, remarks=[*column.remarks, remark])


def _without_index(table: pa.Table, dialect: Dialect) -> tuple[pa.Table, list[str]]:
    """Leave out the columns of a pandas index, but put any that the user names first."""
    names, stored = (
        table.schema.names,
        (table.schema.pandas_metadata or {}).get("index_columns", []),
    )
    index = [
        at for at, name in enumerate(names) if name in stored or name.startswith(_UNNAMED_INDEX)
    ]
    asked = dialect.named_positions(names)
    kept = [
        *(at for at in index if at in asked),
        *(at for at in range(len(names)) if at not in index),
    ]
    left_out = [
        names[at] for at in index if at not in asked and not names[at].startswith(_UNNAMED_INDEX)
    ]
    note = f"Left out, as the index of a pandas frame: {listing(left_out)}. --keep reads it."
    return table.select(kept), [note] if left_out else []


def _stored_header(schema: pa.Schema) -> Header | None:
    stored = (schema.metadata or {}).get(_HEADER_KEY)
    return parse_header(stored.decode()) if stored else None


def _as_declared(column: Column, cells: Any, declared: Attribute | None) -> Column:
    """Return a column as its ARFF header declares it, unless another program has changed it."""
    if declared is None:
        return column
    if declared.type in ("numeric", "date"):
        is_unchanged = declared.type == column.attribute.type
        return replace(column, attribute=declared) if is_unchanged else column
    if pa.types.is_dictionary(cells.type):
        with suppress(DataError):
            parser = RowParser([declared])
            codes, texts = arrow.coded(arrow.whole(cells))
            values = recoded(codes, [parser.value(0, quote(str(text))) for text in texts])
            return Column(declared, values, parser.contents.get(declared.name))
    return column
