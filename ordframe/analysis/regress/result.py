"""What a regression finds."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal

import pandas as pd

from ordframe.analysis.regress.model import Model
from ordframe.analysis.regress.proportional_odds import tests_by_column
from ordframe.errors import counted
from ordframe.runtime.display import Displayable


@dataclass(frozen=True, eq=False, repr=False)
class Regression(Displayable):
    """The model P(class <= k) = F(cut point k - the sum of estimate times value)."""

    dataset: str
    target: str
    classes: list[str]
    """Those that have rows, lowest first."""
    link: str
    coefficients: pd.DataFrame
    """The slopes in column order. A positive one pushes towards the higher classes.

    The columns are `estimate`, `std_error`, `z`, `p_value`, and the 95% interval `low` to `high`.
    The logit link adds `odds_ratio`, `odds_ratio_low` and `odds_ratio_high`.
    """
    cut_points: pd.DataFrame
    references: dict[str, str]
    """The label of each nominal column that its other labels are compared with."""
    relaxed: list[str]
    """The columns that have a slope for each cut."""
    redundant: list[str]
    """The columns and labels that were left out, since they add nothing to the earlier ones."""
    log_likelihood: float
    aic: float
    """NaN under sampling weights, where it has no meaning."""
    standard_errors: Literal["model", "robust", "cluster-robust"]
    n_rows: int
    n_dropped: int
    """The rows with a missing value, which `n_rows` does not count."""
    n_groups: int | None
    notes: list[str]
    _model: Model

    def __repr__(self) -> str:
        slopes = counted(len(self.coefficients), "slope")
        return f"<Regression of {self.target!r}: {self.link} link, {slopes}>"

    @cached_property
    def proportional_odds(self) -> pd.DataFrame:
        """For each column, the test that its effect is the same at every cut.

        The columns are `statistic`, `df`, `p_value` and `remark`. It takes a fit for each column,
        and is computed on first use.
        """
        return tests_by_column(self._model)

    def to_dict(self) -> dict[str, Any]:
        """Return the findings under the same names, with each table as a list of its rows."""
        names = [each.name for each in fields(self) if not each.name.startswith("_")]
        return {name: _plain(getattr(self, name)) for name in [*names, "proportional_odds"]}


def _plain(value: Any) -> Any:
    is_table = isinstance(value, pd.DataFrame)
    return value.reset_index(names="name").to_dict("records") if is_table else value
