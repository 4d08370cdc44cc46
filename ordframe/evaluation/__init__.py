"""Cross-validation, metrics, significance tests and experiments."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ordframe.evaluation.comparison import Comparison as Comparison
    from ordframe.evaluation.experiment import compare as compare
    from ordframe.evaluation.result import Evaluation as Evaluation
    from ordframe.evaluation.scorers import score as score
    from ordframe.evaluation.scorers import scorer as scorer
    from ordframe.evaluation.single import cross_validate as cross_validate
    from ordframe.evaluation.single import evaluate as evaluate

# Every command loads `plugin`, and so this file: it must not import scikit-learn.
_HOMES = {
    "Comparison": "comparison",
    "Evaluation": "result",
    "compare": "experiment",
    "cross_validate": "single",
    "evaluate": "single",
    "score": "scorers",
    "scorer": "scorers",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
