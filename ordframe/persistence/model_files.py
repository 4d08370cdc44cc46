"""Save a fitted model, and load it again."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ordframe.data import Attribute
from ordframe.errors import DataError, UsageError, listing, one_line
from ordframe.learner import BaseLearner
from ordframe.persistence.archive import read_state, write_archive
from ordframe.persistence.portable import portable
from ordframe.persistence.trust import refused_types
from ordframe.runtime.files import FilePath, atomic_write
from ordframe.specs import describe


def save(model: BaseLearner, path: FilePath, *, trusted: Iterable[str] = ()) -> None:
    """Write a fitted model to a file, with its columns, labels and class order.

    Nothing is written unless `load`, given the same `trusted`, can read it back.
    """
    from skops.io import dumps  # Its import loads the whole of scikit-learn.

    _check_fitted(model)
    try:
        state = dumps(portable(model))
        _restore(state, trusted)
    except Exception as fault:  # skops fails in many ways on what it cannot store.
        reason = fault if isinstance(fault, DataError) else f"{one_line(fault)}."
        raise UsageError(f"Cannot save {describe(model)}: {reason}") from fault
    with atomic_write(path) as file:
        write_archive(file, summary(model), state)


def load(path: FilePath, *, trusted: Iterable[str] = ()) -> BaseLearner:
    """Return the model in a file, ready to predict. No code in the file is run.

    The file may hold NumPy's and scikit-learn's types, and the learners, dataclasses and named
    tuples of ordframe and its installed plugins. `trusted` lists others, as "module.Class".
    """
    file = Path(path).expanduser()
    if not file.is_file():
        raise DataError(f"There is no model file {path}. Check the name and the folder.")
    try:
        return _restore(read_state(file), trusted)
    except DataError as error:
        raise DataError(f"{path}: {error}") from error.__cause__


def summary(model: BaseLearner) -> dict[str, Any]:
    """Return what a fitted model is, needs and predicts, as plain values."""
    return {
        "model": describe(model),
        "target": model.target_.name,
        "classes": list(model.target_.labels),
        "has_order": model.order_ is not None,
        "features": [_column(feature) for feature in model.features_],
    }


def _column(feature: Attribute) -> dict[str, Any]:
    labels = {"labels": list(feature.labels)} if feature.type == "nominal" else {}
    return {"name": feature.name, "type": feature.type, **labels}


def _check_fitted(model: object) -> None:
    if not isinstance(model, BaseLearner):
        raise UsageError(
            f"save takes a fitted ordframe model and then a path, not a {type(model).__name__}. "
            "Fit a scikit-learn classifier or Pipeline as ordframe.model(classifier).fit(X, y)."
        )
    if not model.__sklearn_is_fitted__():
        raise UsageError(f"{describe(model)} is not fitted, so there is nothing to save. Call fit.")


def _restore(state: bytes, trusted: Iterable[str]) -> BaseLearner:
    from skops.io import get_untrusted_types, loads

    try:
        types = get_untrusted_types(data=state)
        refused = refused_types(sorted(set(types) - set(trusted)))
        model = None if refused else loads(state, trusted=types)
    except Exception as fault:  # Such as a type that the installed libraries no longer have.
        raise DataError(
            f"its model cannot be rebuilt with the installed libraries ({one_line(fault)})."
        ) from fault
    if refused:
        raise DataError(
            f"it holds types that are not trusted: {listing(refused)}. Install the plugin that "
            "they belong to or, if you trust them, name them in save and load with trusted=[...]."
        )
    if not (isinstance(model, BaseLearner) and model.__sklearn_is_fitted__()):
        raise DataError("it holds no fitted model. Make one with `ordframe train`.")
    return model
