"""Read the files of SPSS and Stata, whose numbers carry value labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import Attribute
from ordframe.data.classes import MAX_UNDECLARED_CLASSES
from ordframe.data.columns import Column, assemble
from ordframe.data.dialect import Dialect
from ordframe.data.frames import frame_columns
from ordframe.data.labels import number_text, places_in
from ordframe.data.limits import check_cells
from ordframe.data.numbered import are_far_off
from ordframe.data.table import Table
from ordframe.errors import DataError, UsageError, excerpt


def read_labelled(path: Path, relation: str, dialect: Dialect) -> Table:
    """Return a file's table, with value labels in the order of their codes."""
    frame, facts = _read(path)
    names = list(frame.columns)
    columns = frame_columns(frame, dialect)
    target, codes = dialect.target_position(names), dialect.missing_by_position(names)
    expected = dialect.expected_by_position(names)
    for at, name in enumerate(names):
        given = facts.variable_value_labels.get(name, {})
        if not given or frame[name].dtype.kind not in "if":
            continue
        labels = _valid_labels(given, facts.missing_ranges.get(name, []))
        values = frame[name].to_numpy(np.float64)
        values, labels = _without_codes(values, labels, codes.get(at, []))
        used = np.unique(values[~np.isnan(values)])
        # A scale may have labels at its ends only, and a measurement one for "Refused".
        is_nominal = set(used) <= set(labels) or (
            at == target and not expected and len(used) <= MAX_UNDECLARED_CLASSES
        )
        if expected[at].type == "nominal" if at in expected else is_nominal and labels:
            is_ranked = facts.variable_measure.get(name) == "ordinal"
            columns[at] = _labelled_column(name, values, labels, is_ranked)
        else:
            columns[at] = replace(columns[at], attribute=Attribute(name), values=values)
    return assemble(relation, columns)


def _read(path: Path) -> tuple[Any, Any]:
    """Return a frame, in which the declared missing values are NaN, and what the file declares."""
    try:
        import pyreadstat
    except ImportError:
        raise UsageError(
            "Reading SPSS and Stata files needs an extra: pip install 'ordframe[readstat]'."
        ) from None
    is_stata = path.suffix.lower() == ".dta"
    read = pyreadstat.read_dta if is_stata else pyreadstat.read_sav
    try:
        _, facts = read(path, metadataonly=True, user_missing=True)
        check_cells(facts.number_rows or 0, facts.number_columns or 0)
        frame = read(path)[0]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise DataError(
            f"this is not a sound {'Stata' if is_stata else 'SPSS'} file "
            f"({excerpt(str(error))}). Save it again."
        ) from None
    return frame.infer_objects(), facts


def _valid_labels(
    labels: Mapping[Any, str], missing: Sequence[Mapping[str, float]]
) -> dict[float, str]:
    """Leave out the labels of missing values: ranges in SPSS, and letters in Stata."""
    return {
        float(code): label
        for code, label in labels.items()
        if not isinstance(code, str)
        and not any(each["lo"] <= code <= each["hi"] for each in missing)
    }


def _without_codes(
    values: Floats, labels: dict[float, str], codes: Sequence[str]
) -> tuple[Floats, dict[float, str]]:
    """Blank the labelled values that the user calls missing, by their number or by their label."""
    gone = [
        code
        for code, label in labels.items()
        if (places_in([number_text(code), label], codes) >= 0).any()
    ]
    rest = {code: label for code, label in labels.items() if code not in gone}
    return np.where(np.isin(values, gone), np.nan, values), rest


def _labelled_column(
    name: str, values: Floats, labels: Mapping[float, str], is_ranked: bool
) -> Column:
    used = np.unique(values[~np.isnan(values)])
    codes = np.union1d(used, list(labels))
    codes = codes[np.isin(codes, used) | ~are_far_off(codes)]
    repeats = Counter(labels.values())

    def text(code: float) -> str:
        label = labels.get(code) or number_text(code)
        return f"{label} ({number_text(code)})" if repeats[label] > 1 else label

    far_off = list(map(text, codes[are_far_off(codes)]))
    attribute = Attribute(
        name,
        "nominal",
        list(map(text, codes)),
        has_order=not far_off,
        is_ranked=is_ranked and not far_off,
        far_off=far_off,
    )
    return Column(attribute, np.where(np.isnan(values), np.nan, np.searchsorted(codes, values)))
