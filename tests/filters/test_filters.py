"""The filters under their own names, in Python and under `convert`."""

import math
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ordframe as of
from ordframe.data import Attribute
from ordframe_filters import moments

VISITS = """\
person,dose,site,grade,note
ann,1,arm,2,x
ann,3,leg,1,x
ann,,arm,3,x
bob,10,hip,3,x
bob,20,leg,1,x
bob,30,leg,2,x
"""
OPTIONS = ["--target", "grade", "--group", "person", "--ignore", "note"]
OPTIONS += ["--ranked", "site=arm,hip,leg"]
WITHOUT_OPTIONS = [
    name
    for name in of.registry.filters.names()
    if name != "string-to-nominal"
    and all(
        each.default is not each.empty
        for each in of.registry.parameters_of(of.registry.filters.get(name)).values()
    )
]


def create(spec):
    return of.registry.filters.create(spec)


def table(values, y=None):
    attributes = [Attribute("x"), Attribute("y", "nominal", ["a", "b", "c"])]
    cells = np.column_stack([values, np.zeros(len(values)) if y is None else y])
    return of.Dataset("table", attributes, cells.astype(float), np.ones(len(cells)))


@pytest.fixture
def convert(cli, tmp_path):
    """Filter the visits, and return the result or the error."""

    def run(*specs):
        source, out = tmp_path / "visits.csv", tmp_path / "out.arff"
        source.write_text(VISITS)
        words = [word for spec in specs for word in ("--filter", spec)]
        code, _, error = cli("convert", source, out, *OPTIONS, *words)
        assert out.exists() == (code == 0)
        return error if code else of.read(out)

    return run


@pytest.mark.parametrize(
    "spec",
    [
        *(name for name in WITHOUT_OPTIONS if name != "stratified-remove-folds"),
        "select(columns=dose)",
        "reorder(columns=[grade, site])",
    ],
)
def test_target_and_groups_survive(spec, convert):
    data = convert(spec)
    assert (data.target.name, data.classes, data.has_order) == ("grade", ["1", "2", "3"], True)
    assert sorted(zip(data.column("person"), data.column("grade"), strict=True)) == [
        (person, grade) for person in ("ann", "bob") for grade in "123"
    ]


def test_a_numeric_last_column_is_the_target_too():
    data = replace(table([1, 3], [10, 20]), attributes=[Attribute("x"), Attribute("y")])
    assert create("normalize").fit_transform(data).rows() == [[0, 10], [1, 20]]


def test_filters_run_in_the_order_given(convert):
    data = convert(
        "remove-with-values(column=dose, below=4)", "replace-missing-values", "normalize"
    )
    assert data.column("dose") == [0.5, 0, 0.5, 1]


def test_standardising_within_groups(convert):
    half = math.sqrt(0.5)
    found = convert("standardize(within_groups=true)").values_in("dose")
    np.testing.assert_allclose(found, [-half, half, np.nan, -1, 0, 1])


def test_a_fold_keeps_groups_whole(convert):
    people = convert("stratified-remove-folds(folds=2)").column("person")
    assert people in (["ann"] * 3, ["bob"] * 3)


def test_merged_classes_keep_their_place(convert):
    data = convert("merge-many-values(column=grade, labels=[1, 2], name=mild)")
    assert (data.classes, data.y.tolist()) == (["mild", "3"], [0, 0, 1, 1, 0, 0])


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("standardise", "Did you mean 'standardize'?"),
        ("remove", "missing a required argument: 'columns'"),
        ("remove(columns=grade)", "The target 'grade' cannot"),
        ("normalize(columns=doze)", "Did you mean 'dose'?"),
        ("normalize(columns=site)", "normalize needs a numeric or date column"),
        ("normalize(scale=wide)", "scale must be a number"),
        ("discretize(bins=0)", "bins must be a whole number from 1"),
        ("merge-many-values(column=grade, labels=[1, 3])", "Only neighbouring classes"),
        ("swap-values(column=site, first=arm, second=ear)", "'site' has no label 'ear'"),
        ("remove-with-values(column=dose)", "Say which rows to drop"),
        ("stratified-remove-folds(fold=11)", "The most is 10"),
    ],
)
def test_bad_requests_write_nothing(spec, message, convert):
    error = convert(spec)
    assert message in error
    assert "\n" not in error.strip()


def test_labels_without_order_are_not_numbered(tmp_path):
    (tmp_path / "visits.csv").write_text(VISITS)
    data = of.read(tmp_path / "visits.csv", "grade", ignore=["person", "note"])
    with pytest.raises(of.UsageError, match="--ranked"):
        create("ordinal-to-numeric").fit(data)


def test_new_rows_are_matched_by_name_and_label(tmp_path):
    (tmp_path / "old.csv").write_text(VISITS)
    (tmp_path / "new.csv").write_text("site,dose,person\nleg,5,cy\n,7,cy\nleg,,di\n")
    old = of.read(tmp_path / "old.csv", "grade", group="person", ignore=["note"])
    found = create("replace-missing-values").fit(old).transform(of.read(tmp_path / "new.csv"))
    assert found.rows() == [
        ["cy", 5, "leg", None],
        ["cy", 7, "leg", None],
        ["di", 12.8, "leg", None],
    ]
    with pytest.raises(of.DataError, match="training did not: 'note'"):
        create("normalize").fit(old).transform(of.read(tmp_path / "old.csv"))


def test_unlabelled_rows_belong_to_no_class():
    balanced = create("class-balancer").fit_transform(table(range(7), [0, 0, 0, 0, 1, 2, np.nan]))
    assert balanced.weights.tolist() == [0.5, 0.5, 0.5, 0.5, 2, 2, 1]


@pytest.mark.parametrize("spec", [*WITHOUT_OPTIONS, "remove-with-values(column=age, below=30)"])
def test_transform_keeps_every_row_and_its_input(spec, samples):
    data = of.read(samples / "mixed.arff")
    before = data.values.copy()
    found = create(spec).fit(data).transform(data)
    assert (found.y.tolist(), found.is_weighted) == (data.y.tolist(), False)
    np.testing.assert_array_equal(data.values, before)


@pytest.mark.parametrize("one_by_one", [0, 100])
@given(
    rows=st.lists(st.tuples(st.integers(-99, 99), st.integers(1, 4)), min_size=2, max_size=20),
    power=st.sampled_from([-900, 0, 900]),
)
def test_moments_are_those_of_repeated_rows(one_by_one, rows, power):
    repeated = [Fraction(value) for value, weight in rows for _ in range(weight)]
    mean = sum(repeated) / len(repeated)
    deviation = math.sqrt(sum((each - mean) ** 2 for each in repeated) / (len(repeated) - 1))
    values, weights = np.array(rows, dtype=float).T
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(moments, "_MOST_ROWS_ONE_BY_ONE", one_by_one)
        found = moments.mean_and_deviation(np.ldexp(values, power), weights)
    assert np.ldexp(found, -power) == pytest.approx([float(mean), deviation])


@given(st.lists(st.none() | st.floats(-1e9, 1e9), min_size=1, max_size=15), st.booleans())
def test_each_number_keeps_a_label_of_its_own(values, is_twice):
    data = table(np.array(values * (1 + is_twice), dtype=float))
    labels = create("numeric-to-nominal").fit_transform(data).column("x")
    assert [label and float(label) for label in labels] == data.column("x")


def test_filtering_a_file_loads_no_heavy_library(samples, tmp_path):
    source, out = str(samples / "mixed.arff"), str(tmp_path / "out.arff")
    script = f"""
import sys
from ordframe.cli import main
for words in (
    ["convert", {source!r}, {out!r}, "--filter", "standardize"],
    ["weka", "supervised.attribute.Discretize", "-i", {source!r}, "-o", {out!r}, "-c", "last"],
):
    try:
        main(words)
    except SystemExit as stop:
        assert not stop.code
print(sorted({{"numba", "pandas", "scipy", "sklearn"}}.intersection(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("[]\n")
