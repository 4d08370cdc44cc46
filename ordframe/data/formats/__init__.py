"""Read and write a file in the format that its name gives.

Each format is imported when it is needed, so that a small ARFF file loads no PyArrow.
"""

import gzip
import re
import sys
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ordframe.data.dialect import Dialect
from ordframe.data.formats.arff.liac import parse_with_liac
from ordframe.data.formats.arff.reader import parse_arff
from ordframe.data.formats.text import decoded, read_text
from ordframe.data.limits import MAX_BYTES, check_expansion, expansion_limit
from ordframe.data.table import Table
from ordframe.errors import DataError, UsageError, unknown_name
from ordframe.runtime.files import FilePath, atomic_write

_ARFF_PARSERS = {"ordframe": parse_arff, "liac-arff": parse_with_liac}
_ARFF_START = re.compile(r"(?:\s++|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_PARQUET = (".parquet", ".pq")
_UNREAD = {
    ending: f"{name} ({ending})"
    for name, endings in {
        "Archive": ".7z .bz2 .tar .xz .zip",
        "Arrow": ".arrow .feather",
        "Database": ".db .mdb .sqlite",
        "HDF5": ".h5 .hdf5",
        "JSON": ".json .jsonl",
        "MATLAB": ".mat",
        "NumPy": ".npy .npz",
        "Old or binary Excel": ".xls .xlsb",
        "OpenDocument": ".ods",
        "Pickle": ".joblib .pickle .pkl",
        "R": ".rda .rdata .rds",
        "SAS": ".sas7bdat .xpt",
        "Portable SPSS": ".por",
        "Weka's own": ".model .xrff",
    }.items()
    for ending in endings.split()
}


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


def read_piped_arff() -> Table:
    """Return the table that standard input holds as ARFF."""
    content = sys.stdin.buffer.read(MAX_BYTES + 1)
    try:
        check_expansion(len(content), len(content))
        return parse_arff(decoded(content))
    except DataError as error:
        raise DataError(f"standard input: {error}") from None


def is_model_file(path: FilePath) -> bool:
    """Return whether a file is one of ordframe's models, whatever its name."""
    file = Path(path).expanduser()
    if not (file.is_file() and zipfile.is_zipfile(file)):
        return False
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return "model.json" in archive.namelist()
    return False


def _parse(file: Path, parser: str, dialect: Dialect) -> Table:
    name, ending = _unpacked(file).stem, _unpacked(file).suffix.lower()
    if ending in _PARQUET:
        from ordframe.data.formats.parquet import read_parquet

        return read_parquet(file, name, dialect)
    if ending in (".xlsx", ".xlsm"):
        from ordframe.data.formats.excel import read_excel

        return read_excel(file, name, dialect)
    if ending in (".sav", ".zsav", ".dta"):
        from ordframe.data.formats.labelled import read_labelled

        return read_labelled(file, name, dialect)
    if is_model_file(file):
        raise DataError("this is a model file, not data. Apply it with `ordframe predict`.")
    if ending in _UNREAD:
        raise DataError(f"{_UNREAD[ending]} files are not read. Save the table as .csv or .xlsx.")
    text = read_text(file)
    if ending == ".arff" or _ARFF_START.match(text):
        return _ARFF_PARSERS[parser](text)
    from ordframe.data.formats.delimited.reader import parse_delimited

    return parse_delimited(text, name, dialect)


def write_table(data: Table, path: FilePath, sparse: bool) -> list[str]:
    """Write a file atomically, and return sentences on what its format cannot hold."""
    from ordframe.data.formats.delimited.writer import csv_blocks, csv_losses

    file = Path(path)
    ending, is_packed = _unpacked(file).suffix.lower(), _unpacked(file) != file
    if sparse and ending != ".arff":
        raise UsageError("Only ARFF has a sparse form. End the name in .arff, or write it dense.")
    if ending == ".arff":
        write_arff(data, path, sparse)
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


def write_arff(data: Table, path: FilePath, sparse: bool = False) -> None:
    """Write ARFF under any name, and pack it if that ends in .gz."""
    from ordframe.data.formats.arff.writer import arff_blocks

    _write_blocks(path, arff_blocks(data, sparse), _unpacked(Path(path)) != Path(path))


def _write_blocks(path: FilePath, blocks: Iterable[bytes], is_packed: bool) -> None:
    """Write a text file within the limits of reading, so that it can be read back."""
    size = packed_size = 0
    with atomic_write(path) as stream:
        for block in blocks:
            size += len(block)
            if size > MAX_BYTES:
                raise DataError(
                    f"Cannot write {path}: it would pass the limit of {MAX_BYTES // 10**9} GB, and "
                    "could not be read back. Write Parquet, or ARFF with --sparse."
                )
            content = gzip.compress(block, 6, mtime=0) if is_packed else block
            # A table of zeros can shrink further than a file that is read may expand.
            if is_packed and size > expansion_limit(packed_size + len(content)):
                content = gzip.compress(block, 0, mtime=0)
            packed_size += stream.write(content)


def _unpacked(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() == ".gz" else file
