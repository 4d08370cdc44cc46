"""Find the order for a target of bare codes 0, 1, 2..., which can stand for two things.

A user's own codes are usually ranks. But some of scikit-learn's tools replace each label by its
place in the alphabet before they call `fit`, and the result looks the same.
"""

import inspect
import warnings
from typing import Any

import numpy as np

from ordframe.data import Attribute
from ordframe.data.classes import Classes, detects, listed_in, marked_labels
from ordframe.data.labels import label_text
from ordframe.data.observations import Observations
from ordframe.detection.pipeline import detect
from ordframe.detection.result import Detection
from ordframe.errors import DataError, listing

_MOST_ROWS = 5_000
_MOST_CLASSES = 30


def order_of_codes(rows: Observations, y: Any, order: Any) -> Any:
    """Return a model's `order` parameter in terms of the codes in `y`, if `y` holds codes."""
    listed, declared = listed_in(order), marked_labels(y)
    # scikit-learn's codes are always an array of this one type.
    may_be_recoded = isinstance(y, np.ndarray) and y.dtype == np.intp and declared is None
    if detects(order) or not (may_be_recoded or declared) or rows.classes.values.min() < 0:
        return order
    if not listed:
        return _erased_order(rows) if may_be_recoded and _is_called_by_recoder() else None
    codes = rows.classes.values.tolist()
    if not any(isinstance(label, str) for label in listed) and set(codes) <= set(listed):
        return order
    if declared:
        return _declared_codes(declared, codes, listed) if codes[-1] < len(declared) else order
    if codes[-1] == len(listed) - 1:
        return _alphabetical_codes(rows, listed)
    if codes[0] == 0 and set(rows.classes.labels) - set(map(label_text, listed)):
        # Without the last place, a class is missing and there is no telling which.
        raise DataError(
            f"The order {_listing(listed)} does not fit the codes {_listing(codes)}. If they come "
            "from cross_val_predict, Voting, Stacking or Bagging, list exactly the classes that "
            "the target holds, and give each a row in every fold."
        )
    return order


def _declared_codes(declared: list[str], codes: list[int], listed: list[Any]) -> list[int]:
    """Return an order as the codes of a `Dataset`. Classes that it adds get codes past those."""
    classes = Classes(Attribute("y", "nominal", declared), np.array(codes))
    order = classes.in_order(listed).labels
    known = [*declared, *(label for label in order if label not in declared)]
    return [known.index(label) for label in order]


def _alphabetical_codes(rows: Observations, listed: list[Any]) -> list[int]:
    """Read the codes as scikit-learn's, unless the rows clearly show them to be ranks."""
    order: list[int] = np.argsort(np.argsort(np.array(listed))).tolist()
    if order in (sorted(order), sorted(order, reverse=True)):  # The rows could not tell.
        return order
    found = _witness(rows, order)
    if found and found.proposed and found.proposed.is_far_off and not _is_ascending_far_off(found):
        raise DataError(
            "y holds bare codes, which can be read in two ways. As places in the alphabet, which "
            f"scikit-learn's tools give, 0, 1, 2... are {_listing(np.sort(listed).tolist())}. "
            f"As ranks, which the rows clearly favour, they are {_listing(listed)}. Pass the "
            "labels themselves, or leave out order= if the codes are ranks."
        )
    return order


def _erased_order(rows: Observations) -> list[int] | None:
    """Return the order that the rows show, if they clearly rule out the ascending one."""
    found = _witness(rows, None)
    if not (found and _is_ascending_far_off(found) and found.conclusion != "not-ordered"):
        return None
    warnings.warn(
        "scikit-learn may have replaced the classes by their places in the alphabet. The rows "
        "contradict that order, so the one that they show is used. Give the model order=[...] "
        "to settle it.",
        stacklevel=4,
    )
    return [*found.order, *(code for code in rows.classes.values if code not in found.order)]


def _is_ascending_far_off(found: Detection) -> bool:
    return found.declared is not None and found.declared.is_far_off


def _witness(rows: Observations, proposal: list[int] | None) -> Detection | None:
    """Return what the rows say about the ascending order and another, if they can say anything."""
    rows = rows.usable()
    rows = rows.take(np.random.default_rng(0).permutation(len(rows))[:_MOST_ROWS])
    if not 3 <= len(rows.classes.used()) <= _MOST_CLASSES:
        return None
    try:
        glance = detect(rows, resamples=0, propose=proposal)
    except DataError:  # No column has a value.
        return None
    taken = glance.proposed or glance.declared
    return None if taken is None or taken.is_arrangement else detect(rows, propose=proposal)


def _is_called_by_recoder() -> bool:
    """Whether the fit is for Voting, Stacking, Bagging or `cross_val_predict`.

    Nothing that they pass says so. A user's own whole numbers must keep their ascending order.
    """
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        module = frame.f_globals.get("__name__", "")
        is_predicting = module.startswith("sklearn.") and frame.f_code.co_name == "_fit_and_predict"
        if is_predicting or module.startswith("sklearn.ensemble"):
            return True
    return False


def _listing(labels: list[Any]) -> str:
    return listing(list(map(label_text, labels)))
