import json
import subprocess
import sys

import ordframe as of


def write_arff(path, labels, rows):
    classes = ",".join(f"'{label}'" for label in labels)
    lines = [f"{value},'{labels[code]}'" for value, code in rows]
    header = f"@relation r\n@attribute x numeric\n@attribute y {{{classes}}}\n@data\n"
    path.write_text(header + "\n".join(lines), encoding="utf-8")
    return path


def test_text_leads_with_the_evidence(cli, samples):
    code, out, _ = cli("detect", samples / "iris.arff")
    assert code == 0
    assert out.startswith("The classes are ordered: setosa < versicolor < virginica.\n")
    assert "That is the declared order." in out


def test_a_wrong_declared_order_is_pointed_out(cli, samples):
    order = "versicolor,setosa,virginica"
    _, out, _ = cli("detect", samples / "iris.arff", "--order", order, "--propose", order)
    assert "which the data contradict" in out
    assert "versicolor < setosa < virginica is refuted" in out


def test_json_has_the_librarys_defaults_and_names(cli, samples):
    _, out, _ = cli("detect", samples / "era.arff", "--json")
    found = of.detect(of.read(samples / "era.arff"))
    assert json.loads(out) == json.loads(json.dumps(found.to_dict()))


def test_infinite_scores_and_markup_come_through(cli, tmp_path):
    labels = ["[/red]", "<b>", "高"]
    path = write_arff(tmp_path / "odd.arff", labels, [(0, 0), (1, 1), (2, 2)])
    options = ["--measure", "dr", "--scale", "none"]
    assert " < ".join(labels) in cli("detect", path, *options)[1]
    printed = json.loads(cli("detect", path, *options, "--json")[1])
    assert printed["matrix"][0] == [0, "Infinity", "Infinity"]
    assert printed["support"] is None


def test_two_classes_get_one_line(cli, tmp_path):
    code, out, err = cli("detect", write_arff(tmp_path / "two.arff", "abc", [(0, 0), (1, 1)]))
    assert (code, out, err.count("\n")) == (1, "", 0)
    assert "at least three classes" in err


def test_plot_is_written(cli, samples, tmp_path):
    cli("detect", samples / "iris.arff", "--plot", tmp_path / "order.png")
    assert (tmp_path / "order.png").read_bytes().startswith(b"\x89PNG")


def test_the_default_loads_no_heavy_library(samples):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "ordframe",
        "detect",
        samples / "iris.arff",
    ]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    loaded = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"sklearn", "numba", "pandas", "scipy", "matplotlib"}


def test_an_undeclared_order_is_said_to_have_no_direction(cli, tmp_path):
    path = tmp_path / "grades.csv"
    rows = [f"{x % 30},{['low', 'mid', 'high'][x % 30 // 10]}" for x in range(60)]
    path.write_text("\n".join(["x,grade", *rows]))
    assert "cannot tell which end is the lowest" in cli("detect", path)[1]
    assert of.detect(path).order == ["high", "mid", "low"]
