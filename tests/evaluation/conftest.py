import pytest

import ordframe as of


@pytest.fixture(scope="session")
def iris(samples):
    return of.read(samples / "iris.arff")


@pytest.fixture(scope="session")
def mixed(samples):
    return of.read(samples / "mixed.arff")


@pytest.fixture
def grades(tmp_path):
    """A table whose text classes have no order, and whose alphabetical order is wrong."""
    path = tmp_path / "grades.csv"
    labels = ["low", "medium", "high"]
    path.write_text("x,grade\n" + "".join(f"{x % 30},{labels[x % 30 // 10]}\n" for x in range(60)))
    return path
