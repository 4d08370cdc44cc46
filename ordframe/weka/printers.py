"""The flags that ask for predictions: `-p`, `-distribution` and `-classifications`."""

import logging
from dataclasses import dataclass
from pathlib import Path

from ordframe.errors import UsageError
from ordframe.weka import classes
from ordframe.weka.flags import Flags

PLAIN_TEXT = "weka.classifiers.evaluation.output.prediction.PlainText"
CSV = "weka.classifiers.evaluation.output.prediction.CSV"
NULL = "weka.classifiers.evaluation.output.prediction.Null"

_log = logging.getLogger("ordframe")


@dataclass(frozen=True)
class Printer:
    class_name: str
    columns: str | None
    """The range of attributes to append to each row."""
    distribution: bool
    decimals: int = 3
    delimiter: str = ","
    file: Path | None = None
    file_only: bool = False


def read_printer(flags: Flags) -> Printer | None:
    scheme, columns = flags.text("-classifications"), flags.text("-p")
    distribution = flags.switch("-distribution")
    if distribution and (scheme is not None or columns is None):
        raise UsageError("-distribution needs -p, or goes inside the quotes of -classifications.")
    if scheme is None:
        return None if columns is None else Printer(PLAIN_TEXT, _range(columns), distribution)
    if columns is not None:
        _log.warning("-p has no effect outside the quotes of -classifications, as in Weka.")
    return _from_scheme(*Flags.after_class(scheme))


def _from_scheme(name: str, flags: Flags) -> Printer:
    name = classes.full_name(name, (PLAIN_TEXT, CSV, NULL))
    decimals, file = flags.decimals("-decimals"), flags.path("-file")
    printer = Printer(
        class_name=name,
        columns=_range(flags.text("-p")),
        distribution=flags.switch("-distribution"),
        decimals=Printer.decimals if decimals is None else decimals,
        delimiter="\t" if name == CSV and flags.switch("-use-tab") else ",",
        file=file,
        file_only=flags.switch("-suppress"),
    )
    flags.finish(classes.short_name(name))
    if printer.file_only and file is None:
        _log.warning("-suppress has no effect without -file, as in Weka.")
    return printer


def _range(text: str | None) -> str | None:
    return None if text == "0" else text
