"""Pictures and notebook display for results. The code that draws them loads on first use."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Displayable:
    """A result that can draw itself, and that a notebook shows as sentences and pictures."""

    def plot(self, ax: "Axes | None" = None, kind: str | None = None) -> "Axes":
        """Draw one picture on `ax`, or on a new figure, and return the axes.

        A detection has the kinds "matrix" and "order", an evaluation "confusion", a comparison
        "comparison", and an analysis all four. The default is the result's main picture.
        """
        from ordframe.report.plots import plot

        return plot(self, ax, kind)

    def _repr_html_(self) -> str:
        from ordframe.report.html import fragment

        return fragment(self)
