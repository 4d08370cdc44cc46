import pytest

import ordframe as of
from ordframe.specs import describe

SEARCH = (
    r'"weka.core.neighboursearch.LinearNNSearch -A \"weka.core.EuclideanDistance -R first-last\""'
)
TREE_SEARCH = r'"weka.core.neighboursearch.KDTree -A \"ManhattanDistance\" -W 0.01 -L 40 -N"'


@pytest.mark.parametrize(
    ("scheme", "spec"),
    [
        ("weka.classifiers.rules.ZeroR", "zero-r"),
        ("trees.DecisionStump -batch-size 10", "stump"),
        ("weka.classifiers.trees.REPTree -M 2 -V 0.001 -N 3 -S 1 -L -1 -I 0.0", "reptree"),
        ("REPTree -L 3 -P -M 5", "reptree(min_leaf=5, prune=False, max_depth=3)"),
        ("REPTree -N 4 -S -7", "reptree(folds=4, seed=-7)"),
        ("REPTree -R -I 1.5", "reptree(pseudo_count=1.5, spread_pseudo_count=True)"),
        ("weka.classifiers.trees.J48 -C 0.25 -M 2", "j48"),
        (".J48 -U", "j48(prune=False)"),
        ("NaiveBayes -K", "naive-bayes(kernel=True)"),
        ("OrdinalClassClassifier", "frank-hall:j48"),
        ("OrdinalClassClassifier -- -M 4", "frank-hall:j48(min_leaf=4)"),
        (
            "OrdinalClassClassifier -S -W REPTree -- -S 2",
            "frank-hall(rule=differences):reptree(seed=2)",
        ),
        ("MultiClassClassifier -M 0 -R 2.0 -S 1 -W J48", "one-vs-all:j48"),
        ("WeightedInstancesHandlerWrapper -S 1", "zero-r"),
        (f"LWL -U 0 -K -1 -A {SEARCH}", "lwl(k=None):stump"),
        (f"LWL -K 50 -U 2 -A {TREE_SEARCH}", "lwl(kernel=tricube, distance=manhattan):stump"),
        ("LWL -K 9 -W OrdinalClassClassifier -- -S", "local(k=9, rule=differences):j48"),
        (
            "LWL -K 50 -W WeightedInstancesHandlerWrapper -- -W OrdinalClassClassifier -- "
            "-W NaiveBayes -- -K",
            "local:naive-bayes(kernel=True)",
        ),
    ],
)
def test_a_scheme_is_a_model_spec(scheme, spec):
    assert describe(of.model(scheme)) == describe(of.model(spec))


def test_a_scheme_serves_as_a_wrappers_learner(samples):
    data = of.read(samples / "mixed.arff")
    wrapped = of.FrankHallClassifier("weka.classifiers.trees.REPTree -M 5")
    expected = of.cross_validate("frank-hall:reptree(min_leaf=5)", data).probabilities
    assert (of.cross_validate(wrapped, data).probabilities == expected).all()


@pytest.mark.parametrize("scheme", ["IBk -K 3", "weka.classifiers.functions.SMO", "J48 -t x.arff"])
def test_an_unsupported_scheme_is_named(scheme):
    with pytest.raises(of.UsageError, match=scheme.split()[0]):
        of.model(scheme)
