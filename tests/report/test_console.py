import json
import logging
import math
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from ordframe.report import console


def pretend_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(console, "stderr", Console(stderr=True, force_terminal=True))


@given(st.text(st.characters(exclude_categories=())))
def test_literal_text_is_one_line_without_control_characters(text):
    shown = console.literal(text)
    assert not {"Cc", "Cs", "Zl", "Zp"} & set(map(unicodedata.category, shown))
    assert console.literal(shown) == shown


def test_sentences_and_tables_keep_markup_as_text(capsys):
    label = "[/red] :smile: <b> 低い \x1b[31m\u202e"
    console.say(label, "bold")
    console.stdout.print(console.table([label], [[label]]))
    assert capsys.readouterr().out.count(r"[/red] :smile: <b> 低い \x1b[31m\u202e") == 3


def test_a_sentence_in_a_pipe_is_one_line(capsys):
    console.say("word " * 100)
    assert capsys.readouterr().out.count("\n") == 1


def test_a_long_cell_is_folded_and_not_cut(capsys):
    console.stdout.print(console.table(["name", "n"], [["x" * 500, 1]]))
    assert capsys.readouterr().out.count("x") == 500


def test_json_is_strict(capsys):
    scores = np.array([[np.inf, -np.inf], [np.nan, 0.5]])
    console.print_json({"scores": scores, np.int64(1): (np.float32(2), np.True_, math.inf)})
    assert json.loads(capsys.readouterr().out, parse_constant=ValueError) == {
        "scores": [["Infinity", "-Infinity"], [None, 0.5]],
        "1": [2.0, True, "Infinity"],
    }


def test_the_progress_bar_shows_only_on_a_terminal(capsys, monkeypatch):
    with console.progress_bar("Working") as progress:
        progress(1, 4)
    assert capsys.readouterr() == ("", "")

    pretend_terminal(monkeypatch)
    with console.progress_bar("Working [/red]") as progress:
        progress(1, 4)
    out, err = capsys.readouterr()
    assert out == ""
    assert "Working [/red]" in err
    assert "25%" in err


def test_a_message_does_not_land_on_the_line_of_the_bar(capsys, monkeypatch):
    handler, stream = logging.StreamHandler(), sys.stderr
    monkeypatch.setattr(logging.root, "handlers", [handler])
    pretend_terminal(monkeypatch)
    with console.progress_bar("Working"):
        logging.getLogger("ordframe").warning("A notice.")
    assert "\r\x1b[2KA notice.\n" in capsys.readouterr().err  # The line is erased first.
    assert handler.stream is stream


@pytest.mark.parametrize("tight", [False, True])
@pytest.mark.parametrize("label", ["a", "高い" * 5, "long " * 30])
def test_a_wide_table_comes_in_parts_and_no_number_is_folded(capsys, label, tight):
    numbers = [f"{place}.25e+07" for place in range(30)]
    for part in console.table_parts(["", *range(30)], [[label, *numbers]], tight=tight):
        console.stdout.print(part)
    assert [word for word in capsys.readouterr().out.split() if "." in word] == numbers
