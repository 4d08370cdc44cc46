"""The `ordframe` command: thin commands over the library."""

import logging
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated

import typer

from ordframe import __version__
from ordframe.errors import UsageError

COMMANDS = {
    "analyze": "analyze",
    "detect": "detect",
    "evaluate": "evaluate",
    "compare": "compare",
    "train": "model_files",
    "predict": "model_files",
    "info": "data",
    "convert": "data",
    "plugins": "plugins",
    "verify": "plugins",
    "new-plugin": "new_plugin",
    "weka": "weka",
}
"""Each command's module, in the order of the help."""


def main(words: Sequence[str] | None = None) -> None:
    """Run a command, and end with one line instead of a traceback if the input is at fault."""
    words = sys.argv[1:] if words is None else words
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ordframe").setLevel(logging.INFO)
    try:
        # Loading only the command that was asked for keeps the start quick.
        _app(words[:1] if words and words[0] in COMMANDS else COMMANDS)(words, "ordframe")
    except (UsageError, OSError, MemoryError) as error:
        from ordframe.report.console import literal

        sys.exit(f"Error: {literal(error) or 'Out of memory.'}")


def _app(commands: Iterable[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    for command in commands:
        module = import_module(f"ordframe.cli.{COMMANDS[command]}")
        function = getattr(module, command.replace("-", "_"))
        app.command(command, **getattr(module, "SETTINGS", {}))(function)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"ordframe {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find whether a table's classes are ordered, and which model uses that order best.

    Start with: ordframe analyze FILE
    """
