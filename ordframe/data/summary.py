"""Describe a `Dataset`: its columns, its missing values and its classes."""

from typing import Any

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import Attribute
from ordframe.data.dataset import Dataset
from ordframe.data.dates import to_datetime
from ordframe.errors import DataError


def summary(data: Dataset) -> dict[str, Any]:
    """Return plain values. A target that is no set of classes gives a note, not an error."""
    roles = {feature.name: "feature" for feature in data.features}
    roles[target := data.attributes[data.target_index].name] = "target"
    columns = [
        _column(attribute, column, roles.get(attribute.name, "left out"))
        for attribute, column in zip(data.attributes, data.values.T, strict=True)
    ]
    facts = {
        "relation": data.relation,
        "rows": len(data),
        "total_weight": float(data.weights.sum()),
        "missing": sum(column["missing"] for column in columns),
        "attributes": columns,
        "target": target,
    }
    try:
        counts = np.bincount(data.y + 1, minlength=len(data.classes) + 1).tolist()
    except DataError as error:
        unknown = dict.fromkeys(("classes", "class_counts", "unlabelled", "has_order"))
        return facts | unknown | {"notes": [*data.notes, str(error)]}
    return facts | {
        "classes": data.classes,
        "class_counts": counts[1:],
        "unlabelled": counts[0],
        "has_order": data.has_order,
        "notes": data.notes,
    }


def _column(attribute: Attribute, column: Floats, role: str) -> dict[str, Any]:
    distinct = np.unique(column)
    distinct = distinct[~np.isnan(distinct)]
    facts: dict[str, Any] = {
        "name": attribute.name,
        "type": attribute.type,
        "role": role,
        "missing": int(np.isnan(column).sum()),
        "distinct": len(distinct),
    }
    if attribute.type == "nominal":
        facts["labels"] = attribute.labels
    elif attribute.type in ("numeric", "date") and len(distinct):
        ends = distinct[[0, -1]].tolist()
        if attribute.type == "date":
            ends = [to_datetime(end).isoformat().replace("+00:00", "Z") for end in ends]
        facts["min"], facts["max"] = ends
    return facts
