"""Save a small model of each built-in kind, with its predictions, for later releases to load.

    python tests/persistence/make_fixtures.py

It writes to fixtures/VERSION. Once a version is released, its folder must never change.
"""

import json
from pathlib import Path

import ordframe as of

HERE = Path(__file__).resolve().parent
SPECS = {
    "zero-r": "zero-r",
    "stump": "stump",
    "reptree": "reptree",
    "j48": "j48",
    "naive-bayes": "naive-bayes",
    "naive-bayes-kernel": "naive-bayes(kernel=True)",
    "logistic": "logistic",
    "ordinal-logistic": "ordinal-logistic",
    "forest": "forest(n_estimators=3)",
    "boosting": "boosting(max_iter=3, min_samples_leaf=5)",
    "knn": "knn(k=3)",
    "svm": "svm",
    "weka-forest": "weka-forest(n_trees=3)",
    "weka-logistic": "weka-logistic(ridge=1)",
    "auto": "auto",
    "auto-boosted": "auto",
    "frank-hall": "frank-hall(decision=median):reptree",
    "cost-sensitive": "cost-sensitive:stump",
    "one-vs-all": "one-vs-all:stump",
    "local": "local(k=15):naive-bayes",
    "local-selection": "local(k=15, selection=edit):stump",
    "filtered": "filtered(filter=discretize(bins=3)):stump",
    "weka-filtered": "weka-filtered:reptree",
    "lwl": "lwl(k=15):stump",
    "cascade": "cascade:stump",
    "conformal": "conformal(folds=2):stump",
    "decide": "decide(decision=balanced):stump",
}


def main():
    folder = HERE / "fixtures" / of.__version__
    folder.mkdir(parents=True, exist_ok=True)
    data = of.read(HERE.parents[1] / "arff_samples" / "mixed.arff")
    few, queries = data.take(slice(40)), data.take(slice(40, 55))
    # auto is sure to boost only with this many rows. Repeating a few keeps its trees small.
    many = data.take(list(range(10)) * 3000)
    queries.write(folder / "queries.arff")
    lines = []
    for name, spec in SPECS.items():
        model = of.model(spec).fit(many if name == "auto-boosted" else few)
        of.save(model, folder / f"{name}.model")
        answers = {
            "predicted": model.predict(queries).tolist(),
            "probabilities": model.predict_proba(queries).round(12).tolist(),
        }
        lines.append(f"{json.dumps(name)}: {json.dumps(answers)}")
    (folder / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
