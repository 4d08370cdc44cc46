"""Registers the built-in wrappers."""

from ordframe.hookspecs import Entries, hookimpl


@hookimpl
def ordframe_wrappers() -> Entries:
    return {
        "frank-hall": "ordframe.meta.frank_hall:FrankHallClassifier",
        "local": "ordframe.meta.local:LocalOrdinalClassifier",
        "lwl": "ordframe.meta.local:LocallyWeightedClassifier",
        "one-vs-all": "ordframe.meta.one_vs_all:OneVsAllClassifier",
    }
