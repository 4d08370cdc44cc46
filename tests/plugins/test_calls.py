import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordframe import UsageError
from ordframe.parameters import format_call, parse_call, split_outside_brackets


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("local", {}),
        (" local ( ) ", {}),
        ("local(k=30, x=text)", {"k": 30, "x": "text"}),
        ("local(a=-1.5, b=1e-3, c=.5,)", {"a": -1.5, "b": 0.001, "c": 0.5}),
        ("local(a=true, b=False, c=None)", {"a": True, "b": False, "c": None}),
        ("local(max-depth = 3)", {"max_depth": 3}),
        (
            "local(order=[very low, don't know, 'a, (b', \"3\", 4])",
            {"order": ["very low", "don't know", "a, (b", "3", 4]},
        ),
        ("local(learner=reptree(a=1, b=2))", {"learner": "reptree(a=1, b=2)"}),
        ("local(x=print('hi'))", {"x": "print('hi')"}),
    ],
)
def test_reads_a_call(text, arguments):
    assert parse_call(text) == ("local", arguments)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Write NAME"),
        ("local(k=3", "Write NAME"),
        ("local k=3", "Write NAME"),
        ("local(30)", "Write option=value"),
        ("local(k=)", "Write option=value"),
        ("local(k=1, k=2)", "sets k twice"),
        ("local(k=[1)", "lacks a closing"),
        ("local(k=1)(j=2)", "closes nothing"),
        (f"local(k={'[' * 5000}{']' * 5000})", "nest more than"),
    ],
    ids=range(9),
)
def test_explains_what_it_cannot_read(text, message):
    with pytest.raises(UsageError, match=message):
        parse_call(text)


def test_splits_only_outside_brackets_and_quotes():
    parts = split_outside_brackets("local(x=a:b, y=':)') : stump", ":")
    assert parts == ["local(x=a:b, y=':)')", "stump"]


scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(10**20), 10**20),
    st.floats(allow_nan=False),
    st.text("ab1.e-=,:()[] '\"\n"),
)


@given(st.dictionaries(st.sampled_from("abc"), scalars | st.lists(scalars, max_size=3)))
def test_reads_back_what_it_writes(arguments):
    assert repr(parse_call(format_call("name", arguments))) == repr(("name", arguments))
