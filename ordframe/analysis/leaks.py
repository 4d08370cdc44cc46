"""Find the columns that give the class away, as a score does from which the class was cut."""

import numpy as np

from ordframe.analysis import effort
from ordframe.data import Dataset
from ordframe.evaluation.single import cross_validate

# Petal width spares 94% of the mistakes on Iris, and is an honest measurement.
_SUSPECT_SHARE = 0.95
# With fewer mistakes to spare, one of many columns may spare them all by chance.
_LEAST_MISTAKES = 15
_MOST_ROWS = 5_000
_MOST_FOLDS = 5


def suspect_columns(data: Dataset) -> dict[str, float]:
    """Return each column that alone spares nearly all of a guess's mistakes, with its accuracy."""
    rows = effort.sample(data, _MOST_ROWS, seed=1)
    usable = effort.usable_rows(rows)
    totals = np.bincount(rows.y[usable], rows.weights[usable])
    guess_error, folds = (
        1 - totals.max() / totals.sum(),
        min(effort.default_folds(rows), _MOST_FOLDS),
    )
    if guess_error * len(usable) < _LEAST_MISTAKES:
        return {}
    groups = [each.name for each in rows.attributes if each.is_group]
    accuracies = {
        each.name: cross_validate(
            "j48", rows.select([*groups, each.name, rows.target.name]), folds
        ).accuracy
        for each in rows.features
        if not each.is_kept
    }
    least = 1 - (1 - _SUSPECT_SHARE) * guess_error
    return {name: accuracy for name, accuracy in accuracies.items() if accuracy > least}
