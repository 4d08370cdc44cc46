"""An evaluation on the terminal, and its predictions as rows."""

from collections.abc import Iterator, Mapping

from ordframe.errors import counted
from ordframe.evaluation.plugin import find_metric
from ordframe.evaluation.result import Evaluation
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


def prediction_rows(result: Evaluation) -> Iterator[list[object]]:
    """Yield a header, then each row in file order. Rows and folds count from 1."""
    yield ["row", "fold", "actual", "predicted", *(f"p({label})" for label in result.classes)]
    labels = [*result.classes, None]
    columns = result.fold_of_row.tolist(), result.actual.tolist(), result.predicted.tolist()
    for row, (fold, actual, predicted) in enumerate(zip(*columns, strict=True)):
        probabilities = result.probabilities[row].tolist()
        yield [row + 1, fold + 1, labels[actual], labels[predicted], *probabilities]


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
    if unscored := len(result.actual) - result.n_scored:
        notes.append(f"Not scored, having no class or no weight: {counted(unscored, 'row')}.")
    if not result.has_order:
        notes.append("The classes have no order. For the rank metrics, give it with --order.")
    return notes
