"""Filters under `ordframe weka`: their files, their refusals and their departures."""

import io
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ordframe as of
from filters.weka_cases import COLUMNS, FILTERED, HERE, MULTI_CLASS, SUPERVISED
from ordframe.weka.numbers import rounded

AWKWARD = HERE / "awkward.arff"
SMALL = """\
@relation small
@attribute fine numeric
@attribute day date yyyy-MM-dd
@attribute x numeric
@data
0.00000001,2020-01-01,0
0.00000002,2020-01-02,1
0.00000004,2020-01-05,3
"""


@pytest.fixture
def piped(cli, monkeypatch):
    def run(*words):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SMALL.encode())))
        code, out, error = cli("weka", *words)
        assert code == 0, error
        return out

    return run


def test_standard_input_goes_to_standard_output(piped):
    assert piped("-Xmx2g", f"{COLUMNS}.Remove", "-R", "1-2") == (
        f"@relation small-{COLUMNS}.Remove-R1-2\n\n@attribute x numeric\n\n@data\n0\n1\n3\n"
    )


def test_only_columns_that_came_with_six_decimals_are_rounded(piped):
    out = piped("Normalize")
    assert "@attribute day numeric" in out
    fine, day, x = map(float, out.splitlines()[-2].split(","))
    assert (fine, day, x) == (pytest.approx(1 / 3, rel=1e-14), 0.25, 0.333333)
    assert piped("Normalize", "-decimal", "1").splitlines()[-2] == "0.3,0.3,0.3"


@given(
    st.floats(-1e12, 1e12) | st.integers(-(10**9), 10**9).map(lambda whole: whole / 2e6),
    st.integers(0, 8),
)
def test_rounding_is_half_up_on_the_exact_value(value, places):
    wanted = Decimal(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    assert rounded(np.array([value]), places)[0] == float(wanted)


def test_a_second_table_is_coded_like_the_first(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("size,y\nsmall,p\nlarge,q\nsmall,q\nhuge,p\nlarge,p\n")
    (tmp_path / "b.csv").write_text("y,size\nq,huge\nq,large\n")
    words = "NominalToBinary -b -i a.csv -o a.arff -r b.csv -s b.arff -c last"
    assert cli("weka", *f"{COLUMNS}.{words}".split())[0] == 0
    first, second = of.read("a.arff"), of.read("b.arff")
    assert [each.name for each in first.features] == ["size=small", "size=large", "size=huge"]
    assert (second.attributes, second.rows()) == (
        first.attributes,
        [[0, 0, 1, "q"], [0, 1, 0, "q"]],
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("Discretize", "Name one in full"),
        ("Remove -R 99", "-R takes columns from 1 to 9"),
        ("Remove -R first-last", "leaves no column"),
        ("Remove -X", "Remove does not take '-X'"),
        ("Reorder -R 1,1", "names a column twice"),
        (f"{COLUMNS}.Discretize -O", "Discretize -O is not supported"),
        (f"{COLUMNS}.Discretize -F -M 5", "Discretize -M is not supported"),
        (f"{SUPERVISED}.attribute.Discretize", "Name it with -c"),
        ("ClassBalancer -c last", "needs a nominal class"),
        ("SwapValues -C 4 -F 9", "-F takes labels from 1 to 4"),
        ("SwapValues", "Name a nominal column"),
        ("MergeManyValues -C 3 -c 3", "-unset-class-temporarily"),
        ("StratifiedRemoveFolds -c 3 -N 61", "too few for 61 folds"),
        ("Normalize -r other.arff", "Add -b"),
        ("Normalize -b", "-b needs two files"),
        ("Normalize -b -r other.arff -s out.arff", "name the same file"),
        ("Normalize -b -r other.arff -s second.arff", "There is no file other.arff"),
    ],
)
def test_refusals_write_nothing(words, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, _, error = cli("weka", *words.split(), "-i", AWKWARD, "-o", "out.arff")
    assert (code, error.strip().count("\n")) == (1, 0)
    assert message in error
    assert not (tmp_path / "out.arff").exists()


def test_the_input_is_never_replaced(cli, tmp_path):
    (path := tmp_path / "small.arff").write_text(SMALL)
    assert "would replace the data" in cli("weka", "Normalize", "-i", path, "-o", path)[2]
    assert path.read_text() == SMALL


@pytest.mark.parametrize(
    "words",
    [
        ["weka.filters.supervised.instance.Resample"],
        ["Resample", "-i", AWKWARD],
        [FILTERED, "-t", AWKWARD, "-F", "weka.filters.MultiFilter"],
        [FILTERED, "-t", AWKWARD, "-F", "weka.classifiers.trees.ADTree"],
    ],
)
def test_an_unsupported_filter_is_answered_with_filters(words, cli):
    code, _, error = cli("weka", *words)
    assert (code, error.strip().count("\n")) == (1, 0)
    assert "Supported filters: supervised.attribute.Discretize" in error
    assert not any(name in error for name in ("REPTree", "J48", "NaiveBayes"))


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        (f'{FILTERED} -F "Remove -R 3"', "changes or removes the class"),
        (f'{FILTERED} -F "StringToNominal -R 1"', "only the features and the class"),
        (f"{FILTERED} -W WeightedInstancesHandlerWrapper", "Name its base"),
        (f"{MULTI_CLASS} -W {FILTERED} -- -W REPTree", "cannot draw Weka's seeds"),
    ],
)
def test_a_filtered_classifier_that_would_differ_is_refused(scheme, message):
    with pytest.raises(of.UsageError, match=message):
        of.model(scheme).fit(of.read(AWKWARD, "class"))


def test_the_model_text_is_wekas_but_for_the_flags_of_the_base(cli, samples, tmp_path):
    wanted = (HERE / "model_text.txt").read_text().replace("J48 -C 0.25 -M 2", "J48")
    mixed, saved = samples / "mixed.arff", tmp_path / "saved.model"
    assert wanted in cli("weka", FILTERED, "-t", mixed, "-no-cv", "-d", saved)[1]
    assert wanted in cli("weka", FILTERED, "-T", mixed, "-l", saved)[1]
