"""A linear support vector machine, solved to the optimum by an interior-point method.

Verdicts change with a loosely converged solver, and SMO needs minutes where classes overlap.
This takes some 20 steps whatever the overlap, each one small linear system.

It minimises |w|^2 / 2 + costs @ losses, where margins + losses - 1 = slacks, and losses and
slacks are not negative. Their multipliers are `rooms` and `alphas`, which add up to the costs.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from ordframe.arrays import Floats, counted_rows
from ordframe.lsm import LSM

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


_MOST_STEPS = 100
_TOLERANCE = 1e-11
_SHARE_OF_WAY_TO_BOUND = 0.995


def decision_values(X: Floats, signs: Floats, costs: Floats) -> Floats:
    """Fit to rows of the classes +1 and -1, each with its own C, and return each row's w.x + b."""
    signed = signs[:, None] * np.column_stack([_principal(X), np.ones(len(X))])
    plane = np.zeros(signed.shape[1])
    # Slacks and losses, then their multipliers: products of the two halves go to 0.
    point = np.array([np.ones(len(X)), np.full(len(X), 2.0), costs / 2, costs / 2])
    for _ in range(_MOST_STEPS):
        products = point[:2] * point[2:]
        if products.sum() < _TOLERANCE * (plane[:-1] @ plane[:-1] / 2 + costs @ point[1]):
            break
        try:
            direction = _newton_system(signed, plane, point)
        except LinAlgError:  # The system turns singular only as precision runs out, at the end.
            break
        # Mehrotra's rule: a trial step shows how far to aim, and how to correct for curvature.
        _, trial = direction(-products)
        reached = point + min(_distance_to_bound(point, trial), 1) * trial
        aim = products.mean() * ((reached[:2] * reached[2:]).sum() / products.sum()) ** 3
        plane_step, step = direction(aim - products - trial[:2] * trial[2:])
        length = min(_SHARE_OF_WAY_TO_BOUND * _distance_to_bound(point, step), 1)
        plane += length * plane_step
        point += length * step
    return np.asarray(signs * (signed @ plane))


def _principal(X: Floats) -> Floats:
    """Turn the rows to their principal axes, which keeps all their distances.

    That leaves no more columns than rows, and no large columns that repeat one another.
    """
    centred = X - X.mean(axis=0)
    if X.shape[1] > len(X):
        centred = np.asarray(np.linalg.qr(centred.T, mode="r")).T
    return np.asarray(centred @ np.linalg.eigh(centred.T @ centred)[1])


def _newton_system(
    signed: Floats, plane: Floats, point: Floats
) -> Callable[[Floats], tuple[Floats, Floats]]:
    """Return a function from the wanted change in the products to the steps that make it."""
    slacks, losses, alphas, rooms = point
    is_penalised = np.append(np.ones(len(plane) - 1), 0.0)
    plane_error = is_penalised * plane - alphas @ signed
    margin_error = signed @ plane + losses - 1 - slacks
    stiffness = 1 / (slacks / alphas + losses / rooms)
    weighted = signed * np.sqrt(stiffness)[:, None]
    factor = cho_factor(weighted.T @ weighted + np.diag(is_penalised), check_finite=False)

    def direction(change: Floats) -> tuple[Floats, Floats]:
        pull = stiffness * (change[0] / alphas - change[1] / rooms - margin_error)
        plane_step = cho_solve(factor, pull @ signed - plane_error, check_finite=False)
        alpha_step = pull - stiffness * (signed @ plane_step)
        slack_step = (change[0] - slacks * alpha_step) / alphas
        loss_step = (change[1] + losses * alpha_step) / rooms
        return plane_step, np.array([slack_step, loss_step, alpha_step, -alpha_step])

    return direction


def _distance_to_bound(point: Floats, step: Floats) -> float:
    """Return how many steps keep every entry of the point positive."""
    return 1 / max(float((-step / point).max()), np.finfo(np.float64).tiny)
