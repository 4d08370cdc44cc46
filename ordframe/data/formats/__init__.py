"""Read and write a file in the format that its name gives.

Each format is imported when it is needed, so that a small ARFF file loads no PyArrow.
"""

import gzip
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ordframe.data.dialect import Dialect
from ordframe.data.formats.arff.liac import parse_with_liac
from ordframe.data.formats.arff.reader import parse_arff
from ordframe.data.formats.text import read_text
from ordframe.data.table import Table
from ordframe.errors import DataError, UsageError, unknown_name
from ordframe.runtime.files import FilePath, atomic_write

_ARFF_PARSERS = {"ordframe": parse_arff, "liac-arff": parse_with_liac}
_ARFF_START = re.compile(r"(?:\s++|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_PARQUET = (".parquet", ".pq")


def read_table(path: FilePath, parser: str, dialect: Dialect) -> Table:
    """Return the table in a file. `parser` names the reader of ARFF."""
    if parser not in _ARFF_PARSERS:
        raise unknown_name("parser", parser, _ARFF_PARSERS)
    file = Path(path).expanduser()
    if file.is_dir():
        raise DataError(f"{path} is a folder. Name a file in it.")
    if not file.exists():
        raise DataError(f"There is no file {path}. Check the name and the folder.")
    try:
        return replace(_parse(file, parser, dialect), source_name=_unpacked(file).stem)
    except DataError as error:
        raise DataError(f"{path}: {error}") from None


def _parse(file: Path, parser: str, dialect: Dialect) -> Table:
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

    return parse_delimited(text, name, dialect)


def write_table(data: Table, path: FilePath, sparse: bool) -> list[str]:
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
