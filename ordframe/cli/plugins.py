"""The commands that list and check plugins: `plugins` and `verify`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ordframe.cli.options import Json
from ordframe.errors import UsageError


def plugins(json: Json = False) -> None:
    """List the measures, learners, wrappers, filters and metrics, and any plugin that is broken.

    Example: ordframe plugins
    """
    from ordframe.report.console import print_json
    from ordframe.report.plugins import catalogue, show_catalogue

    (print_json if json else show_catalogue)(catalogue())


def verify(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A plugin's name, a model spec, or file.py:Class.")
    ],
    examples: Annotated[
        int | None,
        typer.Option(metavar="N", help="Examples per check. Default: up to 400, by its speed."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides which examples are drawn.")] = 0,
    kind: Annotated[
        str | None,
        typer.Option(
            metavar="KIND", help="measure, learner, filter or metric, if two have the name."
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Check a measure against the axioms, or any other plugin against its contract.

    Exits with 1 if a check fails.

    Example: ordframe verify dr
    """
    try:
        from ordframe import testing
    except ModuleNotFoundError as missing:
        raise UsageError(str(missing)) from None
    from ordframe.report.console import print_json, progress_bar
    from ordframe.report.plugins import show_verification

    # A plugin under construction often prints, which must not end up in the JSON.
    with _no_litter(), redirect_stdout(sys.stderr), progress_bar("Verifying") as progress:
        result = testing.verify(name, kind=kind, examples=examples, seed=seed, progress=progress)
    if json:
        print_json(result.to_dict())
    else:
        show_verification(result)
    raise typer.Exit(0 if result.passed else 1)


@contextmanager
def _no_litter() -> Iterator[None]:
    """Keep Hypothesis's cache folder out of the user's own."""
    from hypothesis.configuration import set_hypothesis_home_dir

    with TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
