"""What `ordframe info` says of a data set: its columns, missing values and classes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import Attribute
from ordframe.data.dataset import Dataset
from ordframe.data.dates import to_datetime
from ordframe.errors import DataError, counted
from ordframe.report.console import say, stdout, table
from ordframe.report.prose import classes_text


def summary(data: Dataset) -> dict[str, Any]:
    """Return plain values. A target that is no set of classes gives a note, not an error."""
    roles = {feature.name: "feature" for feature in data.features}
    roles |= {each.name: "group" for each in data.attributes if each.is_group}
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


_BAR_WIDTH = 30
_MOST_LABELS = 6
_MOST_ROWS = 200


def print_info(facts: Mapping[str, Any]) -> None:
    """Print the attributes, the class counts and the notes."""
    columns = facts["attributes"]
    sizes = [counted(facts["rows"], "row"), counted(len(columns), "attribute")]
    sizes.append(counted(facts["missing"], "missing value"))
    if facts["total_weight"] != facts["rows"]:
        sizes.append(f"total weight {facts['total_weight']:g}")
    say(f"{facts['relation']}: {', '.join(sizes)}", "bold")
    _print_table(
        ["Attribute", "Type", "Role", "Values", "Distinct", "Missing"],
        [
            [
                each["name"],
                each["type"],
                each["role"],
                _values(each),
                f"{each['distinct']:,}",
                f"{each['missing']:,}",
            ]
            for each in columns
        ],
        left=4,
    )
    if facts["classes"] is not None:
        _print_classes(facts)
    if facts["notes"]:
        say()
    for note in facts["notes"]:
        say(note)


def print_model(facts: Mapping[str, Any]) -> None:
    """Print what a model file predicts, and the columns that it needs."""
    say(f"A model file: {facts['model']}, saved by ordframe {facts['ordframe_version']}", "bold")
    classes = classes_text(facts["classes"], facts["has_order"])
    say(f"It predicts {facts['target']} ({classes}) from these columns.")
    rows = [[each["name"], each["type"], _values(each)] for each in facts["features"]]
    _print_table(["Attribute", "Type", "Values"], rows, left=3)


def _values(column: Mapping[str, Any]) -> str:
    if labels := column.get("labels"):
        return ", ".join(labels[:_MOST_LABELS]) + (", ..." if len(labels) > _MOST_LABELS else "")
    if "min" not in column:
        return ""
    ends = column["min"], column["max"]
    return " to ".join(f"{end:.7g}" if isinstance(end, float) else end[:10] for end in ends)


def _print_classes(facts: Mapping[str, Any]) -> None:
    counts = facts["class_counts"]
    largest, total = max([1, *counts]), max(sum(counts), 1)
    block = "#" if stdout.options.ascii_only else "\u2588"
    say()
    if facts["has_order"]:
        say(f"Classes of {facts['target']}, lowest first:", "bold")
    else:
        say(f"Classes of {facts['target']}, in no known order (give one with --order):", "bold")
    rows = [
        # Rounding up leaves only an empty class without a bar.
        [label, block * -(-_BAR_WIDTH * count // largest), f"{count:,}", f"{count / total:.1%}"]
        for label, count in zip(facts["classes"], counts, strict=True)
    ]
    _print_table(["Class", "", "Rows", "Share"], rows, left=2)
    if facts["unlabelled"]:
        say(f"Without a class: {counted(facts['unlabelled'], 'row')}.")


def _print_table(headers: list[str], rows: list[list[str]], left: int) -> None:
    """Print a long table's first rows and its last, which is usually the target."""
    hidden = len(rows) - _MOST_ROWS
    say()
    stdout.print(table(headers, [*rows[: _MOST_ROWS - 1], rows[-1]] if hidden > 0 else rows, left))
    if hidden > 0:
        say(f"{hidden:,} more before the last are not shown; --json lists all.")
