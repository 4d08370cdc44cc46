import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import ordframe as of


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    monkeypatch.setenv("ORDFRAME_THREADS", "1")


def test_detection_keeps_to_the_budget(samples, monkeypatch):
    seen, eigh = set(), np.linalg.eigh

    def watched(matrix):
        seen.update(library["num_threads"] for library in threadpool_info())
        return eigh(matrix)

    monkeypatch.setattr(np.linalg, "eigh", watched)
    data = of.read(samples / "iris.arff")
    with threadpool_limits(3):
        of.detect(data, resamples=5)
        of.model("frank-hall(order=detect):zero-r").fit(data)
        assert {library["num_threads"] for library in threadpool_info()} == {3}
    assert seen == {1}


def test_reading_keeps_arrow_to_the_budget(samples, tmp_path, monkeypatch):
    of.read(samples / "iris.arff").write(tmp_path / "iris.parquet")
    seen, read, before = [], pq.ParquetFile.read, pa.cpu_count()

    def watched(file):
        seen.append(pa.cpu_count())
        return read(file)

    monkeypatch.setattr(pq.ParquetFile, "read", watched)
    of.read(tmp_path / "iris.parquet")
    assert (seen, pa.cpu_count()) == ([1], before)
