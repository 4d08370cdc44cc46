"""The commands that look at a file or rewrite it: `info` and `convert`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ordframe.cli.options import DataFile, DataOptions, Json, items, with_data_options
from ordframe.cli.outputs import check_output

if TYPE_CHECKING:
    from ordframe.data import Dataset


@with_data_options
def info(file: DataFile, options: DataOptions, json: Json = False) -> None:
    """Show a file's attributes, missing values and class counts, or what a model file holds.

    Example: ordframe info arff_samples/mixed.arff
    """
    from ordframe.data.formats import is_model_file
    from ordframe.report.console import print_json
    from ordframe.report.info import print_info, print_model, summary

    if is_model_file(file):
        from ordframe.persistence import read_summary

        (print_json if json else print_model)(read_summary(file))
    else:
        (print_json if json else print_info)(summary(options.load_ordered(file)))


Out = Annotated[
    Path,
    typer.Argument(metavar="OUT", help="Ends in .arff, .csv, .tsv (each may add .gz) or .parquet."),
]
Merges = Annotated[
    list[str] | None,
    typer.Option(
        "--merge", metavar="A,B|NAME=A,B", help="Neighbouring classes to make one. Repeatable."
    ),
]
Filters = Annotated[
    list[str] | None,
    typer.Option(
        "--filter",
        metavar="SPEC",
        help="A filter such as 'discretize(bins=5)'; see `ordframe plugins`. Repeatable.",
    ),
]
Sparse = Annotated[bool, typer.Option("--sparse", help="Write sparse ARFF, which omits zeros.")]


@with_data_options
def convert(
    file: DataFile,
    out: Out,
    options: DataOptions,
    merge: Merges = None,
    filters: Filters = None,
    sparse: Sparse = False,
    json: Json = False,
) -> None:
    """Convert a file to another format, and filter it or order, bin or merge its classes.

    Example: ordframe convert arff_samples/esl.arff esl-5.arff --merge 1,2,3 --merge 7,8,9
    """
    from ordframe.errors import counted, excerpt
    from ordframe.filter import new_filter
    from ordframe.report.console import print_json, say

    check_output(out, [file])
    steps = [new_filter(spec) for spec in filters or ()]
    data = options.load_ordered(file)
    for text in merge or ():
        data = _merged(data, text)
    if options.target is not None:
        data = data.with_declared_classes()  # Weka wants its class nominal.
    elif steps:
        name = excerpt(data.attributes[data.target_index].name)
        data = data.remarking(f"The filters took {name} as the target. Name another with --target.")
    for step in steps:
        data = step.fit_transform(data)
    if options.target is not None or steps:
        data = _with_target_last(data)
    notes = [*data.notes, *data.write(out, sparse=sparse)]
    if not data.attributes[data.target_index].has_order:
        notes.append("The classes were written as having no order. Give one with --order.")
    if json:
        names = [attribute.name for attribute in data.attributes]
        print_json({"out": str(out), "rows": len(data), "attributes": names, "notes": notes})
        return
    say(f"Wrote {counted(len(data), 'row')} of {counted(len(data.attributes), 'column')} to {out}.")
    for note in notes:
        say(note)


def _with_target_last(data: "Dataset") -> "Dataset":
    """No format marks its target, but readers take the last column."""
    if data.target_index == len(data.attributes) - 1:
        return data
    names = [attribute.name for attribute in data.attributes]
    names.append(names.pop(data.target_index))
    return data.select(names)


def _merged(data: "Dataset", text: str) -> "Dataset":
    name, equals, group = text.partition("=")
    # A label such as <=5 holds an equals sign of its own.
    if equals and not set(items(text)) <= set(data.classes):
        return data.with_merged(items(group), name.strip())
    return data.with_merged(items(text))
