import tempfile
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import arff
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import ordframe as of
from ordframe.data import Attribute, Dataset
from ordframe.data.formats.arff.bulk import BulkParser
from ordframe.data.formats.arff.header import parse_header
from ordframe.data.formats.arff.reader import parse_arff
from ordframe.data.formats.arff.rows import RowParser, split_lines
from ordframe.data.formats.arff.writer import arff_blocks
from ordframe.data.storage import RowBlocks

SEEDS = [
    path.read_bytes() for path in sorted((Path(__file__).parent / "arff_cases").glob("*.arff"))
]
AWKWARD = st.sampled_from(
    [
        "?",
        "",
        " ",
        "'",
        '"',
        "\\",
        "{a}",
        "a,b",
        "%",
        "\n",
        "\r\n",
        "\\n",
        "\ufeff",
        "@data",
        "\x001",
    ]
)
TEXT = AWKWARD | st.text(st.characters(codec="utf-8"), max_size=6)
WORDS = st.text("abc xyz", min_size=1, max_size=5).map(lambda text: f"w{text}w")
WEIGHTS = st.just(1.0) | st.floats(0, 1e6)


@st.composite
def datasets(draw, text=TEXT, kinds=("numeric", "nominal", "string", "date"), weights=WEIGHTS):
    n_rows = draw(st.integers(0, 5))
    attributes, columns, contents = [], [], {}
    for name in draw(st.lists(text, min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from(kinds))
        texts = draw(st.lists(text, min_size=1, max_size=3, unique=True))
        cells, extra = st.integers(0, len(texts) - 1), {}
        if kind == "numeric":
            cells = st.floats()
        elif kind == "date":
            cells, extra = (
                st.integers(-(10**13), 10**13),
                {"date_format": "yyyy-MM-dd HH:mm:ss.SSS"},
            )
        elif kind == "nominal":
            extra = {"labels": texts}
        else:
            contents[name] = texts
        attributes.append(Attribute(name, kind, weight=draw(weights), **extra))
        columns.append(draw(st.lists(cells | st.just(np.nan), min_size=n_rows, max_size=n_rows)))
    row_weights = np.array([draw(weights) for _ in range(n_rows)])
    return Dataset(draw(text), attributes, np.array(columns, float).T, row_weights, contents)


def facts(data):
    # Unlike equality, repr tells 0.0 from -0.0.
    return data.relation, data.attributes, repr(data.rows()), data.weights.tolist()


@pytest.fixture(scope="module")
def folder():
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


@settings(max_examples=150)
@given(datasets(), st.sampled_from(["dense.arff", "sparse.arff", "packed.arff.gz", "a.parquet"]))
def test_writing_then_reading_changes_nothing(folder, data, name):
    data.write(folder / name, sparse="sparse" in name)
    assert facts(of.read(folder / name)) == facts(data)


@given(datasets(WORDS, ("numeric", "nominal", "string"), st.just(1.0)))
def test_liac_arff_agrees_on_the_forms_that_it_supports(folder, data):
    assume(len(data))  # liac-arff cannot write an empty table.
    data.write(folder / "ours.arff")
    assert facts(of.read(folder / "ours.arff", parser="liac-arff")) == facts(data)
    assert facts(parse_arff(arff.dumps(data.to_liac()))) == facts(data)


HEADER = """@relation r
@attribute a numeric
@attribute b {x,'y z','p,q','?',1,'it\\'s'}
@attribute c %s
@data"""
NUMBERS = ["1", "-2.5e3", "?", "+.5", "5.", "1e999", "-Infinity", "nan", "0.1234567890123456789"]
LABELS = ["x", "'x'", "'y z'", "'p,q'", "'?'", "?", "1", r"'it\'s'"]
DEBRIS = [
    *",'\" \t%{}\\?\x01\r\n_",
    "",
    "{2}",
    "nan(1)",
    "0x1",
    "\ufeff",
    "\u0661",
    "3 0,",
    "1e",
    "}\n{",
]


def both_readings(kind, body):
    attributes = parse_header(HEADER % kind).attributes
    parser = RowParser(attributes)
    if (rows := BulkParser(parser).parse(body.encode())) is None:
        return None
    bulk = parser.table("r", RowBlocks([rows[0]], 3), rows[1])
    parser = RowParser(attributes)
    return facts(bulk), facts(parser.table("r", *parser.parse(split_lines(body))))


def random_body(random, last_cells):
    separator = random.choice([",", ", ", "\t", " ", "sparse", "sparse"])
    lines = []
    for _ in range(random.integers(1, 4)):
        cells = [random.choice(choices) for choices in (NUMBERS, LABELS, last_cells)]
        entries = [f"{at} {cell}" for at, cell in enumerate(cells) if random.random() < 0.7]
        line = f"{{{','.join(entries)}}}" if separator == "sparse" else separator.join(cells)
        lines.append(line + random.choice(["", "", "", ",", ",{0.5}", "\n% note"]))
    return random.choice(["\n", "\r\n", "\r"]).join(lines)


@pytest.mark.parametrize(("kind", "cells"), [("numeric", NUMBERS), ("string", LABELS)])
def test_the_bulk_path_takes_ordinary_rows_and_never_disagrees_with_the_tokenizer(kind, cells):
    random, taken, taken_damaged = np.random.default_rng(0), 0, 0
    for _ in range(600):
        body = random_body(random, cells)
        if readings := both_readings(kind, body):
            taken += 1
            assert readings[0] == readings[1], body
        at = random.integers(len(body) + 1)
        damaged = body[:at] + DEBRIS[random.integers(len(DEBRIS))] + body[at + random.integers(2) :]
        if readings := both_readings(kind, damaged):
            taken_damaged += 1
            assert readings[0] == readings[1], damaged
    assert taken > 500
    assert taken_damaged > 50


PIECES = st.sampled_from([each.encode() for each in DEBRIS]) | st.binary(max_size=3)


@settings(max_examples=400)
@given(
    st.sampled_from(SEEDS),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 8), PIECES), min_size=1, max_size=3),
)
def test_a_mutated_file_gives_a_dataset_or_a_data_error(folder, content, edits):
    for place, cut, piece in edits:
        at = int(place * len(content))
        content = content[:at] + piece + content[at + cut :]
    (folder / "mutated.arff").write_bytes(content)
    with suppress(of.DataError):
        data = of.read(folder / "mutated.arff")
        assert len(data.rows()) == len(data.weights) == len(data.X)


@given(st.lists(st.tuples(st.integers(-(10**10), 10**10), st.integers(0, 6)), min_size=1))
def test_short_numbers_are_written_with_exactly_their_digits(numbers):
    decimals = [round(Decimal(millionths).scaleb(-6), places) for millionths, places in numbers]
    cells = np.array(decimals, dtype=float)[:, np.newaxis]
    table = Dataset("numbers", [Attribute("x")], cells, np.ones(len(cells)))
    lines = b"".join(arff_blocks(table)).decode().splitlines()[-len(cells) :]
    assert lines == [f"{each.normalize():f}" for each in decimals]
