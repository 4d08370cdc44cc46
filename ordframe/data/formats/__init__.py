"""Read and write a file in the format that its name gives.

Each format is imported when it is needed, so that a small ARFF file loads no PyArrow.
"""

import gzip
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from ordframe.data.attribute import Attribute
from ordframe.data.dataset import Dataset
from ordframe.data.formats.arff.liac import parse_with_liac
from ordframe.data.formats.arff.reader import parse_arff
from ordframe.data.formats.delimited.reader import with_double_quotes
from ordframe.data.formats.dialect import Dialect
from ordframe.data.formats.text import read_text
from ordframe.errors import DataError, UsageError, unknown_name
from ordframe.runtime.files import FilePath, atomic_write

_ARFF_PARSERS = {"ordframe": parse_arff, "liac-arff": parse_with_liac}
_ARFF_START = re.compile(r"(?:\s++|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_PARQUET = (".parquet", ".pq")


def read(
    path: FilePath,
    target: str | None = None,
    *,
    order: Iterable[object] | None = None,
    bins: int | None = None,
    binning: str = "width",
    ignore: Iterable[str] = (),
    ranked: Iterable[str] | Mapping[str, Iterable[object] | None] = (),
    parser: str = "ordframe",
    delimiter: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    nominal: Iterable[str] = (),
    expected: Iterable[Attribute] = (),
) -> Dataset:
    """Read an ARFF, CSV, TSV, Parquet or Excel file. The text formats may end in .gz.

    Args:
        target: The column of classes; by default the last one that is not ignored.
        order: The classes, lowest first.
        bins: Cut a numeric target into this many classes, of equal "width" or "frequency" as
            `binning` says.
        ignore: Columns to leave out.
        ranked: Nominal features whose labels are ordered: names, or {name: labels in order}.
        parser: "ordframe", or "liac-arff" to read ARFF as that library does.
        delimiter, decimal, header, sheet, nominal: Settle how a table is read; see `Dialect`.
        expected: The columns that a model was trained on, such as its `features_`. A table's cells
            are then read as that model knows them, and its other columns stay text.

    Raises:
        DataError: For a malformed file, with its name, the line and the offending text.
    """
    if parser not in _ARFF_PARSERS:
        raise unknown_name("parser", parser, _ARFF_PARSERS)
    dialect = Dialect(
        delimiter, decimal, header, sheet, _names(nominal), _names(ignore), list(expected)
    )
    data = _read_file(path, parser, dialect)
    if target is not None:
        data = data.with_target(target)
    if dialect.ignore:
        data = data.without(dialect.ignore)
    if bins is not None:
        data = data.with_bins(bins, binning)
    if order is not None:
        data = data.with_order(order)
    for name in _names(ranked):
        data = data.with_ranked(name, ranked[name] if isinstance(ranked, Mapping) else None)
    return data


def _names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _read_file(path: FilePath, parser: str, dialect: Dialect) -> Dataset:
    file = Path(path).expanduser()
    if file.is_dir():
        raise DataError(f"{path} is a folder. Name a file in it.")
    if not file.exists():
        raise DataError(f"There is no file {path}. Check the name and the folder.")
    try:
        return replace(_parse(file, parser, dialect), source_name=_unpacked(file).stem)
    except DataError as error:
        raise DataError(f"{path}: {error}") from None


def _parse(file: Path, parser: str, dialect: Dialect) -> Dataset:
    name, ending = _unpacked(file).stem, _unpacked(file).suffix.lower()
    if ending in _PARQUET:
        from ordframe.data.formats.parquet import read_parquet

        return read_parquet(file, name, dialect)
    if ending in (".xlsx", ".xlsm"):
        from ordframe.data.formats.excel import read_excel

        return read_excel(file, name, dialect)
    if ending in (".xls", ".ods", ".json", ".zip", ".xrff"):
        raise DataError(f"{ending} files are not read. Save the table as .csv or .xlsx.")
    text = read_text(file)
    if ending == ".arff" or _ARFF_START.match(text):
        return _ARFF_PARSERS[parser](text)
    from ordframe.data.formats.delimited.reader import parse_delimited

    return parse_delimited(with_double_quotes(text), name, dialect)


def write(data: Dataset, path: FilePath, sparse: bool) -> list[str]:
    """Write a file atomically, and return sentences on what its format cannot hold."""
    from ordframe.data.formats.arff.writer import arff_blocks
    from ordframe.data.formats.delimited.writer import csv_blocks, csv_losses

    file = Path(path)
    ending, is_packed = _unpacked(file).suffix.lower(), _unpacked(file) != file
    if sparse and ending != ".arff":
        raise UsageError("Only ARFF has a sparse form. End the name in .arff, or write it dense.")
    if ending == ".arff":
        _write_blocks(path, arff_blocks(data, sparse), is_packed)
        return []
    if ending in _DELIMITERS:
        _write_blocks(path, csv_blocks(data, _DELIMITERS[ending]), is_packed)
        return csv_losses(data)
    if ending not in _PARQUET or is_packed:
        raise UsageError(
            f"Cannot write {path}: end its name in .arff, .csv or .tsv (each may add .gz), "
            "or in .parquet."
        )
    from ordframe.data.formats.parquet import write_parquet

    with atomic_write(path) as stream:
        write_parquet(data, stream)
    return []


def _write_blocks(path: FilePath, blocks: Iterable[bytes], is_packed: bool) -> None:
    with atomic_write(path) as stream:
        if is_packed:
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0) as packed:
                packed.writelines(blocks)
        else:
            stream.writelines(blocks)


def _unpacked(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() == ".gz" else file
