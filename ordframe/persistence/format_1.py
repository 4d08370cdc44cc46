"""Model files of format 1, which held the objects of ordframe 0.1.0 under their module paths.

This is the only module that knows those paths and that layout. It turns each learner's attributes
into version 1 of its state, which then passes the same checks as that of any file.
"""

import io
import json
from collections.abc import Callable, Sequence
from itertools import pairwise
from types import SimpleNamespace
from typing import Any
from zipfile import ZipFile

import numpy as np

from ordframe import registry
from ordframe.arrays import Batch, Schema
from ordframe.data import Attribute
from ordframe.learner import BaseLearner, learned_in
from ordframe.meta.adapter import ScikitLearner
from ordframe.persistence import foreign
from ordframe.persistence.archive import Archive, damaged, digest
from ordframe.persistence.state import restore_state
from ordframe.runtime.kernels.trees import NODE, BinaryTree, Ensemble, columns_needed

State = dict[str, Any]

_LEARNERS = {
    "ordframe_learners.auto.blend.Auto": "auto",
    "ordframe_learners.j48.J48": "j48",
    "ordframe_learners.naive_bayes.NaiveBayes": "naive-bayes",
    "ordframe_learners.ordinal_logistic.OrdinalLogistic": "ordinal-logistic",
    "ordframe_learners.reptree.REPTree": "reptree",
    "ordframe_learners.scikit.Boosting": "boosting",
    "ordframe_learners.scikit.Forest": "forest",
    "ordframe_learners.scikit.Logistic": "logistic",
    "ordframe_learners.stump.DecisionStump": "stump",
    "ordframe_learners.zero_r.ZeroR": "zero-r",
}
_WRAPPERS = {
    "ordframe.meta.frank_hall.FrankHallClassifier": "frank-hall",
    "ordframe.meta.local.LocalOrdinalClassifier": "local",
    "ordframe.meta.local.LocallyWeightedClassifier": "lwl",
    "ordframe.meta.one_vs_all.OneVsAllClassifier": "one-vs-all",
}
_MOVED: dict[str, type] = {
    "ordframe.adapter.ScikitLearner": ScikitLearner,
    "ordframe.batch.Batch": Batch,
    "ordframe.schema.Schema": Schema,
}
# The objects of these modules become bare namespaces and tuples.
_DISSOLVED = (
    "ordframe.kernels.",
    "ordframe.meta.neighbours",
    "ordframe.persistence.stand_ins",
    "ordframe_learners.",
)


def migrated(archive: Archive, trusted: Sequence[str]) -> Any:
    """Return the model in a format 1 file."""
    content = archive.members["model.skops"]
    if digest([content]) != archive.header["sha256"]:
        raise damaged()
    model = foreign.loads(
        _with_new_paths(content), [*trusted, "types.SimpleNamespace"], _is_learner
    )
    return foreign.mapped(model, _upgraded)


def _is_learner(name: str) -> bool:
    found = foreign.imported(name)
    return isinstance(found, type) and issubclass(found, BaseLearner)


def _with_new_paths(content: bytes) -> bytes:
    rewritten = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as old, ZipFile(rewritten, "w") as new:
        if sum(member.file_size for member in old.infolist()) > len(content):
            raise damaged()  # Its members were never compressed.
        for name in old.namelist():
            member = old.read(name)
            if name == "schema.json":
                member = json.dumps(json.loads(member, object_hook=_with_new_path)).encode()
            new.writestr(name, member)
    return rewritten.getvalue()


def _with_new_path(node: dict[str, Any]) -> dict[str, Any]:
    path = f"{node.get('__module__')}.{node.get('__class__')}"
    if path in _LEARNERS:
        cls = registry.learners.get(_LEARNERS[path])
    elif path in _WRAPPERS:
        cls = registry.wrappers.get(_WRAPPERS[path])
    elif path in _MOVED:
        cls = _MOVED[path]
    elif path.startswith(_DISSOLVED):
        cls = tuple if node["__loader__"] == "TupleNode" else SimpleNamespace
    else:
        return node
    return node | {"__module__": cls.__module__, "__class__": cls.__name__}


def _upgraded(old: Any) -> Any:
    """Return a built-in learner, or one that derives from it, with today's state."""
    if isinstance(old, Attribute):
        return Attribute(**vars(old))  # The fields that it lacks take their defaults.
    if not (isinstance(old, BaseLearner) and (upgrade := _upgrade_for(type(old)))):
        return old
    attributes = foreign.mapped(vars(old), _upgraded)
    state, model = learned_in(old, attributes), object.__new__(type(old))
    model.__dict__.update({name: part for name, part in attributes.items() if name not in state})
    if state:
        restore_state(model, upgrade(state), 1)
    return model


def _upgrade_for(cls: type) -> Callable[[State], State] | None:
    names = (
        registry.learners.name_of(base) or registry.wrappers.name_of(base) for base in cls.__mro__
    )
    return next((_UPGRADES[name] for name in names if name in _UPGRADES), None)


def _compiled(fields: str, n_columns: Callable[[State], int]) -> Callable[[State], State]:
    def upgrade(state: State) -> State:
        if isinstance(state["model_"], np.ndarray):  # ZeroR, as is any learner without columns.
            return state | {"n_columns_": 0}
        model = dict(zip(fields.split(), state["model_"], strict=True))
        return state | {"model_": model, "n_columns_": max(n_columns(model), 1)}

    return upgrade


def _over_scikit_learn(state: State) -> State:
    match state["estimator_"]:
        case SimpleNamespace(coefficients=coefficients, intercepts=intercepts):
            return state | {"estimator_": (coefficients, intercepts)}
        case SimpleNamespace() as stored:
            return state | {"estimator_": _ensemble(stored)}
    return state


def _ensemble(stored: SimpleNamespace) -> Ensemble:
    roots, _, *arrays = stored.trees
    ends = pairwise([*roots, len(arrays[0])])
    trees = [BinaryTree.of_links(*(array[start:stop] for array in arrays)) for start, stop in ends]
    return Ensemble.of(trees, getattr(stored, "baseline", np.zeros(arrays[-1].shape[1])))


def _auto(state: State) -> State:
    smooth, booster = state["smooth_"], state.get("booster_")
    coefficients, directions = smooth.coefficients, smooth.basis.directions
    if directions is not None:
        lines, others = np.split(coefficients, [directions.shape[1]])
        coefficients = np.append(directions @ lines, others)
    basis = vars(smooth.basis) | {"directions": None}
    return state | {
        "columns_": vars(state["columns_"]),
        "smooth_": {"basis": basis, "coefficients": coefficients, "cuts": smooth.cuts},
        "forest_": _rank_forest(state["forest_"]),
        "booster_": booster
        and {"trees": _ensemble(booster.regressor), "slope": booster.slope, "cuts": booster.cuts},
    }


def _rank_forest(stored: SimpleNamespace) -> Ensemble:
    attributes, at_most, links = stored.nodes
    nodes = np.zeros(len(links), NODE)
    nodes["n_children"], nodes["first_child"] = 2 * (attributes >= 0), links
    nodes["attribute"], nodes["threshold"] = attributes, np.nextafter(at_most, np.inf)
    baseline = np.zeros(stored.shares.shape[1])
    return Ensemble(nodes, stored.roots, stored.shares, np.zeros_like(stored.roots), baseline)


def _local(state: State) -> State:
    rows = state.pop("training_")
    return state | {
        "X_": rows.X[rows.rows],
        "y_": rows.y,
        "weights_": rows.weights,
        "schema_": rows.schema,
    }


_TREE = _compiled("nodes counts held_out probabilities", lambda tree: columns_needed(tree["nodes"]))
_UPGRADES: dict[str | None, Callable[[State], State]] = {
    "auto": _auto,
    "boosting": _over_scikit_learn,
    "forest": _over_scikit_learn,
    "j48": _TREE,
    "local": _local,
    "logistic": _over_scikit_learn,
    "lwl": _local,
    "naive-bayes": _compiled(
        "class_counts column_weights known_counts label_starts label_counts steps means deviations "
        "point_spans points",
        lambda bayes: len(bayes["steps"]),
    ),
    "reptree": _TREE,
    "stump": _compiled(
        "attribute is_nominal split probabilities", lambda stump: stump["attribute"] + 1
    ),
    "zero-r": lambda state: state | {"n_columns_": 0},
}
