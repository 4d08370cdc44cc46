"""Logistic regression and the support vector machine."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ordframe.arrays import Floats
from ordframe.data import Attribute
from ordframe.encoding import Encoding
from ordframe.errors import UsageError
from ordframe.weka.classes import full_name, short_name
from ordframe.weka.declarations import ModelView, Scheme, WekaClassifier, given
from ordframe.weka.flags import Flags
from ordframe.weka.numbers import aligned, java_double, trimmed
from ordframe.weka.schemes import read_scheme

if TYPE_CHECKING:
    from ordframe_learners.svm import SVM
    from ordframe_learners.weka_logistic import WekaLogistic

_POLYNOMIAL = "weka.classifiers.functions.supportVector.PolyKernel"
_RBF = "weka.classifiers.functions.supportVector.RBFKernel"
_SCALINGS = ("range", "standard", "raw")


class Logistic(WekaClassifier):
    """Multinomial logistic regression.

    -R RIDGE              the penalty on the squared coefficients (1e-8)
    -M N                  the most steps of the solver; -1 for no limit (-1)
    """

    models = ("weka-logistic",)
    nearest_to = ("SimpleLogistic",)

    def read(self, flags: Flags) -> Scheme:
        flags.refuse("Logistic", {"-S": "Columns are always standardised; leave it out."})
        flags.switch("-C")  # Another solver, for the same optimum.
        steps = flags.integer("-M")
        params = given(ridge=flags.number("-R"), max_iter=None if steps == -1 else steps)
        return Scheme("weka-logistic", params)

    def text(self, model: "WekaLogistic", view: ModelView) -> str:
        scaling, standardised = model.encoding_, model.coefficients_[:-1]
        slopes = standardised[:, :-1] / scaling.scales
        intercepts = np.where(model.is_present_[:-1], standardised[:, -1], -np.inf)
        names, order = _columns(scaling.encoding, view.features)
        with np.errstate(over="ignore"):
            odds = {names[at]: np.exp(slopes[:, at]) for at in order}
        rows = [(names[at], slopes[:, at]) for at in order]
        rows.append(("Intercept", intercepts - slopes @ scaling.origins))
        tables = _tables([rows, list(odds.items())], view)
        return (
            f"Logistic Regression with ridge parameter of {java_double(model.ridge)}\n"
            f"Coefficients...\n{tables[0]}\n\nOdds Ratios...\n{tables[1]}"
        )


class SMO(WekaClassifier):
    """A support vector machine for each pair of classes.

    -C COST               of a row on the wrong side of the margin (1)
    -N 0|1|2              scale columns to their range, standardise them, or do neither (0)
    -K "KERNEL"           PolyKernel with -E EXPONENT (1) and -L, or RBFKernel with -G GAMMA (0.01)
    -M                    probabilities from logistic models, instead of shares of the votes
    -L TOLERANCE          of the solver (0.001)
    """

    models = ("svm",)
    nearest_to = ("LibSVM", "LibLINEAR")

    def read(self, flags: Flags) -> Scheme:
        flags.refuse("SMO", {"-no-checks": "Columns are always prepared; leave it out."})
        flags.only("SMO", "-V", -1, "The logistic models are fitted to the training rows.")
        flags.integer("-W")  # The seed of the folds that -V would ask for.
        flags.number("-P")  # An allowance for rounding inside Weka's solver.
        if (calibrator := flags.text("-calibrator")) is not None:
            _check_calibrator(read_scheme(*Flags.after_class(calibrator)))
        if (scaling := flags.integer("-N") or 0) not in range(len(_SCALINGS)):
            raise UsageError(f"SMO -N takes 0 (normalize), 1 (standardize) or 2, not {scaling}.")
        params = given(
            C=flags.number("-C"),
            scaling=_SCALINGS[scaling],
            probabilities="fitted" if flags.switch("-M") else "votes",
            tol=flags.number("-L"),
        )
        return Scheme("svm", params | _kernel(flags.text("-K") or _POLYNOMIAL))

    def text(self, model: "SVM", view: ModelView) -> str:
        parts = ["SMO", f"Kernel used:\n  {_kernel_text(model)}"]
        for pair, coefficients, intercept in zip(
            model.pairs_, model.coefficients_, model.intercepts_, strict=True
        ):
            parts += [f"Classifier for classes: {', '.join(view.labels[at] for at in pair)}"]
            parts += ["BinarySMO"]
            if model.kernel == "linear":
                parts += ["Machine linear: showing attribute weights, not support vectors."]
                parts += [_linear_text(model, coefficients, intercept, view)]
            else:
                parts += [f"Number of support vectors: {np.count_nonzero(coefficients)}"]
        return "\n\n".join(parts) + "\n"


def _check_calibrator(calibrator: Scheme) -> None:
    if calibrator.name != "weka-logistic" or calibrator.params not in ({}, {"ridge": 1e-8}):
        raise UsageError("SMO -calibrator supports only Logistic with its default flags.")


def _kernel(text: str) -> dict[str, Any]:
    name, flags = Flags.after_class(text)
    name = full_name(name, (_POLYNOMIAL, _RBF))
    flags.integer("-C")  # The size of a cache.
    if name == _RBF:
        gamma = flags.number("-G")
        params = {"kernel": "rbf", "gamma": 0.01 if gamma is None else gamma}
    else:
        params = _polynomial(flags.number("-E"), has_lower_terms=flags.switch("-L"))
    flags.finish(short_name(name))
    return params


def _polynomial(exponent: float | None, *, has_lower_terms: bool) -> dict[str, Any]:
    if exponent in (None, 1):  # The one lower term is a constant, which the intercept absorbs.
        return {"kernel": "linear"}
    if exponent < 1 or not exponent.is_integer():
        raise UsageError(f"PolyKernel -E {exponent:g} is not supported. Use a whole number from 1.")
    return {
        "kernel": "poly",
        "gamma": 1.0,
        "degree": int(exponent),
        "coef0": float(has_lower_terms),
    }


def _kernel_text(model: "SVM") -> str:
    if model.kernel == "rbf":
        return f"RBF Kernel: K(x,y) = exp(-{java_double(model.gamma_)}*(x-y)^2)"
    if model.kernel == "linear":
        return "Linear Kernel: K(x,y) = <x,y>"
    product = "<x,y>" if model.gamma_ == 1 else f"{java_double(model.gamma_)}*<x,y>"
    base = f"({product} + {model.coef0:g})" if model.coef0 else product
    return f"Poly Kernel: K(x,y) = {base}^{java_double(model.degree)}"


def _linear_text(model: "SVM", weights: Floats, intercept: float, view: ModelView) -> str:
    names, order = _columns(model.encoding_.encoding, view.features)
    scaled = {"range": "(normalized) ", "raw": ""}.get(model.scaling, "(standardized) ")
    terms = [f"{aligned(weights[at], 12, 4)} * {scaled}{names[at]}" for at in order if weights[at]]
    constant = f" {'-' if intercept < 0 else '+'} {aligned(abs(intercept), 12, 4)}"
    return "".join(f"{' + ' if at else '   '}{term}\n" for at, term in enumerate(terms)) + constant


def _columns(encoding: Encoding, features: Sequence[Attribute]) -> tuple[list[str], list[int]]:
    """Return the names of the encoded columns, and their positions in the attributes' order."""
    order = np.argsort(np.append(encoding.numeric, encoding.nominal), kind="stable")
    return encoding.names(features), order.tolist()


def _tables(tables: list[list[tuple[str, Floats]]], view: ModelView) -> list[str]:
    """Lay out tables alike, with a column for each class but the last."""
    decimals, classes = view.style.get("decimals", 4), view.labels[:-1]
    texts = [[(name, [trimmed(v, decimals) for v in row]) for name, row in each] for each in tables]
    rows = [row for each in texts for row in each]
    indent = 2 + max(len(name) for name, _ in rows)
    digits = (cell.removeprefix("-") for _, cells in rows for cell in cells)
    width = 2 + max(decimals + 3, *map(len, [*classes, *digits]))

    def line(name: str, cells: Sequence[str]) -> str:
        return name.ljust(indent) + "".join(cell.rjust(width) for cell in cells) + "\n"

    head = line("", ["Class"]) + line("Variable", classes)
    rule = "=" * (indent + width * len(classes)) + "\n"
    return [head + rule + "".join(line(*row) for row in each) for each in texts]
