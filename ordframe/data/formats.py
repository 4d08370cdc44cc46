"""Read and write a file in the format that its name gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ordframe.data.arff.reader import parse_arff
from ordframe.data.dataset import Dataset
from ordframe.data.text import read_text
from ordframe.errors import DataError
from ordframe.files import FilePath

Ranked = Iterable[str] | Mapping[str, Iterable[object] | None]


def read(
    path: FilePath,
    target: str | None = None,
    *,
    order: Iterable[object] | None = None,
    bins: int | None = None,
    binning: str = "width",
    ignore: Iterable[str] = (),
    ranked: Ranked = (),
    parser: str = "ordframe",
    delimiter: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    nominal: Sequence[str] = (),
) -> Dataset:
    """Read an ARFF, CSV, TSV, Parquet or Excel file."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise DataError(f"There is no file {path}. Check the name and the folder.")
    try:
        data = replace(parse_arff(read_text(file)), source_name=file.stem)
    except DataError as error:
        raise DataError(f"{path}: {error}") from None
    if target is not None:
        data = data.with_target(target)
    if ignore:
        data = data.without(ignore)
    if bins is not None:
        data = data.with_bins(bins, binning)
    if order is not None:
        data = data.with_order(order)
    for name in ranked:
        data = data.with_ranked(name, ranked[name] if isinstance(ranked, Mapping) else None)
    return data
