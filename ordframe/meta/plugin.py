"""Registers the built-in wrappers."""

from ordframe.hookspecs import Entries, hookimpl


@hookimpl
def ordframe_wrappers() -> Entries:
    return {
        "frank-hall": "ordframe.meta.decomposition:FrankHallClassifier",
        "local": "ordframe.meta.local:LocalOrdinalClassifier",
        "lwl": "ordframe.meta.local:LocallyWeightedClassifier",
        "one-vs-all": "ordframe.meta.decomposition:OneVsAllClassifier",
    }
