"""The fast way to read a table gives what the slow one gives, wherever its blocks are cut."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ordframe as of
from ordframe.data.dialect import Dialect
from ordframe.data.formats.delimited import bulk, layout
from ordframe.data.formats.delimited.reader import parse_delimited

USUAL = [["1", "2.5", "-3e2", ""], ["low", '"a b"', "NA"], ["7", "12"], ["1,5", "2,25"]]
ODD = [
    "",
    "?",
    " 4",
    "x",
    '"1"',
    '"two\nlines"',
    'in"side',
    "1,250",
    "1.250",
    "9" * 18,
    "\ufeffa",
    "-",
]


@st.composite
def tables(draw):
    delimiter, end = draw(st.sampled_from(",;\t")), draw(st.sampled_from(["\n", "\r\n", "\r"]))
    kinds = draw(
        st.lists(st.sampled_from(USUAL[: 3 if delimiter == "," else 4]), min_size=2, max_size=4)
    )
    rows = [
        [draw(st.sampled_from(kind)) for kind in kinds] for _ in range(draw(st.integers(1, 25)))
    ]
    for _ in range(draw(st.integers(0, 2))):
        draw(st.sampled_from(rows))[draw(st.integers(0, len(kinds) - 1))] = draw(
            st.sampled_from(ODD)
        )
    if draw(st.booleans()):
        rows.insert(draw(st.integers(0, len(rows))), draw(st.sampled_from([[], [""] * len(kinds)])))
    lines = map(delimiter.join, ["abcd"[: len(kinds)], *rows])
    return end.join(lines) + end * draw(st.integers(0, 2))


def outcome(text):
    try:
        table = parse_delimited(text, "t", Dialect())
    except of.DataError as error:
        return str(error)
    return table.attributes, table.rows(), table.remarks


@settings(max_examples=300)
@given(tables(), st.sampled_from([1, 30, 10_000]))
def test_both_ways_agree(text, block_size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layout, "_SAMPLE_ROWS", 6)
        patch.setattr(bulk, "_BLOCK_CHARACTERS", block_size)
        patch.setattr(bulk, "_LEAST_ROWS_IN_BLOCK", 0)
        fast = outcome(text)
        patch.setattr(layout, "read_in_bulk", lambda *_: None)
        assert fast == outcome(text)
