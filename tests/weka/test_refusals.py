"""Command lines that cannot be carried out: each names its cause in one line."""

import shlex
import shutil

import pytest

REFUSALS = {
    "weka.classifiers.meta.Bagging -t FILE": "'weka.classifiers.meta.Bagging' is not",
    "weka.classifiers.trees.RepTree -t FILE": "nearest is weka.classifiers.trees.REPTree",
    "weka.classifiers.bayes.J48 -t FILE": "nearest is weka.classifiers.trees.J48",
    "MultiClassClassifier -t FILE -M 3 -W J48": "-M 3 is not supported. Each class",
    "-t FILE": "Name a class first",
    "J48": "Give a training file with -t",
    "J48 -t": "-t needs a value",
    "J48 -t nowhere.arff": "no file nowhere.arff",
    "J48 -t FILE -B": "J48 -B is not supported",
    "J48 -t FILE -U -C 0.1": "cannot go with -U",
    "J48 -t FILE -C 0.9": "at most 0.5",
    "J48 -t FILE -k": "-k is not supported",
    "J48 -t FILE -x 3 -x 4": "-x is given twice",
    "J48 -t FILE -x ten": "-x needs a whole number",
    "J48 -t FILE -x 1": "fold",
    "J48 -t FILE -x 9999": "fold",
    "J48 -t FILE -s 5000000000": "-s needs a whole number",
    "J48 -t FILE stray": "does not take 'stray'",
    "J48 -t FILE -- -M 3": "no -W class",
    "J48 -t FILE -c 0": "-c takes columns from 1 to 6",
    "J48 -t FILE -c first": "'age' is numeric, and regression is not supported",
    "J48 -t FILE -p 2-9": "-p takes columns from 1 to 6",
    "J48 -t FILE -distribution": "-distribution needs -p",
    "J48 -t FILE -classifications HTML": "'HTML' is not supported",
    "J48 -t FILE -classifications 'PlainText -use-tab'": "does not take '-use-tab'",
    "J48 -t FILE -classifications 'CSV -decimals -1'": "-decimals needs",
    "J48 -t FILE -T FILE -no-cv": "-no-cv cannot go with -T",
    "J48 -t FILE -split-percentage 50 -x 3": "cannot go with -x",
    "J48 -t FILE -split-percentage 50 -T FILE": "cannot go with -T",
    "J48 -t FILE -split-percentage 100": "between 0 and 100",
    "J48 -t FILE -split-percentage nan": "needs a number",
    "J48 -t FILE -split-percentage 99.99": "rows for testing",
    "J48 -t FILE -split-percentage 0.01": "rows for training",
    "J48 -t FILE -preserve-order": "needs -split-percentage",
    "J48 -t FILE -d FILE": "would replace the data",
    "J48 -t FILE -classifications 'CSV -file mixed.arff'": "would replace the data",
    "J48 -t FILE -m costs.txt": "no cost file costs.txt",
    "J48 -l m": "-l needs a test file",
    "J48 -l m -T FILE -x 3": "-x cannot go with -l",
    "J48 -l m -T FILE -t FILE": "cannot be trained further",
    "J48 -l m -T FILE -M 3": "Leave out -M 3",
    "J48 -l FILE -T FILE": "not an ordframe model file",
    "NaiveBayes -t FILE -D": "NaiveBayes -D is not supported",
    "OrdinalClassClassifier -t FILE -W REPTree -M 5": "Flags for the -W class go after '--'",
    "OrdinalClassClassifier -t FILE -W REPTree -- -x 5": "REPTree does not take '-x'",
    "IBk -t FILE -W 100": "-W 100 is not supported",
    "IBk -t FILE -I -F": "-I cannot go with -F",
    "IBk -t FILE -K 0": "from 1 up",
    "Logistic -t FILE -S": "Logistic -S is not supported",
    "SMO -t FILE -N 3": "-N takes 0",
    "SMO -t FILE -M -V 5": "-V 5 is not supported",
    "SMO -t FILE -K Puk": "'Puk' is not supported",
    "SMO -t FILE -K 'PolyKernel -E 1.5'": "-E 1.5 is not supported",
    "SMO -t FILE -K 'RBFKernel -E 2'": "does not take '-E'",
    "SMO -t FILE -calibrator 'Logistic -R 1'": "only Logistic with its default flags",
    "RandomForest -t FILE -P 50": "-P 50 is not supported",
    "RandomForest -t FILE -O": "-O is not supported",
    "CostSensitiveClassifier -t FILE": "Give the costs with -C",
    "CostSensitiveClassifier -t FILE -C costs.txt": "no cost file costs.txt",
    "CostSensitiveClassifier -t FILE -cost-matrix '[0 1; 1]'": "'1' is not a row of costs",
    "CostSensitiveClassifier -t FILE -cost-matrix '[0 1; 1 0]'": "for 2 classes, but there are 4",
    "CostSensitiveClassifier -t FILE -cost-matrix '[0 -1; 1 0]'": "below the diagonal's",
    "LWL -t FILE -U 6": "names no kernel",
    "LWL -t FILE -A 'LinearNNSearch -S'": "does not take '-S'",
    "LWL -t FILE -A 'LinearNNSearch -A \"EuclideanDistance -R 1-2\"'": "-R 1-2 is not supported",
    "LWL -t FILE -A 'LinearNNSearch -A \"EuclideanDistance'": "never closed",
    "LWL -t FILE" + " -W LWL --" * 500: "nested at most",
}


@pytest.fixture
def weka(cli, samples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(samples / "mixed.arff", tmp_path)
    return lambda line: cli("weka", *shlex.split(line.replace("FILE", "mixed.arff")))


@pytest.mark.parametrize("line", REFUSALS, ids=lambda line: line[:60])
def test_the_cause_is_named(weka, line):
    code, out, err = weka(line)
    assert (code, out) == (1, "")
    assert REFUSALS[line] in err
    assert "\n" not in err


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ("", "line 1: the data has 4 classes"),
        ("% note\n2 2\n0 1\n1 0\n", "line 2: the data has 4 classes"),
        ("4 4\n0 1 1 1\n", "1 row of costs"),
        ("4 4\n" + "0 1 1 1\n" * 3 + "0 1,5 1 1\n", "line 5"),
        ("4 4\n" + "0 1 1 x\n" * 4, "line 2: '0 1 1 x'"),
    ],
)
def test_a_fault_in_a_cost_file_is_placed(weka, tmp_path, costs, message):
    (tmp_path / "costs.txt").write_text(costs)
    assert message in weka("ZeroR -t FILE -m costs.txt")[2]


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ("", "no rows of costs"),
        ("3 3\n0 1\n1 0\n", "line 1: 2 rows follow"),
        ("2 2\n0 1\n1\n", "line 3"),
    ],
)
def test_a_fault_in_a_classifiers_cost_file_is_placed(weka, tmp_path, costs, message):
    (tmp_path / "costs.txt").write_text(costs)
    assert message in weka("CostSensitiveClassifier -t FILE -C costs.txt")[2]


def test_a_model_of_another_class_is_refused(weka):
    weka("DecisionStump -t FILE -no-cv -d m")
    assert "Name weka.classifiers.trees.DecisionStump instead" in weka("J48 -l m -T FILE")[2]


def test_a_test_file_without_the_class_serves_for_predictions_alone(weka, tmp_path):
    (tmp_path / "t.csv").write_text("age,area,roof,heating,insulation\n5,80,tile,gas,thick\n")
    assert "no column 'rating'" in weka("ZeroR -t FILE -T t.csv")[2]
    assert "        1        1:?" in weka("ZeroR -t FILE -T t.csv -p 0")[1]


def test_one_class_is_too_few(weka, tmp_path):
    (tmp_path / "t.csv").write_text("x,c\n1,a\n2,a\n")
    assert "two labels or more" in weka("ZeroR -t t.csv -no-cv")[2]


def test_text_labels_in_a_table_are_no_order(weka, tmp_path):
    (tmp_path / "t.csv").write_text("x,c\n1,low\n2,high\n3,mid\n4,low\n")
    code, _, err = weka("OrdinalClassClassifier -t t.csv -no-cv")
    assert code == 1
    assert "ordframe convert" in err


@pytest.mark.parametrize("flags", ["-T FILE -x 3", "-no-cv -x 3", "-p 0 -classifications Null"])
def test_a_flag_that_weka_passes_over_is_pointed_out(weka, caplog, flags):
    assert weka(f"ZeroR -t FILE {flags}")[0] == 0
    assert "has no effect" in caplog.text


def test_help_lists_the_flags(weka):
    code, out, _ = weka("J48 -h")
    assert code == 0
    assert "-split-percentage" in out


@pytest.mark.parametrize(
    ("table", "remedy"),
    [
        ("x,grade\n1,\n2,\n", "'grade' is empty"),
        ("x,grade\n1,1\n2,2\n", "`--target NAME`"),
        ("x;grade\n1,250;a\n2,500;b\n", "options go to `ordframe convert"),
    ],
)
def test_a_table_gets_a_remedy_that_this_command_can_use(cli, tmp_path, table, remedy):
    (tmp_path / "t.csv").write_text(table)
    assert remedy in cli("weka", "J48", "-t", tmp_path / "t.csv")[2]
