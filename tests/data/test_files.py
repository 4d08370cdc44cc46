"""Dates, limits, large files and safe writing."""

import gzip
from datetime import UTC, datetime

import numpy as np
import pytest

import ordframe as of
from ordframe.data import limits
from ordframe.data.dates import DateFormat, to_datetime
from ordframe.data.formats.arff import reader
from ordframe.runtime.files import atomic_write


@pytest.mark.parametrize(
    ("pattern", "text", "moment"),
    [
        ("yyyy DDD", "2020 366", (2020, 12, 31)),
        ("YYYY-ww-u", "2021-01-1", (2020, 12, 28)),
        ("yyyy-MM F EEEE", "2021-03 2 Thursday", (2021, 3, 11)),
        ("yyyyMMdd kk", "20210304 24", (2021, 3, 4)),
        ("h 'o''clock' a z", "12 o'clock am EST", (1970, 1, 1, 5)),
        ("HH:mmXXX", "10:00-00:30", (1970, 1, 1, 10, 30)),
    ],
)
def test_java_date_patterns(pattern, text, moment):
    milliseconds = DateFormat(pattern).parse(text)
    assert to_datetime(milliseconds) == datetime(*moment, tzinfo=UTC)
    assert DateFormat(pattern).keeps(milliseconds)


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("h a", "13 PM"),
        ("yyyy D", "2021 366"),
        ("E yyyy-MM-dd", "Mon 2021-03-04"),
        ("yyyy", "2021x"),
    ],
)
def test_impossible_dates(pattern, text):
    with pytest.raises(ValueError, match=text):
        DateFormat(pattern).parse(text)


def test_a_date_that_its_pattern_would_change_is_written_in_full(tmp_path):
    of.Dataset.of(
        reader.parse_arff("@relation r\n@attribute d date M/d/yy\n@data\n1/2/1850")
    ).write(tmp_path / "d.arff")
    assert of.read(tmp_path / "d.arff").rows() == [[datetime(1850, 1, 2, tzinfo=UTC)]]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_large_file_keeps_its_rows_in_order_and_its_true_lines(monkeypatch, line_end):
    monkeypatch.setattr(reader, "BLOCK_SIZE", 50_000)
    rows = [f"{n}.25,'a b'" if n < 15_000 else f"{{0 {n}.25,1 c}}" for n in range(30_000)]
    lines = ["@relation r", "@attribute x numeric", "@attribute y {'a b',c}", "@data", *rows]
    lines[9000:9000] = ["", "% a comment"]
    data = of.Dataset.of(reader.parse_arff(line_end.join(lines)))
    np.testing.assert_array_equal(data.X[:, 0], np.arange(30_000) + 0.25)
    np.testing.assert_array_equal(data.y, np.arange(30_000) >= 15_000)
    np.testing.assert_array_equal(data.values, np.c_[data.X, data.y])
    lines[25_000] = "{0 1,1 d}"
    with pytest.raises(of.DataError, match="line 25001: 'd' is not a label"):
        reader.parse_arff(line_end.join(lines))


def test_a_wide_sparse_file_is_refused_before_it_is_laid_out():
    header = "".join(f"@attribute a{n} real\n" for n in range(2000))
    with pytest.raises(of.DataError, match="past the limit of 500,000,000 cells"):
        reader.parse_arff(f"@relation r\n{header}@data\n" + "{}\n" * 300_000)


def test_a_compressed_file_may_not_expand_without_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 10**6)
    (tmp_path / "t.arff.gz").write_bytes(gzip.compress(b"%" * 2 * 10**6))
    with pytest.raises(of.DataError, match="expands past 1 MB"):
        of.read(tmp_path / "t.arff.gz")


def test_deep_nesting_is_refused():
    with pytest.raises(of.DataError, match=r"line 10: .* nest at most 8 deep"):
        reader.parse_arff("@relation r\n" + "@attribute a relational\n" * 5000)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def fail_midway():
        with atomic_write(tmp_path / "out") as file:
            file.write(b"new")
            raise KeyboardInterrupt

    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "old"}


def test_a_write_keeps_links_and_permissions(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    with atomic_write(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600
