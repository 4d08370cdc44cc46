"""An evaluation on the terminal, and its predictions as rows."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ordframe.errors import counted
from ordframe.evaluation.plugin import find_metric
from ordframe.evaluation.result import Evaluation
from ordframe.metric import range_ends
from ordframe.report import console

_MOST_CLASSES_SHOWN = 30


def show(result: Evaluation, scores: Mapping[str, float]) -> None:
    """Print the scores and the confusion matrix."""
    rows = counted(result.n_scored, "row")
    tested = f"{len(result.folds)} folds of {rows}" if len(result.folds) > 1 else f"{rows} tested"
    console.say(f"{result.model} on {result.dataset}, {tested}", "bold")
    if result.n_scored:
        console.say()
        _show_scores(scores)
        console.say()
        _show_confusion(result)
    if notes := _notes(result):
        console.say()
        for note in notes:
            console.say(note)


def prediction_rows(result: Evaluation) -> Iterator[Iterable[object]]:
    """Yield a header, then each row in file order. Rows and folds count from 1."""
    labels = [*result.classes, None]
    actual = [labels[code] for code in result.actual.tolist()]
    return table_rows(result, {"fold": (result.fold_of_row + 1).tolist(), "actual": actual})


def table_rows(result: Evaluation, leading: Mapping[str, list[Any]]) -> Iterator[Iterable[object]]:
    """Yield a header, then each row's number, its `leading` cells and what the model made of it."""
    columns = {"row": range(1, len(result) + 1), **leading, **answer_columns(result)}
    yield [*columns, *(f"p({label})" for label in result.classes)]
    for cells, probabilities in zip(
        zip(*columns.values(), strict=True), result.probabilities, strict=True
    ):
        yield [*cells, *probabilities.tolist()]


def answer_columns(result: Evaluation) -> dict[str, list[str]]:
    """Return each row's class and, if the model gives ranges, their two ends."""
    codes = {"predicted": result.predicted}
    if result.in_range is not None:
        codes["low"], codes["high"] = range_ends(result.in_range)
    return {name: [result.classes[at] for at in each.tolist()] for name, each in codes.items()}


def _show_scores(scores: Mapping[str, float]) -> None:
    rows = [
        [name, f"{value:.4f}", "higher" if find_metric(name).higher_is_better else "lower"]
        for name, value in scores.items()
    ]
    console.stdout.print(console.table(["Metric", "Value", "Better"], rows))


def _show_confusion(result: Evaluation) -> None:
    if len(result.classes) > _MOST_CLASSES_SHOWN:
        console.say("The confusion matrix is too large to show here; --json has it.")
        return
    console.say("Confusion matrix: a row for each actual class, a column for each predicted one")
    cells = [[f"{count:.2f}".rstrip("0").rstrip(".") for count in row] for row in result.confusion]
    headers = names = result.classes
    if sum(len(label) + 3 for label in names) + max(map(len, names)) > console.stdout.width:
        headers = [f"({number})" for number in range(1, len(names) + 1)]
        names = [f"{number} {label}" for number, label in zip(headers, names, strict=True)]
    rows = [[name, *row] for name, row in zip(names, cells, strict=True)]
    for part in console.table_parts(["", *headers], rows):
        console.say()
        console.stdout.print(part)


def _notes(result: Evaluation) -> list[str]:
    notes = list(result.notes)
    if ranges := result.range_scores():
        notes.append(
            f"The ranges held the true class for {ranges['range_coverage']:.1%} of the rows, and "
            f"had {ranges['range_width']:.2f} classes on average."
        )
    if unscored := len(result.actual) - result.n_scored:
        notes.append(f"Not scored, having no class or no weight: {counted(unscored, 'row')}.")
    if not result.has_order:
        notes.append("The classes have no order. For the rank metrics, give it with --order.")
    return notes
