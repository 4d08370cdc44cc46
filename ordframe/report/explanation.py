"""An explanation as questions with plain answers."""

import numpy as np

from ordframe.analysis.explain import Explanation
from ordframe.analysis.explain.effects import Effect
from ordframe.errors import counted, excerpt, listing
from ordframe.report.console import say, show_section
from ordframe.report.prose import Section

_MOST_ROWS = 30
_MOST_SENTENCES = 6
_SHAPES = {
    "up": "Higher values of {name} go with higher classes, towards {high}.",
    "down": "Higher values of {name} go with lower classes, towards {low}.",
    "U-shaped": "Both low and high values of {name} go with higher classes, towards {high}.",
    "peaked": "Middle values of {name} go with higher classes, towards {high}.",
}


def columns_section(found: Explanation) -> Section:
    table, names = found.importances, list(found.effects)
    answer = (
        f"{found.model} clearly relies on {listing(names, most=_MOST_SENTENCES)}."
        if names
        else f"No single column clearly matters to {found.model}."
    )
    rows = [
        [name, each.direction, f"{each.importance:z.1%}", f"{each.low:z.1%} to {each.high:z.1%}"]
        for name, each in table.head(_MOST_ROWS).iterrows()
    ]
    unlisted = f" {counted(len(table) - len(rows), 'column')} with less are not listed."
    return Section(
        "Which columns matter?",
        answer,
        [_effect(found, name) for name in names[:_MOST_SENTENCES]],
        table=[["column", "direction", "importance", "95% interval"], *rows],
        text_columns=2,
        marked={at for at, row in enumerate(rows) if row[0] in found.effects},
        notes=[
            "Importance is how much the error of the probabilities grows when a column is "
            f"shuffled, on {counted(found.rows, 'row')} that the model had not seen. The error of "
            f"guessing is 100%, and that of the model {1 - found.skill:.0%}. A column clearly "
            f"matters if its interval lies above 0.{unlisted * (len(table) > len(rows))}",
            "This describes the model, not causes. Columns that tell the same thing share their "
            "importance, and each may then look small.",
        ],
    )


def calibration_section(found: Explanation) -> Section:
    stated, observed, shares = found.calibration
    example = int(np.argmax(shares))
    return Section(
        "Can the probabilities be trusted?",
        f"They are off by {100 * found.calibration.mean_gap:.1f} points on average.",
        [
            f"For example, when {found.model} gave a class about {stated[example]:.0%}, that class "
            f"was the true one {observed[example]:.0%} of the time. With few rows, some of the gap "
            "is chance."
        ],
    )


def show(found: Explanation) -> None:
    say(f"{found.model} on {found.dataset}", "bold")
    show_section(columns_section(found))
    show_section(calibration_section(found))
    if found.notes:
        say()
    for note in found.notes:
        say(note, "dim")


def _effect(found: Explanation, name: str) -> str:
    effect, direction = found.effects[name], found.importances.loc[name, "direction"]
    low, high = excerpt(found.classes[0]), excerpt(found.classes[-1])
    if len(effect.values) < 2:
        return f"What matters in {excerpt(name)} is whether it is missing."
    if direction in _SHAPES:
        return _SHAPES[direction].format(name=excerpt(name), low=low, high=high)
    if direction == "by label" and found.has_order:
        least, most = _extremes(effect, effect.mean_ranks)
        return f"In {excerpt(name)}, {most} goes with the highest classes, and {least} the lowest."
    moved = int(np.ptp(effect.probabilities, axis=0).argmax())
    chances = effect.probabilities[:, moved]
    least, most = _extremes(effect, chances)
    return (
        f"{excerpt(name)} moves the chance of {excerpt(found.classes[moved])} most: from "
        f"{chances.min():.0%} at {least} to {chances.max():.0%} at {most}."
    )


def _extremes(effect: Effect, heights: np.ndarray) -> tuple[str, str]:
    """Return the values at which something is lowest and highest."""
    least, most = (effect.labels[int(at)] for at in (heights.argmin(), heights.argmax()))
    if isinstance(least, str) and isinstance(most, str):
        return excerpt(least), excerpt(most)
    return f"{least:.4g}", f"{most:.4g}"
