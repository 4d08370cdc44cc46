"""The `regress` command."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

import typer

from ordframe.cli.options import (
    DETECT,
    DataFile,
    DataOptions,
    Json,
    Plot,
    all_items,
    chosen_format,
    with_data_options,
)
from ordframe.cli.outputs import check_plot
from ordframe.errors import UsageError, excerpt


class Format(StrEnum):
    TERMINAL = "terminal"
    MARKDOWN = "markdown"
    LATEX = "latex"
    JSON = "json"


@with_data_options
def regress(
    file: DataFile,
    options: DataOptions,
    link: Annotated[
        str, typer.Option(metavar="logit|probit|cloglog", help="Only logit gives odds ratios.")
    ] = "logit",
    relax: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Columns that get a slope for each cut.")
    ] = None,
    reference: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=LABEL", help="A column's reference level. Default: its first."),
    ] = None,
    format: Annotated[
        Format, typer.Option(metavar="NAME", help="Print terminal, markdown, latex or json.")
    ] = Format.TERMINAL,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Estimate each column's effect on the class, with odds ratios and tests.

    Example: ordframe regress arff_samples/lev.arff --plot effects.png
    """
    from ordframe.analysis import regress as regression
    from ordframe.report.regression import show

    shown = chosen_format(format, json)
    if plot:
        check_plot(plot, [file])
    fit = regression.regress(
        options.load(file),
        link,
        order=DETECT if options.detects_order else None,
        relax=all_items(relax),
        reference=_references(reference or []),
    )
    if plot:  # First, since a closed pipe ends the command at its output.
        from ordframe.report.plots import save_plot

        save_plot(fit, plot)
    show(fit, shown)


def _references(texts: Iterable[str]) -> dict[str, str]:
    references = {}
    for text in texts:
        name, equals, label = (part.strip() for part in text.partition("="))
        if not equals or name in references:
            raise UsageError(
                f"Cannot use --reference {excerpt(text)}. Give NAME=LABEL, once for a column."
            )
        references[name] = label
    return references
