"""Read and write Parquet. ordframe's own files carry their ARFF header, so nothing is lost."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ordframe.data import arrow
from ordframe.data.attribute import Attribute
from ordframe.data.columns import WEIGHT_COLUMN, Column, assemble, string_column
from ordframe.data.dataset import Dataset
from ordframe.data.formats.arff.header import Header, parse_header
from ordframe.data.formats.arff.rows import RowParser
from ordframe.data.formats.arff.tokens import quote
from ordframe.data.formats.arff.writer import bag_texts, header_text, with_exact_date_formats
from ordframe.data.formats.dialect import Dialect
from ordframe.data.frames import is_readable, plain_text_column, typed_column
from ordframe.data.labels import recoded
from ordframe.data.limits import check_cells, check_expansion
from ordframe.errors import DataError, excerpt

_HEADER_KEY = b"ordframe.arff_header.v1"


def write_parquet(data: Dataset, file: BinaryIO) -> None:
    """Write one typed column per attribute, after the row weights if there are any."""
    data = with_exact_date_formats(data)
    columns = {WEIGHT_COLUMN: arrow.from_numpy(data.weights)} if data.is_weighted else {}
    columns |= {each.name: _array(data, each) for each in data.attributes}
    table = pa.Table.from_arrays(
        [*columns.values()], [*columns], metadata={_HEADER_KEY: header_text(data)}
    )
    pq.write_table(table, file)


def _array(data: Dataset, attribute: Attribute) -> arrow.Array:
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


def read_parquet(path: Path, relation: str, dialect: Dialect) -> Dataset:
    """Return a Parquet file's table, without any pandas index that has no name."""
    try:
        schema, table = _read_table(path)
        header = _stored_header(schema)
        declared = {each.name: each for each in header.attributes} if header else {}
        verbatim = dialect.nominal_positions(schema.names)
        unused = dialect.unused_positions(schema.names)
        columns = [
            string_column(field.name, np.full(len(table), np.nan), [])
            if at in unused and not is_readable(field.type)
            else _column(
                field, arrow.whole(table.column(at)), declared.get(field.name), at in verbatim
            )
            for at, field in enumerate(schema)
            if not field.name.startswith("__index_level_")
        ]
    except PermissionError:
        raise
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise DataError(
            f"this is not sound Parquet ({excerpt(str(error))}). Save it again."
        ) from None
    return assemble(header.relation if header else relation, columns)


def _read_table(path: Path) -> tuple[pa.Schema, pa.Table]:
    with pq.ParquetFile(path) as file:
        schema, metadata = file.schema_arrow, file.metadata
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    check_cells(sum(group.num_rows for group in groups), metadata.num_columns)
    check_expansion(path.stat().st_size, sum(group.total_byte_size for group in groups))
    # As a dictionary, a long text that fills a column is held once.
    texts = [field.name for field in schema if _is_text(field.type)]
    with pq.ParquetFile(path, read_dictionary=texts) as file:
        table = file.read()
    table.validate(full=True)
    return schema, table


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string())


def _stored_header(schema: pa.Schema) -> Header | None:
    stored = (schema.metadata or {}).get(_HEADER_KEY)
    return parse_header(stored.decode()) if stored else None


def _column(
    field: pa.Field, cells: arrow.Array, declared: Attribute | None, verbatim: bool
) -> Column:
    is_coded = pa.types.is_dictionary(cells.type)
    if declared and is_coded and declared.type not in ("numeric", "date") and not verbatim:
        with suppress(DataError):  # Another program may have changed the column since.
            return _as_declared(declared, cells)
    if _is_text(field.type) and not verbatim:
        return plain_text_column(field.name, cells)
    column = typed_column(field.name, cells, verbatim)
    if declared and declared.type == column.attribute.type != "nominal":
        return replace(column, attribute=declared)
    return column


def _as_declared(attribute: Attribute, cells: arrow.Array) -> Column:
    parser = RowParser([attribute])
    codes, texts = arrow.coded(cells)
    values = recoded(codes, [parser.value(0, quote(str(text))) for text in texts])
    return Column(attribute, values, parser.contents.get(attribute.name))
