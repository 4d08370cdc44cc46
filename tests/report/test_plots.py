from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from matplotlib import pyplot
from matplotlib.figure import Figure

import ordframe as of
from ordframe.report.plots import save_plot
from ordframe.report.plots.matrices import violating_cells
from ordframe.report.plots.style import shortened

pytestmark = pytest.mark.filterwarnings("error")


def drawn(result, **choices):
    ax = Figure().add_subplot()
    assert result.plot(ax=ax, **choices) is ax
    ax.figure.draw_without_rendering()
    return ax


def row_labels(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


def cells(ax):
    return {text.get_position()[::-1]: text.get_text() for text in ax.texts[1:]}


@pytest.mark.parametrize("kind", ["matrix", "order", "confusion"])
def test_labels_are_drawn_as_they_are(awkward, kind):
    ax = drawn(awkward, kind=kind)
    assert row_labels(ax) == awkward.classes
    assert not any(label.get_parse_math() for label in ax.get_yticklabels())


def test_the_matrix_is_drawn_in_the_detected_order():
    X = [[0.0], [0.0], [9.0], [11.0], [4.0], [4.0]]
    found = of.detect(X, [1, 1, 3, 3, 2, 2], measure="dr", scale="none", resamples=0)
    ax = drawn(found)
    assert row_labels(ax) == ["1", "3", "2"]
    # Squared distances of 100, 16 and 36, over summed variances of 2, 0 and 2.
    assert [cells(ax)[cell] for cell in [(0, 1), (0, 2), (1, 2)]] == ["50", "∞", "18"]


def test_the_cells_that_break_the_order_are_outlined():
    # Around a square, the last corner is closer to the first than the one before it is.
    corners = np.repeat([[0, 0], [0, 1], [1, 1], [1, 0]], 2, axis=0)
    ax = drawn(of.detect(corners, np.arange(8) // 2, measure="centroid", scale="none", resamples=0))
    [outlines] = [each for each in ax.collections if len(each.get_facecolor()) == 0]
    assert len(outlines.get_paths()) == 2


@given(arrays(np.float64, (6, 6), elements=st.integers(0, 3)))
def test_the_marked_cells_are_the_outer_pairs_of_violating_triples(halves):
    scores = np.triu(halves, 1) + np.triu(halves, 1).T
    expected = np.zeros((6, 6), dtype=bool)
    for first, middle, last in combinations(range(6), 3):
        if scores[first, last] < max(scores[first, middle], scores[middle, last]):
            expected[first, last] = expected[last, first] = True
    np.testing.assert_array_equal(violating_cells(scores), expected)


def test_an_order_in_noise_is_not_drawn_as_a_finding(steps):
    found = of.detect(steps(["a", "b", "c"], gap=0))
    assert drawn(found, kind="order").get_title("left") == "No evidence of an order"
    assert "only a guess" in drawn(found).texts[0].get_text()


def test_the_confusion_matrix_has_a_row_for_each_actual_class(samples):
    ax = drawn(of.cross_validate("zero-r", of.read(samples / "iris.arff")))
    assert cells(ax) == {(0, 0): "50", (1, 0): "50", (2, 0): "50"}


def test_a_comparison_shows_means_and_intervals(samples):
    table = of.compare(["zero-r", "stump"], [samples / "lev.arff"], runs=2)
    ax = drawn(table, metric="mae")
    bars, dots = ax.collections
    assert row_labels(ax) == ["lev", "zero-r", "stump"]
    assert dots.get_offsets()[2, 0] == table.mean("mae")["stump"][0]
    assert tuple(bars.get_segments()[2][:, 0]) == table.interval("mae")["stump"][0]


def test_many_data_sets_are_summed_up_against_the_first_model(samples):
    iris = of.read(samples / "iris.arff")
    ax = drawn(of.compare(["zero-r", "stump"], [iris] * 20, runs=1))
    assert row_labels(ax) == ["zero-r", "stump"]
    assert ax.collections[1].get_offsets()[:, 0].tolist() == pytest.approx([0, 1 / 3])


def test_without_axes_a_new_figure_is_made(awkward):
    ax = awkward.plot(kind="comparison")
    assert pyplot.fignum_exists(ax.figure.number)
    assert row_labels(ax) == [each.model for each in awkward.ranking]
    pyplot.close(ax.figure)


def test_an_unknown_kind_gets_the_known_ones(awkward):
    with pytest.raises(of.UsageError, match="Choose from: matrix, order"):
        awkward.detection.plot(kind="confusion")


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_the_ending_chooses_the_format(steps, tmp_path, name, start):
    save_plot(of.detect(steps(["a", "b", "c"])), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_an_svg_of_many_classes_holds_every_label_as_text(steps, tmp_path):
    labels = [f"<{number}> $a$ 級\x07" for number in range(15)]
    save_plot(of.detect(steps(labels), resamples=0), tmp_path / "a.svg")
    texts = list(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert all(texts.count(label.replace("\x07", r"\x07")) == 3 for label in labels)


def test_long_labels_keep_the_words_in_which_they_differ():
    labels = [f"Those who {verb} with the statement" for verb in ("agree", "do not agree", "sigh")]
    assert shortened(labels) == ["…agree…", "…do not agree…", "…sigh…"]


@given(st.lists(st.text("ab ", max_size=40), min_size=1, max_size=9, unique=True))
def test_shortened_labels_stay_distinct(labels):
    short = shortened(labels, limit=12)
    assert len(set(short)) == len(labels)
    assert max(map(len, short)) <= len("123456789012 #9")
