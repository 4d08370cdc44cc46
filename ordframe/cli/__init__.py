"""The `ordframe` command: thin commands over the library, one module each."""

import logging
import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from ordframe.errors import UsageError

COMMANDS = (
    "analyze",
    "detect",
    "evaluate",
    "compare",
    "train",
    "predict",
    "info",
    "convert",
    "plugins",
    "verify",
    "new-plugin",
    "weka",
)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and end with one line instead of a traceback if the input is at fault."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ordframe").setLevel(logging.INFO)
    try:
        # Loading only the command that was asked for keeps the start quick.
        _app(words[:1] if words and words[0] in COMMANDS else COMMANDS)(words, "ordframe")
    except (UsageError, OSError) as error:
        sys.exit(f"Error: {error}")


def _app(commands: Sequence[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    for command in commands:
        name = command.replace("-", "_")
        module = import_module(f"ordframe.cli.{name}")
        app.command(command, **getattr(module, "SETTINGS", {}))(getattr(module, name))
    return app


def _root() -> None:
    """Find whether a table's classes are ordered, and which model uses that order best."""
