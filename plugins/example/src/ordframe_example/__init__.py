"""An example plugin. Its classes are named as text, so that each is imported only when used."""

import ordframe as of


@of.hookimpl
def ordframe_measures() -> dict[str, str]:
    return {"kolmogorov": "ordframe_example.measure:KolmogorovDistance"}


@of.hookimpl
def ordframe_learners() -> dict[str, str]:
    return {"nearest-mean": "ordframe_example.learner:NearestMean"}


@of.hookimpl
def ordframe_metrics() -> dict[str, str]:
    return {"overrated": "ordframe_example.metric:Overrated"}
