"""The terminal view of a data set's summary."""

from collections.abc import Mapping
from typing import Any

from ordframe.data.wording import counted
from ordframe.report.console import say, stdout, table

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
