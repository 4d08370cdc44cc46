"""`ordframe weka`."""

from typing import Annotated

import typer

from ordframe.cli.outputs import check_output

# Everything from the class name on is Weka's, `--` included.
SETTINGS = {
    "context_settings": {"ignore_unknown_options": True, "allow_interspersed_args": False},
    "no_args_is_help": True,
}

_HELP_FLAGS = {"-h", "-help", "--help", "-info", "-synopsis"}


def weka(
    words: Annotated[
        list[str], typer.Argument(metavar="CLASS [FLAGS]...", help="What would follow `java`.")
    ],
) -> None:
    """Run a Weka command line, and print Weka's report.

    `ordframe weka -h` lists the classes and flags.

    Example: ordframe weka weka.classifiers.trees.REPTree -t arff_samples/esl.arff -M 5
    """
    from ordframe.report.console import show_flags, show_report
    from ordframe.weka.command import read_command

    if _HELP_FLAGS.intersection(words):
        show_flags()
        return
    command = read_command(words)
    for output in command.outputs:
        check_output(output, command.inputs)
    from ordframe.weka.run import run  # Only now, so that a mistyped flag is reported at once.

    show_report(run(command))
