"""Registers the built-in metrics."""

from ordframe.hookspecs import Entries, hookimpl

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
