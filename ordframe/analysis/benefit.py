"""Whether using the order helps, by tests that are named before any score is known."""

from collections.abc import Sequence

import numpy as np

from ordframe.analysis.result import SIGNIFICANCE, OrderTest
from ordframe.arrays import Floats
from ordframe.evaluation.comparison import Comparison
from ordframe.evaluation.significance import TTest


def forms(learner: str) -> tuple[str, str, str]:
    """Return the specs of a learner alone, under one-vs-all and under Frank-Hall."""
    return learner, f"one-vs-all:{learner}", f"frank-hall:{learner}"


def order_tests(
    table: Comparison, learners: Sequence[str], metrics: Sequence[str]
) -> list[OrderTest]:
    """Test each learner under Frank-Hall against both of its other forms, unless one failed.

    Beating the plain learner alone says nothing about the order: several stumps beat one stump
    on any classes. One-vs-all also fits a model for each class, and knows no order.
    """
    failed = {failure.model for failure in table.failures}
    pairs = {
        (plain, metric): [table.t_test(ordinal, rival, metric)[0] for rival in (plain, one_vs_all)]
        for plain, one_vs_all, ordinal in map(forms, learners)
        if failed.isdisjoint((plain, one_vs_all, ordinal))
        for metric in metrics
    }
    p_values = holm([_joint_p_value(*pair) for pair in pairs.values()]).tolist()
    return [
        OrderTest(*key, one, other, p, one.outcome if one.outcome and p <= SIGNIFICANCE else "tie")
        for (key, (one, other)), p in zip(pairs.items(), p_values, strict=True)
    ]


def holm(p_values: Sequence[float]) -> Floats:
    """Return p-values corrected for their number by Holm's step-down method. NaN counts as 1."""
    given = np.nan_to_num(p_values, nan=1)
    rising = np.argsort(given)
    corrected = np.empty(len(given))
    corrected[rising] = np.maximum.accumulate(given[rising] * np.arange(len(given), 0, -1))
    return np.minimum(corrected, 1)


def _joint_p_value(one: TTest, other: TTest) -> float:
    """Both differences must be real and point the same way, so the weaker evidence counts."""
    return max(one.p_value, other.p_value) if one.difference * other.difference > 0 else 1.0
