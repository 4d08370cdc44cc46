import pytest

import ordframe as of


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("reptree(max_depth=-1)", "max_depth must be a whole number from 0 up, or None"),
        ("reptree(max_depth=99999999999999999999)", "max_depth is too large"),
        ("reptree(folds=1)", "folds must be a whole number from 2 up"),
        ("reptree(pseudo_count=-1)", "pseudo_count must be a number from 0 up"),
        ("j48(confidence=0.6)", "confidence must be at most 0.5"),
        ("naive-bayes(kernel=yes)", "kernel must be True or False"),
        ("local(k=0):stump", "k must be a whole number from 1 up"),
        ("local(kernel=lineal):stump", "Did you mean 'linear'"),
        ("frank-hall(rule=sum):stump", "Unknown rule 'sum'"),
    ],
)
def test_a_bad_parameter_is_named(spec, message):
    with pytest.raises(of.UsageError, match=message):
        of.model(spec)
