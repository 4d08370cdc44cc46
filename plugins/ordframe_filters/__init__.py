"""The built-in filters, and the classes of Weka's that they stand for."""

from ordframe.hookspecs import Entries, hookimpl

_WEKA_FILTERS = {
    "supervised.attribute.Discretize": "SupervisedDiscretize",
    "supervised.attribute.NominalToBinary": "SupervisedNominalToBinary",
    "supervised.instance.ClassBalancer": "ClassBalancer",
    "supervised.instance.StratifiedRemoveFolds": "StratifiedRemoveFolds",
    "unsupervised.attribute.Discretize": "Discretize",
    "unsupervised.attribute.MergeManyValues": "MergeManyValues",
    "unsupervised.attribute.NominalToBinary": "NominalToBinary",
    "unsupervised.attribute.Normalize": "Normalize",
    "unsupervised.attribute.NumericToNominal": "NumericToNominal",
    "unsupervised.attribute.OrdinalToNumeric": "OrdinalToNumeric",
    "unsupervised.attribute.Remove": "Remove",
    "unsupervised.attribute.Reorder": "Reorder",
    "unsupervised.attribute.ReplaceMissingValues": "ReplaceMissingValues",
    "unsupervised.attribute.Standardize": "Standardize",
    "unsupervised.attribute.StringToNominal": "StringToNominal",
    "unsupervised.attribute.SwapValues": "SwapValues",
    "unsupervised.instance.Randomize": "Randomize",
    "unsupervised.instance.RemoveWithValues": "RemoveWithValues",
}


@hookimpl
def ordframe_filters() -> Entries:
    return {
        "class-balancer": "ordframe_filters.rows:ClassBalancer",
        "discretize": "ordframe_filters.discretizing:Discretize",
        "merge-many-values": "ordframe_filters.relabelling:MergeManyValues",
        "nominal-to-binary": "ordframe_filters.retyping:NominalToBinary",
        "normalize": "ordframe_filters.numbers:Normalize",
        "numeric-to-nominal": "ordframe_filters.retyping:NumericToNominal",
        "ordinal-to-numeric": "ordframe_filters.retyping:OrdinalToNumeric",
        "randomize": "ordframe_filters.rows:Randomize",
        "remove": "ordframe_filters.selecting:Remove",
        "remove-with-values": "ordframe_filters.rows:RemoveWithValues",
        "reorder": "ordframe_filters.selecting:Reorder",
        "replace-missing-values": "ordframe_filters.numbers:ReplaceMissingValues",
        "select": "ordframe_filters.selecting:Select",
        "standardize": "ordframe_filters.numbers:Standardize",
        "stratified-remove-folds": "ordframe_filters.rows:StratifiedRemoveFolds",
        "string-to-nominal": "ordframe_filters.retyping:StringToNominal",
        "supervised-discretize": "ordframe_filters.discretizing:SupervisedDiscretize",
        "swap-values": "ordframe_filters.relabelling:SwapValues",
    }


@hookimpl
def ordframe_wrappers() -> Entries:
    return {"weka-filtered": "ordframe_filters.weka_wrapper:WekaFilteredClassifier"}


@hookimpl
def ordframe_weka_classes() -> Entries:
    filters = {
        f"weka.filters.{name}": f"ordframe_filters.weka_filters:{declaration}"
        for name, declaration in _WEKA_FILTERS.items()
    }
    classifier = "ordframe_filters.weka_classifier:FilteredClassifier"
    return filters | {"weka.classifiers.meta.FilteredClassifier": classifier}
