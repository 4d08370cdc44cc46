"""Pictures and HTML for results. The code that makes them loads on first use."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Displayable:
    """A result that can draw itself, and that a notebook shows as sentences and pictures."""

    def plot(
        self, ax: "Axes | None" = None, kind: str | None = None, metric: str = "accuracy"
    ) -> "Axes":
        """Draw one picture on `ax`, or on a new figure, and return the axes.

        A detection has the kinds "matrix" and "order", an evaluation "confusion", a comparison
        "comparison" (of `metric`), and an analysis all four. An explanation has "importance",
        "effect of COLUMN" and "calibration", and a regression "effects". The default is the first.
        """
        from ordframe.report.plots import plot

        return plot(self, ax, kind, metric)

    def save_html(self, path: str | PathLike[str]) -> None:
        """Write the findings and the pictures to one self-contained page."""
        from ordframe.report.html import save_page

        save_page(self, path)

    def _repr_html_(self) -> str:
        from ordframe.report.html import fragment

        return fragment(self)
