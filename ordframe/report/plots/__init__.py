"""Pictures of results, drawn with Matplotlib."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from ordframe.detection import Detection
from ordframe.errors import UsageError, unknown_name
from ordframe.report.plots.matrices import separability
from ordframe.report.plots.order import positions
from ordframe.report.plots.style import Picture
from ordframe.runtime.files import FilePath, atomic_write

_PER_ROW = 2
# With no date and fixed element names, the same result gives the same file.
_METADATA = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
# In an SVG the text stays text, for the viewer to draw with its own fonts.
_FILE_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "ordframe", "pdf.fonttype": 42}


def pictures(result: object, metric: str = "accuracy") -> dict[str, Picture]:
    """Return a result's pictures by kind, the main one first. `metric` is for a comparison."""
    if isinstance(result, Detection):
        return {"matrix": separability(result), "order": positions(result)}
    # This loads scikit-learn, which a detection does without.
    from ordframe.analysis.regress import Regression
    from ordframe.report.plots import models, regression

    if isinstance(result, Regression):
        return {"effects": regression.effects(result)}
    found = getattr(result, "detection", None)
    return (pictures(found) if found else {}) | models.pictures(result, metric)


def plot(result: object, ax: Axes | None, kind: str | None, metric: str) -> Axes:
    """Draw one of a result's pictures, on a new pyplot figure if there are no axes."""
    kinds = pictures(result, metric)
    if kind is not None and kind not in kinds:
        raise unknown_name("kind of picture", kind, kinds)
    picture = kinds[kind or next(iter(kinds))]
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=picture.size, layout="constrained").add_subplot()
    picture.draw(ax)
    return ax


def save_plot(result: object, path: FilePath, metric: str = "accuracy") -> None:
    """Write all of a result's pictures to one PNG, SVG or PDF file."""
    image = render(list(pictures(result, metric).values()), format_of(path))
    with atomic_write(path) as file:
        file.write(image)


def format_of(path: FilePath) -> str:
    """Return the image format that a file's name asks for."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in _METADATA:
        raise UsageError(f"Cannot draw to {path}. End its name in .png, .svg or .pdf.")
    return ending


def render(chosen: Sequence[Picture], image_format: str) -> bytes:
    """Return pictures as one image, two to a row."""
    image = io.BytesIO()
    with mpl.rc_context(_FILE_SETTINGS), warnings.catch_warnings():  # type: ignore[arg-type]
        if image_format == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")
        _figure(chosen).savefig(
            image, format=image_format, dpi=150, metadata=_METADATA[image_format]
        )
    return image.getvalue()


def _figure(chosen: Sequence[Picture]) -> Figure:
    rows = [chosen[start : start + _PER_ROW] for start in range(0, len(chosen), _PER_ROW)]
    widths = [[picture.size[0] for picture in row] for row in rows]
    heights = [max(picture.size[1] for picture in row) for row in rows]
    layout = ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.1)
    figure = Figure((max(map(sum, widths)), sum(heights)), layout=layout)
    strips = figure.subfigures(len(rows), height_ratios=heights, hspace=0.04, squeeze=False)
    for strip, row, ratios in zip(strips.flat, rows, widths, strict=True):
        cells = strip.subfigures(1, len(row), width_ratios=ratios, wspace=0.04, squeeze=False)
        for cell, picture in zip(cells.flat, row, strict=True):
            picture.draw(cell.add_subplot())
    return figure
