"""The classes along the axis of their order, with their uncertainty."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from ordframe.detection.result import Detection
from ordframe.report.plots import style
from ordframe.report.plots.style import Picture, Row, draw_rows, size_of

# The title carries the evidence, so that the picture cannot pass off noise as a finding.
_TITLES = {
    "ordered": ("The classes are ordered", "Resampling keeps each class in its place."),
    "partly-ordered": ("The classes are partly ordered", "Orange neighbours may swap places."),
    "likely-ordered": ("The classes are probably ordered", "Orange neighbours may swap places."),
    "not-ordered": ("The classes are not ordered", "This is only the nearest order."),
    "no-evidence": ("No evidence of an order", "This arrangement may be mere chance."),
    "untested": ("An untested order", "Without resampling it may be mere chance."),
}


def positions(found: Detection) -> Picture:
    """Picture each class as a dot on the order's axis, with the range over the resamples."""
    doubtful = {label for pair in found.uncertain for label in pair}
    colours = [
        (style.ORANGE if label in doubtful else style.BLUE) if found.is_finding else style.GREY
        for label in found.order
    ]
    labels = style.shortened(found.order)
    rows = list(map(Row, labels, found.positions, found.position_intervals, colours))

    def draw(ax: Axes) -> None:
        style.set_frame(ax, *_TITLES[found.conclusion], "position along the order")
        draw_rows(ax, rows)
        for place, pair in enumerate(pairwise(found.order)):
            if found.is_finding and pair in found.uncertain:
                places = np.array([place, place + 1])
                ax.plot(found.positions[places], places, ":", color=style.ORANGE, lw=1.2)

    return Picture(
        draw,
        size_of(rows),
        "Each dot is a class, placed by how far it lies from the others. Its bar covers 95% of "
        "the places that it took when the rows were resampled.",
    )
