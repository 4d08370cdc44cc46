"""Read a table as Weka would see it."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from ordframe.data import Attribute, Dataset, read
from ordframe.data.classes import Classes
from ordframe.data.formats import read_piped_arff
from ordframe.data.labels import whole_codes
from ordframe.errors import DataError


def read_table(path: Path | None, expected: list[Attribute]) -> Dataset:
    """Read a file, or for None the ARFF on standard input."""
    try:
        data = read(path, expected=expected) if path else Dataset.of(read_piped_arff())
    except DataError as error:
        if " --" not in str(error):
            raise
        raise DataError(f"{error} Such options go to `ordframe convert IN OUT.arff`.") from None
    return data.with_kept(each.name for each in data.attributes if each.is_id)  # As Weka does.


def labels_by_first_appearance(data: Dataset) -> Dataset:
    """List a table's text labels as Weka does, since their order breaks ties. It is no rank."""
    if all(attribute.has_order for attribute in data.attributes):
        return data
    attributes, values = list(data.attributes), data.values.copy()
    for at, attribute in enumerate(data.attributes):
        if attribute.type == "nominal" and not attribute.has_order:
            seen = dict.fromkeys(values[~np.isnan(values[:, at]), at].tolist())
            order = [attribute.labels[int(code)] for code in seen]
            listed, values[:, at] = (
                Classes(attribute, whole_codes(values[:, at])).in_order(order).column
            )
            attributes[at] = replace(listed, has_order=False)
    return replace(data, attributes=attributes, cells=values)


def mention(notes: Iterable[str]) -> None:
    for note in notes:
        logging.getLogger("ordframe").warning("Note: %s", note)
