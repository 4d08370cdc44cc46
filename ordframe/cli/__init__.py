"""The `ordframe` command: thin commands over the library."""

import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from ordframe import __version__
from ordframe.errors import UsageError

COMMANDS = {
    "analyze": "analyze",
    "detect": "detect",
    "evaluate": "evaluate",
    "compare": "compare",
    "explain": "explain",
    "regress": "regress",
    "train": "model_files",
    "predict": "model_files",
    "info": "data",
    "convert": "data",
    "plugins": "plugins",
    "verify": "plugins",
    "compare-measures": "compare_measures",
    "new-plugin": "new_plugin",
    "weka": "weka",
}
"""Each command's module, in the order of the help."""


def main(words: Sequence[str] | None = None) -> None:
    """Run a command, and end with one line instead of a traceback if the input is at fault."""
    first = sys.argv[1:2] if words is None else words[:1]
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ordframe").setLevel(logging.INFO)
    try:
        # Loading only the command that was asked for keeps the start quick.
        app = _app(first if first and first[0] in COMMANDS else COMMANDS)
        with _output_delivered():
            # On Windows, Typer expands *.arff only if it gets None and reads the words itself.
            app(words, "ordframe")
    except BrokenPipeError:  # The reader has all that it wants, as with `head`.
        sys.exit(1)
    except (UsageError, OSError, MemoryError) as error:
        from ordframe.report.console import literal

        sys.exit(f"Error: {literal(error) or 'Out of memory.'}")


@contextmanager
def _output_delivered() -> Iterator[None]:
    """Write the last of the output while a failure can still be reported as an error."""
    try:
        yield
    finally:
        try:
            print(end="", flush=True)
        except OSError:
            with suppress(OSError):
                sys.stdout.close()  # Or Python would try again as it exits, and complain.
            raise


class _Command(TyperCommand):
    """Refuses a second value for an option that takes one. Typer would keep only the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(given).items():
            is_single = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
            if is_single and count > 1:
                raise UsageError(f"{option.opts[0]} takes one value. Give it only once.")
        return super().parse_args(ctx, args)


def _app(commands: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(_root)
    for command in commands:
        module = import_module(f"ordframe.cli.{COMMANDS[command]}")
        function = getattr(module, command.replace("-", "_"))
        app.command(command, cls=_Command, **getattr(module, "SETTINGS", {}))(function)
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
