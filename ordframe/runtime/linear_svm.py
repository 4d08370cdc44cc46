"""A linear support vector machine, solved to the optimum by an interior-point method.

SMO needs minutes where classes overlap. This takes some 20 steps whatever the overlap, each one
linear system as wide as the table. In a long table, only the rows near the margin take part.

It minimises |w|^2 / 2 + costs @ losses, where margins + losses - 1 = slacks, and losses and
slacks are not negative. Their multipliers are `rooms` and `alphas`, which add up to the costs.
A plane is w followed by the intercept. A signed row is a row and a 1, times the sign of its class.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy.linalg import LinAlgError
from scipy.linalg.lapack import dpotrf, dpotrs

from ordframe.arrays import Bools, Floats
from ordframe.runtime.threads import one_blas_thread

_MOST_STEPS = 100
_TOLERANCE = 1e-11
_SHARE_OF_WAY_TO_BOUND = 0.995
_ON_MARGIN = 1e-6
_ROUNDING = 1e-9
_ROWS_WORTH_MERGING = 1000
_MOST_ROUNDS = 3
_NARROWING = 0.6
_STEP_LENGTHS = 0.5 ** np.arange(8)


@one_blas_thread()
def best_plane(X: Floats, signs: Floats, costs: Floats) -> Floats:
    """Fit to centred rows of the classes +1 and -1, each with its own C."""
    signed = np.column_stack([X, np.ones(len(X))])
    signed *= signs[:, None]
    # About one row for each column ends on the margin. The others allow for a rough estimate.
    n_near = int(2.5 * X.shape[1] + 3 * len(X) ** 0.5)
    if len(X) > max(3 * n_near, _ROWS_WORTH_MERGING):
        with suppress(LinAlgError):
            if (plane := _from_near_rows(signed, costs, n_near)) is not None:
                return plane
    return _optimum(signed, costs)


def _from_near_rows(signed: Floats, costs: Floats, n_near: int) -> Floats | None:
    """Solve with the rows far from the margin merged, or return None if that proves nothing.

    Rows on one side of the margin have the loss of their mean, and any others have more. So if
    the merged rows all stay on their sides, the plane is the optimum of the whole table.
    """
    shortfalls = _rough_shortfalls(signed, costs, n_near)
    if costs @ np.maximum(shortfalls, 0) >= costs.sum() - abs(costs @ signed[:, -1]):
        return None  # Naming the larger class does as well, which puts all of it on the margin.
    is_near, is_short = np.abs(shortfalls) <= _reach(shortfalls, n_near), shortfalls > 0
    for _ in range(_MOST_ROUNDS):
        if 2 * is_near.sum() > len(signed):
            break
        plane = _optimum(*_merged(signed, costs, is_near, is_short))
        shortfalls = 1 - signed @ plane
        has_crossed = ~is_near & (np.where(is_short, -shortfalls, shortfalls) > _ROUNDING)
        if not has_crossed.any():
            # With no row on the margin the intercept has a range, and all rows must place it.
            return plane if np.abs(shortfalls).min() < _ON_MARGIN else None
        is_near |= has_crossed | (np.abs(shortfalls) <= _reach(shortfalls, n_near))
    return None


def _rough_shortfalls(signed: Floats, costs: Floats, n_near: int) -> Floats:
    """Estimate each row's 1 - margin, by Newton's method on a hinge with a rounded corner.

    The corner narrows at each step. Only the rows in it have curvature, and a sample will do.
    """
    plane, shortfalls = np.zeros(signed.shape[1]), np.ones(len(signed))
    n_rounded, reach = len(signed), 2.0
    while n_rounded > _NARROWING * n_near:
        stride = max(n_rounded // (2 * n_near), 1)
        sample = np.flatnonzero(np.abs(shortfalls) <= reach)[::stride]
        force = _force(signed, plane, costs * _rounded_slopes(shortfalls, reach))
        step = _solver(signed[sample], stride * costs[sample] / (2 * reach))(force)
        gains = signed @ step
        for length in _STEP_LENGTHS:  # Shorten a step that ends steeply uphill.
            alphas = costs * _rounded_slopes(shortfalls - length * gains, reach)
            if (plane + length * step)[:-1] @ step[:-1] - alphas @ gains < force @ step / 2:
                break
        plane += length * step
        shortfalls -= length * gains
        n_rounded = int(_NARROWING * n_rounded)
        reach = _reach(shortfalls, n_rounded)
    return shortfalls


def _rounded_slopes(shortfalls: Floats, reach: float) -> Floats:
    return np.asarray(np.clip(0.5 + shortfalls / (2 * reach), 0, 1))


def _reach(shortfalls: Floats, n_rows: int) -> float:
    """Return the distance from the margin that takes in this many rows."""
    return max(float(np.partition(np.abs(shortfalls), n_rows)[n_rows]), _ON_MARGIN)


def _merged(
    signed: Floats, costs: Floats, is_near: Bools, is_short: Bools
) -> tuple[Floats, Floats]:
    """Return the near rows and the mean of the rest for each class and side, with their costs."""
    groups = np.where(is_near, -1, 2 * is_short + (signed[:, -1] > 0))
    members = costs * (groups == np.unique(groups[~is_near])[:, None])
    totals = members.sum(axis=1)
    means = members @ signed / totals[:, None]
    return np.vstack([signed[is_near], means]), np.append(costs[is_near], totals)


def _optimum(signed: Floats, costs: Floats) -> Floats:
    """Solve along the principal axes, where no large columns repeat one another."""
    axes = np.eye(signed.shape[1])
    axes[:-1, :-1] = np.linalg.eigh(signed[:, :-1].T @ signed[:, :-1])[1]
    turned = np.matmul(signed, axes, order="F")  # Each step is quicker with columns in one piece.
    return np.asarray(axes @ _interior_point(turned, costs))


def _interior_point(signed: Floats, costs: Floats) -> Floats:
    plane = np.zeros(signed.shape[1])
    # Slacks and losses, then their multipliers: products of the two halves go to 0.
    point = np.array([np.ones(len(signed)), np.full(len(signed), 2.0), costs / 2, costs / 2])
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
    return plane


def _newton_system(
    signed: Floats, plane: Floats, point: Floats
) -> Callable[[Floats], tuple[Floats, Floats]]:
    """Return a function from the wanted change in the products to the steps that make it."""
    slacks, losses, alphas, rooms = point
    margin_error = signed @ plane + losses - 1 - slacks
    stiffness = 1 / (slacks / alphas + losses / rooms)
    solve = _solver(signed, stiffness)

    def direction(change: Floats) -> tuple[Floats, Floats]:
        pull = stiffness * (change[0] / alphas - change[1] / rooms - margin_error)
        plane_step = solve(_force(signed, plane, alphas + pull))
        alpha_step = pull - stiffness * (signed @ plane_step)
        slack_step = (change[0] - slacks * alpha_step) / alphas
        loss_step = (change[1] + losses * alpha_step) / rooms
        return plane_step, np.array([slack_step, loss_step, alpha_step, -alpha_step])

    return direction


def _distance_to_bound(point: Floats, step: Floats) -> float:
    """Return how many steps keep every entry of the point positive."""
    return 1 / max(float((-step / point).max()), np.finfo(np.float64).tiny)


def _force(signed: Floats, plane: Floats, alphas: Floats) -> Floats:
    """Return the rows' pull on the plane less that of the penalty. They cancel at the optimum."""
    force = alphas @ signed
    force[:-1] -= plane[:-1]
    return force


def _solver(signed: Floats, stiffness: Floats) -> Callable[[Floats], Floats]:
    """Return a function from a force on the plane to its step, where each row resists so much."""
    weighted = signed * np.sqrt(stiffness)[:, None]
    curvature = weighted.T @ weighted
    curvature.flat[: -1 : len(curvature) + 1] += 1  # The intercept has no penalty.
    factor, has_failed = dpotrf(curvature.T, lower=True, clean=False, overwrite_a=True)
    if has_failed:
        raise LinAlgError
    return lambda force: dpotrs(factor, force, lower=True)[0]
