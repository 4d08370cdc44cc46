"""The training accuracy of a linear support vector machine.

Verdicts change with a loosely converged solver, so this one goes to the optimum.
"""

import numpy as np

from ordframe.arrays import Floats, counted_rows
from ordframe.lsm import LSM
from ordframe.runtime.linear_svm import best_plane

# The margin is at 1. Rows nearer to the boundary than this lie on it, to the solver's precision.
_ON_BOUNDARY = 1e-4


class SVMAccuracy(LSM):
    """Training accuracy of a linear hinge-loss SVM with C = 1, and at least 0.5."""

    def separability(self, a: Floats, b: Floats) -> float:
        # One order for the rows and for the two classes keeps even the rounding symmetric (P2).
        (first, first_counts), (second, second_counts) = sorted(
            (counted_rows(a), counted_rows(b)),
            key=lambda sample: (sample[0].tobytes(), sample[1].tobytes()),
        )
        signs = np.repeat([1.0, -1.0], [len(first), len(second)])
        counts = np.concatenate([first_counts, second_counts]).astype(np.float64)
        margins = signs * decision_values(np.vstack([first, second]), signs, counts)
        credit = np.where(np.abs(margins) < _ON_BOUNDARY, 0.5, margins > 0)
        # The hinge loss can be least where accuracy is below that of identical classes (P1).
        return max(float(credit @ counts / counts.sum()), 0.5)


def decision_values(X: Floats, signs: Floats, costs: Floats) -> Floats:
    """Fit to rows of the classes +1 and -1, each with its own C, and return each row's w.x + b."""
    centred = X - X.mean(axis=0)
    if X.shape[1] > len(X):  # As many columns as rows can keep all their distances.
        centred = np.asarray(np.linalg.qr(centred.T, mode="r")).T
    plane = best_plane(centred, signs, costs)
    return np.asarray(centred @ plane[:-1] + plane[-1])
