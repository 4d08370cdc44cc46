import numpy as np
import pandas as pd
import pytest

import ordframe as of


@pytest.fixture(scope="session")
def mixed(samples):
    return of.read(samples / "mixed.arff")


@pytest.fixture
def ranked():
    """Rows whose ranks 0 to 3 rise with the first column."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 3))
    return X, pd.qcut(X[:, 0] + 0.3 * rng.normal(size=120), 4, labels=False)
