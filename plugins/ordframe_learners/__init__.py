"""The built-in learners, and the classes of Weka's that they and the wrappers stand for."""

from ordframe.hookspecs import Entries, hookimpl


@hookimpl
def ordframe_learners() -> Entries:
    return {
        "auto": "ordframe_learners.auto.blend:Auto",
        "boosting": "ordframe_learners.scikit:Boosting",
        "forest": "ordframe_learners.scikit:Forest",
        "j48": "ordframe_learners.weka_learners:J48",
        "knn": "ordframe_learners.knn:NearestNeighbours",
        "logistic": "ordframe_learners.scikit:Logistic",
        "naive-bayes": "ordframe_learners.weka_learners:NaiveBayes",
        "ordinal-logistic": "ordframe_learners.ordinal_logistic:OrdinalLogistic",
        "reptree": "ordframe_learners.reptree:REPTree",
        "stump": "ordframe_learners.weka_learners:DecisionStump",
        "svm": "ordframe_learners.svm:SVM",
        "weka-forest": "ordframe_learners.weka_forest:WekaForest",
        "weka-logistic": "ordframe_learners.weka_logistic:WekaLogistic",
        "zero-r": "ordframe_learners.weka_learners:ZeroR",
    }


@hookimpl
def ordframe_wrappers() -> Entries:
    return {"cascade": "ordframe_learners.cascade:Cascade"}


@hookimpl
def ordframe_weka_classes() -> Entries:
    declarations = {
        "bayes.NaiveBayes": "bayes:NaiveBayes",
        "functions.Logistic": "functions:Logistic",
        "functions.SMO": "functions:SMO",
        "lazy.IBk": "lazy:IBk",
        "lazy.LWL": "lazy:LWL",
        "meta.CostSensitiveClassifier": "wrappers:CostSensitiveClassifier",
        "meta.MultiClassClassifier": "wrappers:MultiClassClassifier",
        "meta.OrdinalClassClassifier": "wrappers:OrdinalClassClassifier",
        "meta.WeightedInstancesHandlerWrapper": "wrappers:WeightedInstancesHandlerWrapper",
        "rules.ZeroR": "rules:ZeroR",
        "trees.DecisionStump": "trees:DecisionStump",
        "trees.J48": "trees:J48",
        "trees.RandomForest": "trees:RandomForest",
        "trees.REPTree": "trees:REPTree",
    }
    return {
        f"weka.classifiers.{name}": f"ordframe_learners.weka_classes.{place}"
        for name, place in declarations.items()
    }
