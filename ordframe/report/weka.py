"""Print what `ordframe weka` has to say, as plain text that scripts written for Weka can read."""

import re
from importlib.resources import files

from ordframe.report.console import literal


def show_report(report: str) -> None:
    """Print a report with its tabs and line ends, and other control characters spelled out."""
    print(re.sub(r"[^\t\n]+", lambda text: literal(text[0]), report), end="")


def show_flags() -> None:
    print(files("ordframe.weka").joinpath("flags.txt").read_text("utf-8"), end="")
