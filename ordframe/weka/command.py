"""Read a Weka command line: the class, and the general flags that every class takes."""

import inspect
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from textwrap import indent

from ordframe.errors import UsageError
from ordframe.weka.declarations import Scheme, declared
from ordframe.weka.flags import Flags
from ordframe.weka.printers import Printer, read_printer
from ordframe.weka.schemes import classifier_named, read_scheme

_log = logging.getLogger("ordframe")

_JAVA_FLAGS = ("-X", "-D", "--add-opens=")
_JAVA_FLAGS_WITH_VALUE = ("-cp", "-classpath", "--class-path", "--add-opens")
_MORE_METRICS = "`ordframe evaluate` reports more metrics."
_ALL_PROBABILITIES = "-p 0 -distribution prints the probabilities behind it."
_NOT_ITERATIVE = "No supported class is iterative; leave it out."
_UNSUPPORTED = {
    "-k": _MORE_METRICS,
    "-toggle": _MORE_METRICS,
    "-i": "The table by class is printed by default; leave it out.",
    "-r": _ALL_PROBABILITIES,
    "-threshold-file": _ALL_PROBABILITIES,
    "-threshold-label": _ALL_PROBABILITIES,
    "-g": "The report's model section shows the tree as text.",
    "-z": "-d saves a model that `ordframe predict` applies.",
    "-xml": "Give the flags on the command line.",
    "-no-predictions": "-do-not-output-per-class-statistics skips the ROC and PRC areas.",
    "-output-models-for-training-splits": "The model shown is that of the full training set.",
    "-continue-iterating": _NOT_ITERATIVE,
    "-clean-up": _NOT_ITERATIVE,
}


@dataclass(frozen=True)
class Holdout:
    """How the training file also serves for testing: in folds, or split by a percentage."""

    folds: int
    seed: int
    percentage: float | None
    preserve_order: bool


@dataclass(frozen=True)
class Command:
    class_name: str
    class_flags: list[str]
    source: Path
    """The training file, or the model file if `is_loaded`."""
    is_loaded: bool
    test: Path | None
    class_column: str | None
    holdout: Holdout | None
    costs: Path | None
    save_to: Path | None
    printer: Printer | None
    """If given, predictions take the place of the model and the statistics."""
    shows_model: bool
    shows_training_statistics: bool
    shows_per_class: bool

    @property
    def inputs(self) -> list[Path]:
        return [path for path in (self.source, self.test, self.costs) if path]

    @property
    def outputs(self) -> list[Path]:
        return [path for path in (self.save_to, self.printer and self.printer.file) if path]

    def scheme(self) -> Scheme:
        return read_scheme(self.class_name, Flags(self.class_flags))


def help_text() -> str:
    """Return the general flags, and each class with the flags that its docstring lists."""
    lines = []
    for name, cls in declared().items():
        flags = inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[2]
        lines += [name, *indent(flags, "  ").splitlines()]
    page = files("ordframe.weka").joinpath("flags.txt").read_text("utf-8")
    return page.replace("{classes}", "\n".join(lines))


def read_command(words: Sequence[str]) -> Command:
    """Read a classifier's class name and the flags that follow it."""
    name, *rest = words
    class_name = classifier_named(name)
    flags = Flags(rest)
    flags.refuse("The flag", _UNSUPPORTED)
    flags.switch("-force-batch-training")  # There is no other kind of training.
    source, is_loaded = _source_of_model(flags)
    test = flags.path("-T")
    command = Command(
        class_name=class_name,
        source=source,
        is_loaded=is_loaded,
        test=test,
        class_column=flags.text("-c"),
        holdout=_holdout(flags, has_test=test is not None, is_loaded=is_loaded),
        costs=flags.path("-m"),
        save_to=flags.path("-d"),
        printer=read_printer(flags),
        shows_model=not flags.switch("-o"),
        shows_training_statistics=not flags.switch("-v"),
        shows_per_class=not flags.switch("-do-not-output-per-class-statistics"),
        class_flags=flags.remaining,
    )
    flags.refuse_repeats()
    if is_loaded and command.class_flags:
        unwanted = " ".join(command.class_flags)
        raise UsageError(f"A model loaded with -l keeps its own flags. Leave out {unwanted}.")
    if not is_loaded:
        command.scheme()  # A fault in the class's own flags is reported at once too.
    return command


def without_java_flags(words: list[str]) -> list[str]:
    """Return what would follow `java`, from the class name on."""
    while words and words[0].startswith((*_JAVA_FLAGS, *_JAVA_FLAGS_WITH_VALUE)):
        _log.info("%s is a flag for Java, and has no effect here.", words[0])
        del words[: 2 if words[0] in _JAVA_FLAGS_WITH_VALUE else 1]
    if words[:1] == ["weka.Run"]:
        del words[0]
    if not words or words[0].startswith("-"):
        raise UsageError("Name a class first, as in: ordframe weka trees.REPTree -t FILE")
    return words


def _source_of_model(flags: Flags) -> tuple[Path, bool]:
    """Return the file that the model comes from, and whether it is a model file."""
    training, saved = flags.path("-t"), flags.path("-l")
    if training and saved:
        raise UsageError("A model loaded with -l cannot be trained further. Leave out -t or -l.")
    if source := training or saved:
        return source, training is None
    raise UsageError("Give a training file with -t, or a saved model with -l.")


def _holdout(flags: Flags, *, has_test: bool, is_loaded: bool) -> Holdout | None:
    folds, seed = flags.integer("-x"), flags.integer("-s")
    percentage = flags.number("-split-percentage")
    preserve_order, no_cv = flags.switch("-preserve-order"), flags.switch("-no-cv")
    given = {
        "-x": folds is not None,
        "-split-percentage": percentage is not None,
        "-no-cv": no_cv,
        "-T": has_test,
        "-l": is_loaded,
    }
    _check_combination({flag for flag, is_given in given.items() if is_given})
    if percentage is not None and not 0 < percentage < 100:
        raise UsageError(f"-split-percentage must be between 0 and 100, not {percentage:g}.")
    if preserve_order and percentage is None:
        raise UsageError("-preserve-order needs -split-percentage.")
    if is_loaded and not has_test:
        raise UsageError("-l needs a test file, given with -T.")
    if has_test or no_cv:
        return None
    seed = 1 if seed is None else seed
    return Holdout(10 if folds is None else folds, seed, percentage, preserve_order)


def _check_combination(given: set[str]) -> None:
    """Refuse the pairs of flags that Weka refuses, and point out those that it passes over."""
    clashes = [
        ("-no-cv", "-T"),
        ("-split-percentage", "-x"),
        ("-split-percentage", "-T"),
        ("-split-percentage", "-l"),
        ("-x", "-l"),
    ]
    for first, second in clashes:
        if {first, second} <= given:
            raise UsageError(f"{first} cannot go with {second}. Leave one of them out.")
    for idle, stronger in [("-x", "-T"), ("-x", "-no-cv"), ("-split-percentage", "-no-cv")]:
        if {idle, stronger} <= given:
            _log.warning("%s has no effect with %s, as in Weka.", idle, stronger)
