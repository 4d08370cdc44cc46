"""A comparison's folds as the table that Weka's Experimenter writes."""

import numpy as np

from ordframe.data import Attribute, Dataset
from ordframe.evaluation.comparison import Comparison, tabulated

_WEKA_NAMES = {
    "accuracy": "Percent_correct",
    "kappa": "Kappa_statistic",
    "probability_mae": "Mean_absolute_error",
    "probability_rmse": "Root_mean_squared_error",
}


def per_fold(table: Comparison, metric: str = "accuracy") -> Dataset:
    """Return a row for each data set, model, run and fold, which Weka's tester can load as ARFF.

    After Weka's keys, sizes and measures come the rank `mae`, and `metric` if it is yet another.
    """
    shape = len(table.datasets), len(table.models), table.runs, table.folds
    dataset, model, run, fold = np.indices(shape).reshape(4, -1)
    sizes = np.array([each.sizes for each in table.designs])[dataset, run * table.folds + fold]
    numbers = {
        "Number_of_training_instances": sizes[:, 0],
        "Number_of_testing_instances": sizes[:, 1],
    }
    for name in dict.fromkeys([*_WEKA_NAMES, *(["mae"] if any(table.has_order) else []), metric]):
        scale = 100 if name == "accuracy" else 1
        # Under Weka's names go Weka's figures, which score each fold on its own.
        is_wekas = name in _WEKA_NAMES
        scores = tabulated(table, name, by_run=False) if is_wekas else table.scores(name)
        numbers[_WEKA_NAMES.get(name, name)] = scale * scores.ravel()
    attributes = [
        Attribute("Key_Dataset", "nominal", list(table.datasets)),
        Attribute("Key_Run", "nominal", [str(table.seed + each) for each in range(table.runs)]),
        Attribute("Key_Fold", "nominal", [str(1 + each) for each in range(table.folds)]),
        Attribute("Key_Scheme", "nominal", list(table.models)),
        *map(Attribute, numbers),
    ]
    values = np.column_stack([dataset, run, fold, model, *numbers.values()])
    return Dataset("ordframe-experiment", attributes, values, np.ones(len(values)))
