"""The names of the built-in metrics, and the way from a name to a metric."""

from ordframe import registry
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


@hookimpl
def ordframe_metrics() -> Entries:
    return {name: f"ordframe.evaluation.metrics:{cls}" for name, cls in BUILT_IN.items()}


def find_metric(name: str, *, has_order: bool = True) -> Metric:
    """Return the registered metric."""
    metric: Metric = registry.metrics.create(name)
    if metric.uses_order and not has_order:
        raise UsageError(
            f"The metric {name!r} needs the order of the classes. "
            "Give it with --order low,medium,high (in Python, data.with_order([...]))."
        )
    return metric
