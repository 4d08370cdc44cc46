"""What an experiment keeps of each fold: enough for the metrics, and nothing for each row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.errors import UsageError
from ordframe.metric import ConfusionMetric, Metric, Predictions


@dataclass(frozen=True, eq=False)
class FoldScores:
    """One model's folds on one data set."""

    confusions: Floats
    """Indexed [fold, actual, predicted]."""
    measured: Mapping[str, Floats]
    """Per fold, the metrics that need more than the confusion matrix."""

    @classmethod
    def measure(
        cls, predictions: Predictions, starts: Ints, metrics: Mapping[str, Metric]
    ) -> "FoldScores":
        """Score the folds `predictions[starts[f]:starts[f + 1]]`."""
        measured = {name: m.score_folds(predictions, starts) for name, m in metrics.items()}
        return cls(predictions.confusions(starts), measured)

    @classmethod
    def joined(cls, parts: Sequence["FoldScores"]) -> "FoldScores":
        """Put folds one after another."""
        if len(parts) == 1:
            return parts[0]
        names = parts[0].measured
        return cls(
            np.concatenate([part.confusions for part in parts]),
            {name: np.concatenate([part.measured[name] for part in parts]) for name in names},
        )

    def of(self, name: str, metric: Metric) -> Floats:
        """Return the metric of that name for each fold, NaN for a fold without labelled rows."""
        if isinstance(metric, ConfusionMetric):
            scores = np.full(len(self.confusions), np.nan)
            has_rows = self.confusions.any(axis=(1, 2))
            scores[has_rows] = metric.from_confusions(self.confusions[has_rows])
            return scores
        if name not in self.measured:
            raise UsageError(
                f"The metric {name!r} needs each row's prediction, which an experiment does not "
                f"keep. Ask for it beforehand: compare(..., metrics=[{name!r}])."
            )
        return self.measured[name]
