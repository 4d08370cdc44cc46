"""Registers the wrappers, and lets a scikit-learn classifier stand wherever a spec does."""

from ordframe.hookspecs import Entries, hookimpl


@hookimpl
def ordframe_wrappers() -> Entries:
    return {
        "conformal": "ordframe.meta.conformal:ConformalClassifier",
        "cost-sensitive": "ordframe.meta.cost_sensitive:CostSensitiveClassifier",
        "decide": "ordframe.meta.deciding:DecidingClassifier",
        "filtered": "ordframe.meta.filtering:FilteredClassifier",
        "frank-hall": "ordframe.meta.decomposition:FrankHallClassifier",
        "local": "ordframe.meta.local:LocalOrdinalClassifier",
        "lwl": "ordframe.meta.local:LocallyWeightedClassifier",
        "one-vs-all": "ordframe.meta.decomposition:OneVsAllClassifier",
    }


@hookimpl
def ordframe_model_from(spec: object) -> object:
    from ordframe.meta.adapter import ScikitLearner

    is_classifier = hasattr(spec, "get_params") and hasattr(spec, "predict_proba")
    return ScikitLearner(spec) if is_classifier and not isinstance(spec, type) else None
