import inspect
import re
from pathlib import Path

import numpy as np
import pandas as pd

import ordframe as of
from ordframe_learners.cascade import Cascade


def test_each_step_shares_out_what_the_earlier_ones_passed_on():
    y = pd.Categorical([*"aaabdddd"], [*"abcd"], ordered=True)
    model = of.model("cascade:zero-r").fit(np.zeros((8, 1)), y)
    # With ZeroR's extra count, a beats b by 4 to 2, and then d beats b by 5 to 2. No row is c.
    expected = [4 / 6, 2 / 6 * 2 / 7, 0, 2 / 6 * 5 / 7]
    np.testing.assert_allclose(model.predict_proba([[0]]), [expected])


def test_a_row_stops_at_the_first_model_that_claims_it():
    x, y = np.array([0, 1, 5, 6, 3, 4.0]), np.array([0, 0, 1, 1, 2, 2])
    model = of.model("cascade:stump").fit(x[:, None], y)
    # The second model would call 2.5 the highest class, but the first has claimed it.
    assert model.predict([[2.5], [3.5], [5.5]]).tolist() == [0, 2, 1]


def test_the_manual_shows_its_real_code():
    page = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text("utf-8")
    for method in (Cascade._fit, Cascade._predict_proba):
        assert re.search(re.escape(inspect.getsource(method).split("\n", 1)[1]), page)
