"""The training accuracy of a linear SVM, as in Bellmann et al. (2022)."""

import numpy as np

from ordframe.arrays import Floats
from ordframe.lsm import LSM
from ordframe_measures.summaries import distinct_rows
from ordframe_measures.svm import decision_values

# The margin is at 1. Rows nearer to the boundary than this lie on it, to the solver's precision.
_ON_BOUNDARY = 1e-4


class SVMAccuracy(LSM):
    """Training accuracy of a linear hinge-loss SVM with C = 1, and at least 0.5."""

    def separability(self, a: Floats, b: Floats) -> float:
        # One order for the rows and for the two classes keeps even the rounding symmetric (P2).
        (first, first_counts), (second, second_counts) = sorted(
            (distinct_rows(a), distinct_rows(b)),
            key=lambda sample: (sample[0].tobytes(), sample[1].tobytes()),
        )
        signs = np.repeat([1.0, -1.0], [len(first), len(second)])
        counts = np.concatenate([first_counts, second_counts]).astype(np.float64)
        margins = signs * decision_values(np.vstack([first, second]), signs, counts)
        credit = np.where(np.abs(margins) < _ON_BOUNDARY, 0.5, margins > 0)
        # The hinge loss can be least where accuracy is below that of identical classes (P1).
        return max(float(credit @ counts / counts.sum()), 0.5)
