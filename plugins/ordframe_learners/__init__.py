"""The built-in learners."""

from ordframe.hookspecs import Entries, hookimpl


@hookimpl
def ordframe_learners() -> Entries:
    return {
        "j48": "ordframe_learners.j48:J48",
        "naive-bayes": "ordframe_learners.naive_bayes:NaiveBayes",
        "reptree": "ordframe_learners.reptree:REPTree",
        "stump": "ordframe_learners.stump:DecisionStump",
        "zero-r": "ordframe_learners.zero_r:ZeroR",
    }
