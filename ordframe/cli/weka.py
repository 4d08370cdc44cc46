"""`ordframe weka`."""

import sys
from typing import Annotated

import typer

from ordframe.cli.outputs import check_output
from ordframe.runtime.quick_start import import_scikit_learn

# Everything from the class name on is Weka's, `--` included.
SETTINGS = {
    "context_settings": {
        "ignore_unknown_options": True,
        "allow_interspersed_args": False,
        "help_option_names": ["--help"],
    },
    "no_args_is_help": True,
}

_HELP_FLAGS = {"-h", "-help", "--help", "-info", "-synopsis"}


def weka(
    words: Annotated[
        list[str], typer.Argument(metavar="CLASS [FLAGS]...", help="What would follow `java`.")
    ],
) -> None:
    """Run a Weka command line, for a classifier or a filter.

    `ordframe weka -h` lists the classes and flags.

    Example: ordframe weka weka.classifiers.trees.REPTree -t arff_samples/esl.arff -M 5
    """
    from ordframe.weka.command import without_java_flags
    from ordframe.weka.filters import is_filter

    if _HELP_FLAGS.intersection(words):
        from ordframe.report.console import show_flags

        show_flags()
        return
    words = without_java_flags(list(words))
    (_filter if is_filter(words) else _classify)(words)


def _classify(words: list[str]) -> None:
    from ordframe.report.console import show_report
    from ordframe.weka.command import read_command

    command = read_command(words)
    for output in command.outputs:
        check_output(output, command.inputs)
    import_scikit_learn()
    from ordframe.weka.run import run  # Only now, so that a mistyped flag is reported at once.

    show_report(run(command))


def _filter(words: list[str]) -> None:
    from ordframe.data.formats import write_arff
    from ordframe.data.formats.arff.writer import arff_blocks
    from ordframe.weka.filter_command import filtered_tables, read_filter_command

    command = read_filter_command(words)
    for output in command.outputs:
        check_output(output, command.inputs)
    for route, table in zip(command.routes, filtered_tables(command), strict=True):
        if route.destination:
            write_arff(table, route.destination)
        elif sys.stdout.isatty():
            from ordframe.report.console import show_report

            show_report(b"".join(arff_blocks(table)).decode())
        else:
            sys.stdout.buffer.writelines(arff_blocks(table))
