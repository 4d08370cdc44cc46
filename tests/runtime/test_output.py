import io
import os
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest
import typer

import ordframe as of
from ordframe import __main__ as process
from ordframe import cli as commands
from ordframe.runtime.files import atomic_write

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="/proc, /dev/full and rlimits")

WITH_LITTLE_ROOM = """
import resource
from ordframe.__main__ import run
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
run()
"""


@pytest.fixture
def polish(tmp_path):
    path = tmp_path / "oceny.arff"
    rows = "".join(f"{x},{'niski' if x < 10 else 'średni'}\n" for x in range(20))
    header = "@relation r\n@attribute x numeric\n@attribute ocena {niski,średni}\n@data\n"
    path.write_text(header + rows, "utf-8")
    return path


@on_linux
@pytest.mark.parametrize("folder", ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"])
@pytest.mark.parametrize("mode", ["ab", "wb"])
def test_a_file_that_is_open_is_continued_and_not_replaced(tmp_path, folder, mode):
    path, link = tmp_path / "all.csv", tmp_path / "link.csv"
    with path.open(mode, buffering=0) as shell:
        link.symlink_to(f"{folder}/{shell.fileno()}")
        shell.write(b"before ")
        for name in (link.readlink(), link):
            with atomic_write(name) as file:
                file.write(b"ours ")
        shell.write(b"after")
    assert path.read_bytes() == b"before ours ours after"


@on_linux
def test_a_model_sent_to_a_file_opened_for_appending_is_whole(tmp_path, polish):
    path = tmp_path / "model"
    with path.open("ab") as shell:
        of.save(of.model("zero-r").fit(of.read(polish)), f"/dev/fd/{shell.fileno()}")
    with zipfile.ZipFile(path) as archive:
        assert archive.testzip() is None
    assert list(of.load(path).classes_) == ["niski", "średni"]


@on_linux
def test_predictions_are_appended_to_standard_output(tmp_path, polish):
    of.save(of.model("logistic").fit(of.read(polish)), tmp_path / "model")
    path = tmp_path / "all.csv"
    path.write_text("earlier\n")
    words = ["-m", "ordframe", "predict", tmp_path / "model", polish, "--out", "/dev/stdout"]
    with path.open("ab") as shell:
        subprocess.run([sys.executable, *words], stdout=shell, check=True)
    lines = path.read_text("utf-8").splitlines()
    assert (lines[:2], len(lines)) == (["earlier", "row,predicted,p(niski),p(średni)"], 22)


@on_linux
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_output_that_is_cut_short_is_an_error(tmp_path, polish, unbuffered, options):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"}
    with (tmp_path / "out").open("wb") as out:
        done = subprocess.run(
            [sys.executable, "-c", WITH_LITTLE_ROOM, "info", polish, *options],
            stdout=out,
            stderr=subprocess.PIPE,
            env=environment,
        )
    assert (done.returncode, done.stderr) == (1, b"Error: [Errno 27] File too large\n")


@pytest.mark.parametrize(
    ("is_terminal", "shown"), [(False, "średni".encode()), (True, rb"\u015bredni")]
)
def test_a_pipe_gets_utf_8_and_a_terminal_what_it_can_show(is_terminal, shown):
    class Device(io.BytesIO):
        def isatty(self):
            return is_terminal

    output = process._dependable(io.TextIOWrapper(Device(), "cp1252"))
    print("średni", end="", file=output, flush=True)
    assert output.buffer.getvalue() == shown


def test_a_command_ignores_the_code_page_of_a_pipe(polish):
    command = [sys.executable, "-m", "ordframe", "info", polish]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "średni" in printed.decode("utf-8")


def test_patterns_are_expanded_on_windows(samples, monkeypatch, capsys):
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    words = ["compare", str(samples / "e*.arff"), "--model", "zero-r", "--runs", "1"]
    monkeypatch.setattr(sys, "argv", ["ordframe", *words, "--format", "csv"])
    with pytest.raises(SystemExit) as stop:
        commands.main()
    printed = capsys.readouterr().out
    assert (stop.value.code, "era" in printed, "esl" in printed) == (0, True, True)


def single_valued_options():
    group = typer.main.get_command(commands._app(commands.COMMANDS))
    return [
        (name, option.opts[0])
        for name, command in group.commands.items()
        for option in command.params
        if option.param_type_name == "option" and not (option.multiple or option.is_flag)
    ]


def test_every_option_that_takes_one_value_refuses_a_second(cli):
    options = single_valued_options()
    assert {("detect", "--measure"), ("train", "--model"), ("info", "--target")} <= set(options)
    for command, option in options:
        answer = cli(command, option, "1", "file", f"{option}=2")
        assert answer == (1, "", f"Error: {option} takes one value. Give it only once.")


def test_lists_and_switches_may_be_repeated(cli, samples):
    names = [feature.name for feature in of.read(samples / "iris.arff").features]
    words = ["--ignore", names[0], "--ignore", names[1], "--json", "--json"]
    assert cli("detect", samples / "iris.arff", "--resamples", 0, *words)[0] == 0


def test_two_formats_are_refused(cli):
    code, _, error = cli("compare", "a.arff", "--model", "stump", "--json", "--format", "csv")
    assert (code, "contradict" in error) == (1, True)
