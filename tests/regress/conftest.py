from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture
def survey():
    """Complete rows with three features, and the classes 0 to 3 in the last column."""
    rows = pd.read_csv(Path(__file__).with_name("survey.csv")).dropna().reset_index()
    ranks = rows["pain"].map({"none": 0, "mild": 1, "moderate": 2, "severe": 3})
    return rows[["region", "age", "smoker"]].assign(pain=ranks)
