"""Find a metric from its name, and refuse one that needs an order the classes lack."""

from ordframe import registry
from ordframe.errors import UsageError
from ordframe.metric import Metric


def find_metric(name: str, *, has_order: bool = True) -> Metric:
    """Return the registered metric."""
    metric: Metric = registry.metrics.create(name)
    if metric.uses_order and not has_order:
        raise UsageError(
            f"The metric {name!r} needs the order of the classes. "
            "Give it with --order low,medium,high (in Python, data.with_order([...]))."
        )
    return metric
