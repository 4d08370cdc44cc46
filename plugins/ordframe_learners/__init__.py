"""The built-in learners."""

from ordframe.hookspecs import Entries, hookimpl


@hookimpl
def ordframe_learners() -> Entries:
    return {
        "auto": "ordframe_learners.auto.blend:Auto",
        "boosting": "ordframe_learners.scikit:Boosting",
        "forest": "ordframe_learners.scikit:Forest",
        "j48": "ordframe_learners.weka_learners:J48",
        "logistic": "ordframe_learners.scikit:Logistic",
        "naive-bayes": "ordframe_learners.weka_learners:NaiveBayes",
        "ordinal-logistic": "ordframe_learners.ordinal_logistic:OrdinalLogistic",
        "reptree": "ordframe_learners.reptree:REPTree",
        "stump": "ordframe_learners.weka_learners:DecisionStump",
        "zero-r": "ordframe_learners.weka_learners:ZeroR",
    }


@hookimpl
def ordframe_wrappers() -> Entries:
    return {"cascade": "ordframe_learners.cascade:Cascade"}
