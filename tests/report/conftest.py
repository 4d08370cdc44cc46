import numpy as np
import pandas as pd
import pytest

import ordframe as of

AWKWARD_LABELS = ["<b>", "$x$", "[/red]", "(-inf-4]", "высокий", r"$\frac{$", ":smile:"]


@pytest.fixture(scope="session")
def steps():
    """Make rows whose classes lie `gap` apart along one feature, in the order of `labels`."""

    def make(labels, per_class=20, gap=3.0):
        ranks = np.arange(per_class * len(labels)) % len(labels)
        noise = np.random.default_rng(0).normal(size=(2, len(ranks)))
        grades = np.array(labels)[ranks]
        frame = pd.DataFrame({"x": gap * ranks + noise[0], "z": noise[1], "grade": grades})
        return of.Dataset.from_pandas(frame, target="grade")

    return make


@pytest.fixture(scope="session")
def awkward(steps):
    """The analysis of classes whose labels look like markup."""
    return of.analyze(steps(AWKWARD_LABELS).with_order(AWKWARD_LABELS), folds=3)


@pytest.fixture
def quick(monkeypatch):
    """Leave out the slow models, in tests that are not about them."""
    monkeypatch.setattr("ordframe.analysis.candidates._SLOW_MODELS", ())
