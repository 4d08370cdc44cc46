"""The fit by maximum likelihood, and the reasons why there may be none."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ordframe.analysis.regress.cases import Cases
from ordframe.analysis.regress.design import Design, check_size
from ordframe.arrays import Bools, Floats, Ints
from ordframe.errors import DataError, counted, excerpt, listing
from ordframe.runtime.cumulative_link import CumulativeLink


@dataclass(frozen=True, eq=False)
class Model:
    """A fit whose estimates are all finite, and whose cuts are in order for every row."""

    cases: Cases
    design: Design
    link: str
    is_relaxed: Bools
    """Which terms have a slope for each cut."""
    solver: CumulativeLink

    @classmethod
    def fit(cls, cases: Cases, design: Design, link: str, relaxed: list[int]) -> Self:
        """Fit the model. `relaxed` gives the positions of features."""
        rows, is_relaxed = cases.rows, np.isin(design.sources, relaxed)
        n_cuts = len(cases.classes) - 1
        check_size(len(rows), int((~is_relaxed).sum() + n_cuts * (1 + is_relaxed.sum())))
        for feature in design.references:
            _check_labels(cases, feature, feature in relaxed)
        solver = CumulativeLink(design.values, rows.y, rows.weights, link)
        if not solver.maximise_likelihood():
            raise _separation(cases, design, link, solver.coefficients)
        if is_relaxed.any():
            solver = solver.relaxing(is_relaxed)
            _fit_relaxed(solver, listing([rows.features[at].name for at in relaxed]))
        return cls(cases, design, link, is_relaxed, solver)

    @property
    def relaxed(self) -> list[int]:
        """The features that have a slope for each cut."""
        return sorted(set(self.design.sources[self.is_relaxed].tolist()))

    def with_all_terms_of(self, feature: int) -> Self:
        """Return the same fit, coded so that other features lose the redundant terms."""
        if feature not in self.design.incomplete:
            return self
        design = Design.of(self.cases.rows, self.design.references, [*self.relaxed, feature])
        return self.fit(self.cases, design, self.link, self.relaxed)


def influences(solver: CumulativeLink, units: Ints) -> Floats:
    """Return how far each independent unit pulls each parameter."""
    membership = csr_array((np.ones(len(units)), (units, np.arange(len(units)))))
    return np.asarray(membership @ solver.row_gradients() @ np.linalg.inv(solver.derivatives()[1]))


def classes_by_label(cases: Cases, feature: int) -> dict[str, Bools]:
    """Return, for each label of a nominal feature that has rows, which classes they are in."""
    rows, labels = cases.rows, cases.rows.features[feature].labels
    codes, places = np.unique(rows.X[:, feature], return_inverse=True)
    has_class = np.zeros((len(codes), len(rows.classes)), dtype=bool)
    has_class[places, rows.y] = True
    held = has_class[:, rows.classes.used()]
    return {labels[int(code)]: each for code, each in zip(codes, held, strict=True)}


def _check_labels(cases: Cases, feature: int, is_relaxed: bool) -> None:
    """Name the commonest kind of separation, in which a label lacks classes."""
    name, classes = cases.rows.features[feature].name, cases.classes
    for label, has_class in classes_by_label(cases, feature).items():
        term = excerpt(f"{name}={label}")
        if has_class.sum() == 1 and (has_class[0] or has_class[-1]):
            raise DataError(
                f"Separation: every row with {term} is in the class "
                f"{excerpt(classes[has_class.argmax()])}, so its effect is infinite. Merge that "
                f"label with another, drop its rows with --missing {term}, or --ignore the column."
            )
        if is_relaxed and not has_class.all():
            raise DataError(
                f"{excerpt(name)} cannot be relaxed, since no row with {term} is in the class "
                f"{excerpt(classes[has_class.argmin()])}. Merge labels or neighbouring classes."
            )


def _separation(cases: Cases, design: Design, link: str, coefficients: Floats) -> DataError:
    """Name the columns that separate the classes: the fewest of those that ran furthest."""
    rows = cases.rows
    suspects = list(dict.fromkeys(design.sources[np.argsort(-np.abs(coefficients))].tolist()))

    def separate(features: list[int]) -> bool:
        values = design.values[:, np.isin(design.sources, features)]
        return not CumulativeLink(values, rows.y, rows.weights, link).maximise_likelihood()

    count = next((n for n in range(1, len(suspects)) if separate(suspects[:n])), len(suspects))
    culprits = suspects[:count]
    for feature in suspects[: count - 1]:
        if separate(others := [each for each in culprits if each != feature]):
            culprits = others
    names = listing([rows.features[at].name for at in sorted(culprits)])
    subject, remedy = (names, "it") if len(culprits) == 1 else (f"a mix of {names}", "one of them")
    return DataError(
        f"Separation: {subject} tells the class of some rows for certain, so its effect is "
        f"infinite. Leave {remedy} out with --ignore, correct any wild value, or add rows."
    )


def _fit_relaxed(solver: CumulativeLink, names: str) -> None:
    if not solver.maximise_likelihood():
        raise DataError(
            f"Separation: with {names} relaxed, the effect at some cut is infinite. Relax fewer "
            "columns, or merge small classes with their neighbours."
        )
    if n_crossed := solver.count_crossed_rows():
        raise DataError(
            f"With {names} relaxed, the cuts cross for {counted(n_crossed, 'row')}, which gives a "
            "class a negative probability. Relax fewer columns, cut a numeric one into a few "
            "labels, or merge small classes with their neighbours."
        )
