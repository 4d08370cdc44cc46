"""Print the tables of Kotsiantis (2006), and time that experiment beside Weka.

    python benchmarks/local_ordinal_paper.py FOLDER [--weka LAUNCHER]

FOLDER holds the paper's data sets as ARFF files, and may hold expected.csv, with the columns
dataset, model, paper_accuracy, paper_probability_mae, weka_accuracy and weka_probability_mae.
"""

import argparse
import csv
from pathlib import Path
from statistics import fmean

import ordframe as of
from harness import best_seconds, weka_peer

LEARNERS = ("stump", "naive-bayes", "reptree")
WRAPPERS = ("local:", "one-vs-all:", "frank-hall:", "")
MODELS = [wrapper + learner for learner in LEARNERS for wrapper in WRAPPERS]
# Each metric's factor and decimals in the paper.
METRICS = {"accuracy": (100, 2), "probability_mae": (1, 3)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--weka", help="a launcher with Weka and WekaPeer on its class path")
    parser.add_argument("--runs", type=int, default=10)
    options = parser.parse_args()
    files = sorted(options.folder.glob("*.arff"))
    if not files:
        parser.error(f"{options.folder} holds no ARFF file")
    datasets = [of.read(file) for file in files]

    of.compare(MODELS, datasets, runs=1)  # Compiles the kernels, or loads them.
    seconds, table = best_seconds(lambda: of.compare(MODELS, datasets, runs=options.runs))
    figures = {"ordframe": own_figures(table), **expected_figures(options.folder)}
    if options.weka:
        weka_seconds, figures["weka"] = weka_figures(options.weka, files, options.runs)

    for learner in LEARNERS:
        for metric in METRICS:
            print_table(figures, table.datasets, learner, metric)
    print(f"{len(MODELS) * len(files) * options.runs * table.folds:,} folds")
    print(f"ordframe {seconds:6.2f} s")
    if options.weka:
        print(f"Weka     {weka_seconds:6.2f} s, {weka_seconds / seconds:.1f} times as long")


def own_figures(table):
    """Return figures by data set, model and metric."""
    return {
        (dataset, model, metric): factor * mean
        for metric, (factor, _) in METRICS.items()
        for model, means in table.mean(metric).items()
        for dataset, mean in zip(table.datasets, means, strict=True)
    }


def expected_figures(folder):
    path = folder / "expected.csv"
    if not path.exists():
        return {}
    rows = list(csv.DictReader(path.read_text().splitlines()))
    return {
        source: {
            (row["dataset"], row["model"], metric): float(row[f"{source}_{metric}"])
            for row in rows
            for metric in METRICS
        }
        for source in ("paper", "weka")
    }


def weka_figures(launcher, files, runs):
    seconds, figures = 0.0, {}
    for model in MODELS:
        answer = weka_peer(launcher, "cv", model, runs, *files)
        seconds += answer["seconds"]
        for name, values in answer["accuracy_and_error"].items():
            for metric, value in zip(METRICS, values, strict=True):
                figures[Path(name).stem, model, metric] = value
    return seconds, figures


def print_table(figures, datasets, learner, metric):
    """Print one learner's four models, each cell holding every source's figure."""
    models = [wrapper + learner for wrapper in WRAPPERS]
    decimals, width = METRICS[metric][1], 7 * len(figures) + 3

    def line(title, chosen):
        cells = []
        for model in models:
            means = (
                fmean(source.get((dataset, model, metric), float("nan")) for dataset in chosen)
                for source in figures.values()
            )
            cells.append("".join(f"{mean:7.{decimals}f}" for mean in means))
        print(f"{title:<12}" + "".join(f"{cell:>{max(width, 24)}}" for cell in cells))

    print(f"{metric}: {', '.join(figures)}")
    print(" " * 12 + "".join(f"{model:>{max(width, 24)}}" for model in models))
    for dataset in datasets:
        line(dataset, [dataset])
    line("mean", datasets)
    print()


if __name__ == "__main__":
    main()
