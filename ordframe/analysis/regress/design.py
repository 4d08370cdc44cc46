"""The terms of a regression: a slope for each number, and one for each label but a reference."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import solve_triangular

from ordframe.arrays import Floats, Ints
from ordframe.data.attribute import Attribute
from ordframe.data.labels import label_text, places_in, used_codes
from ordframe.data.observations import Observations
from ordframe.encoding import MAX_INDICATORS, Standardised, encoded_width
from ordframe.errors import DataError, UsageError, excerpt, listing

MAX_PARAMETERS = 1000
MAX_CELLS = 200_000_000
"""Of rows by parameters."""

_DAY = 86_400_000  # In milliseconds.
_LEAST_OWN_VARIANCE = 1e-10  # The share of a term's variance that the earlier ones must leave.
_LEAST_PART = 1e-4


@dataclass(frozen=True, eq=False)
class Design:
    """Standardised terms in the order of their columns. None of them is redundant."""

    values: Floats
    names: list[str]
    sources: Ints
    """The feature behind each term."""
    scales: Floats
    """How many of its column's own units a term's unit is."""
    zeros: Floats
    """The value of each term where its column is 0."""
    references: dict[int, str]
    """The reference level of each nominal feature."""
    redundant: list[str]
    incomplete: set[int]
    """The features that lost a term as redundant."""
    notes: list[str]

    @classmethod
    def of(cls, rows: Observations, chosen: Mapping[int, object], favoured: Sequence[int]) -> Self:
        """Code complete rows. `chosen` gives some features their reference levels.

        Of terms that follow from each other the last goes, but `favoured` features count as first.
        """
        features = rows.features
        references = _reference_codes(rows, chosen)
        check_size(len(rows), encoded_width(rows.X, rows.weights, rows.schema) - len(references))
        standardised = Standardised.learn(rows.X, rows.weights, rows.schema)
        encoding, values = standardised.encoding, standardised.apply(rows.X)
        names, sources = encoding.names(features), np.append(encoding.numeric, encoding.nominal)
        codes = np.append(np.full(len(encoding.numeric), np.nan), encoding.codes)
        is_reference = codes == np.array([references.get(at, -1) for at in sources.tolist()])
        terms = np.argsort(sources, kind="stable")
        terms = terms[~is_reference[terms] & np.isfinite(standardised.scales[terms])]

        notes = []
        if constant := [each.name for at, each in enumerate(features) if at not in sources[terms]]:
            notes.append(f"Left out for having one value in all rows: {listing(constant)}.")
        if not len(terms):
            raise DataError(
                f"{excerpt(rows.name)} has no numeric or nominal column that varies. Add one, "
                "ignore fewer, or use one that looks like an ID with --keep."
            )
        priority = {feature: place for place, feature in enumerate(favoured)}
        turns = [priority.get(feature, len(priority)) for feature in sources[terms].tolist()]
        queue = terms[np.argsort(turns, kind="stable")]
        redundant = {
            int(queue[term]): [names[part] for part in queue[parts]]
            for term, parts in _dependencies(values.take(queue, axis=1)).items()
        }
        notes += [
            f"Left out as redundant: {excerpt(names[term])}, which follows from {listing(parts)}. "
            "Its effect cannot be told from theirs, and their estimates include it."
            for term, parts in redundant.items()
        ]
        terms = terms[~np.isin(terms, list(redundant))]
        used = {at: features[at] for at in sources[terms].tolist()}
        return cls(
            values=values.take(terms, axis=1),
            names=[names[term] for term in terms],
            sources=sources[terms],
            scales=(standardised.scales / np.where(rows.schema.is_date[sources], _DAY, 1))[terms],
            zeros=-(standardised.origins / standardised.scales)[terms],
            references={at: used[at].labels[references[at]] for at in used if at in references},
            redundant=[*constant, *(names[term] for term in redundant)],
            incomplete={int(sources[term]) for term in redundant},
            notes=[*notes, *filter(None, map(_unit_note, used.values()))],
        )


def is_affordable(n_rows: int, n_parameters: int) -> bool:
    return n_parameters <= MAX_PARAMETERS and n_rows * n_parameters <= MAX_CELLS


def check_size(n_rows: int, n_parameters: int) -> None:
    if not is_affordable(n_rows, n_parameters):
        raise DataError(
            f"The model needs {n_parameters:,} parameters or more for {n_rows:,} rows, past the "
            f"limit of {MAX_PARAMETERS:,} parameters or {MAX_CELLS:,} rows times parameters. "
            "Leave out columns with --ignore, relax fewer, or use fewer classes or rows."
        )


def _reference_codes(rows: Observations, chosen: Mapping[int, object]) -> dict[int, int]:
    """Return the code of each nominal feature's reference: by default its first that has rows."""
    references = {}
    for at, feature in enumerate(rows.features):
        name = excerpt(feature.name)
        if feature.type != "nominal" or feature.is_ranked:
            if at in chosen:
                raise UsageError(
                    f"{name} has a single slope, and so no reference level. To give each of its "
                    "values an effect, name it with --nominal and not with --ranked."
                )
            continue
        codes = used_codes(rows.X[:, at])
        if len(codes) > MAX_INDICATORS:
            raise DataError(
                f"{name} has {len(codes):,} labels, past the limit of {MAX_INDICATORS}. Leave it "
                "out with --ignore, or if it tells which rows belong together, use --group."
            )
        labels = [feature.labels[code] for code in codes]
        wanted = label_text(chosen[at]) if at in chosen else labels[0]
        [place] = places_in([wanted], labels)
        if place < 0:
            raise UsageError(
                f"No complete row has {excerpt(wanted)} in {name}. Choose the reference from "
                f"{listing(labels)}."
            )
        references[at] = codes[place]
    return references


def _dependencies(values: Floats) -> dict[int, list[int]]:
    """Return each column that is a linear function of earlier ones, with the ones that it needs.

    This is Cholesky's factorisation of the correlations, which skips a column without a pivot.
    """
    correlations = np.atleast_2d(np.corrcoef(values, rowvar=False))
    factor = np.zeros_like(correlations)
    kept: list[int] = []
    found = {}
    for column, row in enumerate(correlations):
        known = factor[: len(kept), : len(kept)]
        shared = solve_triangular(known, row[kept], lower=True)
        if (own := 1 - shared @ shared) > _LEAST_OWN_VARIANCE:
            factor[len(kept), : len(kept) + 1] = np.append(shared, np.sqrt(own))
            kept.append(column)
        else:
            parts = solve_triangular(known.T, shared)
            found[column] = [kept[at] for at in np.flatnonzero(np.abs(parts) > _LEAST_PART)]
    return found


def _unit_note(feature: Attribute) -> str | None:
    if feature.type == "date":
        return f"The effect of {excerpt(feature.name)} is per day."
    if feature.is_ranked:
        return f"The effect of {excerpt(feature.name)} is per step along {listing(feature.labels)}."
    return None
