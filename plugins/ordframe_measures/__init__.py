"""The built-in separability measures."""

from ordframe.hookspecs import Entries, hookimpl


@hookimpl
def ordframe_measures() -> Entries:
    return {
        "categorical-dr": "ordframe_measures.categorical_dr:CategoricalDiscriminantRatio",
        "centroid": "ordframe_measures.centroids:CentroidDistance",
        "dr": "ordframe_measures.centroids:DiscriminantRatio",
        "energy": "ordframe_measures.energy:EnergyDistance",
        "svm-acc": "ordframe_measures.svm:SVMAccuracy",
    }
