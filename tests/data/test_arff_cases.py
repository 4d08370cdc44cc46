"""Eighty small files, each with its right reading as JSON."""

import json
from datetime import datetime
from pathlib import Path

import pytest

import ordframe as of
from ordframe.data.formats.arff import reader

CASES = {
    path: json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    for path in sorted((Path(__file__).parent / "arff_cases").glob("*.arff"))
}
VALID = [pytest.param(path, id=path.stem) for path in CASES if "error" not in CASES[path]]
INVALID = [pytest.param(path, id=path.stem) for path in CASES if "error" in CASES[path]]


@pytest.fixture(params=["tokenizer", "bulk"])
def either_path(request, monkeypatch):
    if request.param == "bulk":
        monkeypatch.setattr(reader, "BULK_FROM", 0)
        monkeypatch.setattr(reader, "BLOCK_SIZE", 20)


def expected_cell(cell, kind):
    if isinstance(cell, str) and kind == "numeric":
        return float(cell)
    return datetime.fromisoformat(cell) if cell and kind == "date" else cell


def test_all_cases_are_there():
    assert (len(VALID), len(INVALID)) == (64, 16)


@pytest.mark.parametrize("path", VALID)
def test_a_valid_file_gives_its_json(path, either_path):
    data, case = of.read(path), CASES[path]
    kinds = [each["type"] for each in case["attributes"]]
    assert data.relation == case["relation"]
    assert [(each.name, each.type, each.labels) for each in data.attributes] == [
        (each["name"], each["type"], each.get("labels", [])) for each in case["attributes"]
    ]
    assert data.rows() == [list(map(expected_cell, row, kinds)) for row in case["rows"]]
    assert data.weights.tolist() == case["weights"]


@pytest.mark.parametrize("path", INVALID)
def test_an_invalid_file_is_refused_with_its_line_and_text(path, either_path):
    with pytest.raises(of.DataError) as refusal:
        of.read(path)
    error = CASES[path]["error"]
    assert f"{path}: line {error['line']}:" in str(refusal.value)
    assert error["mentions"] in str(refusal.value).removeprefix(str(path))


@pytest.mark.parametrize("path", VALID)
def test_a_valid_file_survives_a_round_trip(path, tmp_path):
    data = of.read(path)
    for name in ("dense.arff", "sparse.arff", "packed.arff.gz", "table.parquet"):
        assert data.write(tmp_path / name, sparse="sparse" in name) == []
        copy = of.read(tmp_path / name)
        assert (copy.relation, copy.attributes) == (data.relation, data.attributes)
        assert (copy.rows(), copy.weights.tolist()) == (data.rows(), data.weights.tolist())


def test_attribute_weights_and_inner_headers_are_read():
    folder = Path(__file__).parent / "arff_cases"
    assert of.read(folder / "attribute-weights.arff").schema.column_weights.tolist() == [0.5, 2]
    bags = of.read(folder / "relational-bags.arff").attributes[1]
    assert [(each.name, each.labels) for each in bags.children] == [
        ("mass", []),
        ("state", ["firm", "too soft"]),
    ]
