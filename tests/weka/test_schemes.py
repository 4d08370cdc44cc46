import pytest

import ordframe as of
from ordframe.specs import describe

SEARCH = (
    r'"weka.core.neighboursearch.LinearNNSearch -A \"weka.core.EuclideanDistance -R first-last\""'
)
LOGISTIC = "weka.classifiers.functions.Logistic -R 1.0E-8 -M -1 -num-decimal-places 4"
SMO = (
    "weka.classifiers.functions.SMO -C 1.0 -L 0.001 -P 1.0E-12 -N 0 -V -1 -W 1 "
    '-K "weka.classifiers.functions.supportVector.PolyKernel -E 1.0 -C 250007" '
    f'-calibrator "{LOGISTIC}"'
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
        ("weka.classifiers.trees.J48 -C 0.25 -M 2", "j48(min_gap=1e-5)"),
        (".J48 -U", "j48(prune=False, min_gap=1e-5)"),
        ("NaiveBayes -K", "naive-bayes(kernel=True)"),
        ("OrdinalClassClassifier", "frank-hall:j48(min_gap=1e-5)"),
        ("OrdinalClassClassifier -- -M 4", "frank-hall:j48(min_leaf=4, min_gap=1e-5)"),
        (
            "OrdinalClassClassifier -S -W REPTree -- -S 2",
            "frank-hall(rule=differences):reptree(seed=2)",
        ),
        ("MultiClassClassifier -M 0 -R 2.0 -S 1 -W J48", "one-vs-all:j48(min_gap=1e-5)"),
        ("MultiClassClassifier", "one-vs-all:weka-logistic"),
        (f"weka.classifiers.lazy.IBk -K 1 -W 0 -A {SEARCH}", "knn"),
        ("IBk -K 7 -X -I", "knn(k=7, weighting=inverse, choose_k=True)"),
        (LOGISTIC, "weka-logistic"),
        ("OrdinalClassClassifier -W Logistic -- -M 9", "frank-hall:weka-logistic(max_iter=9)"),
        (SMO, "svm(kernel=linear, scaling=range, probabilities=votes)"),
        ("SMO -M -N 2 -K RBFKernel", "svm(gamma=0.01, scaling=raw, probabilities=fitted)"),
        ("RandomForest -P 100 -I 100 -num-slots 1 -K 0 -M 1.0 -V 0.001 -S 1", "weka-forest"),
        ("RandomForest -I 9 -K 2 -depth 4", "weka-forest(n_trees=9, n_tried=2, max_depth=4)"),
        (
            'CostSensitiveClassifier -cost-matrix "[0.0 1.0; 2.0 0.0]" -M -S 1 -W ZeroR',
            "cost-sensitive(costs=[[0.0, 1.0], [2.0, 0.0]], method=least-cost):zero-r",
        ),
        ("WeightedInstancesHandlerWrapper -S 1", "zero-r"),
        (f"LWL -U 0 -K -1 -A {SEARCH}", "lwl(k=None):stump"),
        (f"LWL -K 50 -U 2 -A {TREE_SEARCH}", "lwl(kernel=tricube, distance=manhattan):stump"),
        (
            "LWL -K 9 -W OrdinalClassClassifier -- -S",
            "local(k=9, rule=differences):j48(min_gap=1e-5)",
        ),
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


@pytest.mark.parametrize("scheme", ["KStar -B 3", "weka.classifiers.rules.PART", "J48 -t x.arff"])
def test_an_unsupported_scheme_is_named(scheme):
    with pytest.raises(of.UsageError, match=scheme.split()[0]):
        of.model(scheme)
