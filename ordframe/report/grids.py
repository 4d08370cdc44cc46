"""A table of plain text as Markdown or LaTeX, in which the user's text stays text."""

import re
from dataclasses import dataclass

from ordframe.report.console import literal

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|~&$#!]|^[-+=]|(?<=www)\.|:(?=//)")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    # A bracket or star after a line break would be read as its option.
    | {character: f"{{{character}}}" for character in "[]*`"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        '"': r"\textquotedbl{}",
    }
)


@dataclass(frozen=True)
class Grid:
    """Plain text, laid out. The first column names the rows."""

    title: str
    header: list[str]
    rows: list[list[str]]
    totals: list[list[str]]
    notes: list[str]


def as_markdown(grid: Grid) -> str:
    header, *rows = (map(_markdown, row) for row in (grid.header, *grid.rows, *grid.totals))
    rule = [":--"] + ["--:"] * (len(grid.header) - 1)
    table = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    return "\n\n".join([f"**{_markdown(grid.title)}**", table, *map(_markdown, grid.notes)]) + "\n"


def as_latex(grid: Grid) -> str:
    """Return a table that needs no package."""
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_latex(' '.join([f'{grid.title}.', *grid.notes]))}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(grid.header) - 1)}}}",
        r"\hline",
    ]
    for section in filter(None, ([grid.header], grid.rows, grid.totals)):
        lines += [" & ".join(map(_latex, row)) + r" \\" for row in section] + [r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", r"\end{table}", ""])


def _markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", literal(text))


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", literal(text).translate(_LATEX))  # "--" would be one dash.
