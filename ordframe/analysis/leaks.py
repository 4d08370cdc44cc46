"""Find the columns that give the class away, as a score does from which the class was cut."""

import numpy as np

from ordframe.analysis import effort
from ordframe.arrays import Bools
from ordframe.data import Dataset
from ordframe.data.observations import Observations
from ordframe.evaluation.single import cross_validate

# Petal width spares 94% of the mistakes on Iris, and is an honest measurement.
_SUSPECT_SHARE = 0.95
# With fewer mistakes to spare, one of many columns may spare them all by chance.
_LEAST_MISTAKES = 15
_MOST_ROWS = 5_000
_MOST_FOLDS = 5


def suspect_columns(data: Dataset) -> dict[str, float]:
    """Return each column that alone spares nearly all of a guess's mistakes, with its accuracy."""
    sample = effort.sample(data, _MOST_ROWS, seed=1)
    rows = Observations.of(sample).usable()
    totals = np.bincount(rows.y, rows.weights)
    guess_error = 1 - totals.max() / totals.sum()
    if guess_error * len(rows) < _LEAST_MISTAKES:
        return {}
    folds = min(effort.default_folds(sample), _MOST_FOLDS)
    groups = [each.name for each in sample.attributes if each.is_group]
    # On few rows, a cross-validated tree misplaces the rows beside each cut.
    is_cut = _are_cut_into_classes(rows) & (guess_error * rows.n_independent >= _LEAST_MISTAKES)

    def accuracy_of(name: str) -> float:
        alone = sample.select([*groups, name, sample.target.name])
        return cross_validate("reptree(prune=False)", alone, folds).accuracy

    accuracies = {
        each.name: 1.0 if is_cut[at] else accuracy_of(each.name)
        for at, each in enumerate(rows.features)
        if not each.is_kept
    }
    least = 1 - (1 - _SUSPECT_SHARE) * guess_error
    return {name: accuracy for name, accuracy in accuracies.items() if accuracy > least}


def _are_cut_into_classes(rows: Observations) -> Bools:
    """Return the columns in which each class has a range of values to itself."""
    classes = [rows.X[rows.y == code] for code in rows.classes.used()]
    lows = np.sort([each.min(axis=0) for each in classes], axis=0)
    highs = np.sort([each.max(axis=0) for each in classes], axis=0)
    return np.asarray((highs[:-1] < lows[1:]).all(axis=0))
