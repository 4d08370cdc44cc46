"""The built-in filters, and the classes of Weka's that they stand for."""

from ordframe.hookspecs import Entries, hookimpl

_DECLARED = "ordframe_filters.weka_filters"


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
        "standardize": "ordframe_filters.numbers:Standardize",
        "stratified-remove-folds": "ordframe_filters.rows:StratifiedRemoveFolds",
        "string-to-nominal": "ordframe_filters.retyping:StringToNominal",
        "supervised-discretize": "ordframe_filters.discretizing:SupervisedDiscretize",
        "swap-values": "ordframe_filters.relabelling:SwapValues",
    }
