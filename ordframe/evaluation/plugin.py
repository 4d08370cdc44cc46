"""The names of the built-in metrics, and the way from a name to a metric."""

from typing import cast

from ordframe import registry
from ordframe.arrays import Floats
from ordframe.errors import UsageError
from ordframe.hookspecs import Entries, hookimpl
from ordframe.metric import Metric

BUILT_IN = {
    "accuracy": "Accuracy",
    "kappa": "Kappa",
    "minimum_sensitivity": "MinimumSensitivity",
    "mae": "MAE",
    "average_mae": "AverageMAE",
    "maximum_mae": "MaximumMAE",
    "off_by_one_accuracy": "OffByOneAccuracy",
    "linear_kappa": "LinearKappa",
    "quadratic_kappa": "QuadraticKappa",
    "kendall_tau": "KendallTau",
    "spearman_rho": "SpearmanRho",
    "ranked_probability_score": "RankedProbabilityScore",
    "probability_mae": "ProbabilityMAE",
    "probability_rmse": "ProbabilityRMSE",
}
"""In the order in which reports list them."""
COST = "cost"
"""The metric that applies only where costs are given."""
NO_COSTS = (
    "The metric 'cost' needs a matrix of costs, with a row and a column for each class. "
    "Give it with --costs FILE (in Python, costs=...)."
)


@hookimpl
def ordframe_metrics() -> Entries:
    classes = BUILT_IN | {COST: "Cost"}
    return {name: f"ordframe.evaluation.metrics:{cls}" for name, cls in classes.items()}


def find_metric(name: str, *, has_order: bool = True, costs: Floats | None = None) -> Metric:
    """Return the registered metric. `costs` are in the order of the classes that it will score."""
    metric = registry.metrics.create(name)
    if name == COST and costs is not None:
        metric.use(costs)
    if metric.uses_order and not has_order:
        raise UsageError(
            f"The metric {name!r} needs the order of the classes. "
            "Give it with --order low,medium,high (in Python, data.with_order([...]))."
        )
    return cast(Metric, metric)
