"""The hooks that a plugin may implement.

Those without arguments return a dictionary from a name to a class, or to a "module:Class" string
that is imported on first use.
"""

from collections.abc import Mapping

import pluggy

hookspec = pluggy.HookspecMarker("ordframe")
hookimpl = pluggy.HookimplMarker("ordframe")

Entries = Mapping[str, type | str]


@hookspec
def ordframe_measures() -> Entries:  # type: ignore[empty-body]
    """Name subclasses of `LSM`."""


@hookspec
def ordframe_learners() -> Entries:  # type: ignore[empty-body]
    """Name subclasses of `BaseLearner`."""


@hookspec
def ordframe_wrappers() -> Entries:  # type: ignore[empty-body]
    """Name subclasses of `BaseLearner` that take a `learner` parameter."""


@hookspec
def ordframe_filters() -> Entries:  # type: ignore[empty-body]
    """Name subclasses of `Filter`."""


@hookspec
def ordframe_metrics() -> Entries:  # type: ignore[empty-body]
    """Name subclasses of `Metric`."""


@hookspec
def ordframe_weka_classes() -> Entries:  # type: ignore[empty-body]
    """Name subclasses of `WekaClass`, each by the full name of a class of Weka's."""


@hookspec(firstresult=True)
def ordframe_model_from(spec: object) -> object:
    """Return the `BaseLearner` for a model in another form, such as a Weka scheme, or else None."""
