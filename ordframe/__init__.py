"""Ordinal classification: find the order of the classes, classify with it, evaluate the result."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ordframe.analysis import analyze as analyze
    from ordframe.data import Dataset as Dataset
    from ordframe.data import read as read
    from ordframe.detection import detect as detect
    from ordframe.errors import DataError as DataError
    from ordframe.errors import UsageError as UsageError
    from ordframe.evaluation import compare as compare
    from ordframe.evaluation import cross_validate as cross_validate
    from ordframe.evaluation import evaluate as evaluate
    from ordframe.evaluation import score as score
    from ordframe.evaluation import scorer as scorer
    from ordframe.hookspecs import hookimpl as hookimpl
    from ordframe.learner import BaseLearner as BaseLearner
    from ordframe.lsm import LSM as LSM
    from ordframe.meta.frank_hall import FrankHallClassifier as FrankHallClassifier
    from ordframe.meta.local import LocallyWeightedClassifier as LocallyWeightedClassifier
    from ordframe.meta.local import LocalOrdinalClassifier as LocalOrdinalClassifier
    from ordframe.meta.one_vs_all import OneVsAllClassifier as OneVsAllClassifier
    from ordframe.metric import Metric as Metric
    from ordframe.persistence import load as load
    from ordframe.persistence import save as save
    from ordframe.schema import Schema as Schema
    from ordframe.specs import model as model

__version__ = "0.1.0"

# Names load on first use, because scikit-learn and Numba take over a second to import.
_HOMES = {
    "BaseLearner": "learner",
    "DataError": "errors",
    "Dataset": "data",
    "FrankHallClassifier": "meta.frank_hall",
    "LSM": "lsm",
    "LocalOrdinalClassifier": "meta.local",
    "LocallyWeightedClassifier": "meta.local",
    "Metric": "metric",
    "OneVsAllClassifier": "meta.one_vs_all",
    "Schema": "schema",
    "UsageError": "errors",
    "analyze": "analysis",
    "compare": "evaluation",
    "cross_validate": "evaluation",
    "detect": "detection",
    "evaluate": "evaluation",
    "hookimpl": "hookspecs",
    "load": "persistence",
    "model": "specs",
    "read": "data",
    "save": "persistence",
    "score": "evaluation",
    "scorer": "evaluation",
}
_MODULES = ("registry", "testing")
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"ordframe.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'ordframe' has no attribute {name!r}")
    return getattr(import_module(f"ordframe.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
