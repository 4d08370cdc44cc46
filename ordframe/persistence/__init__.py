"""Model files, which can be shipped: loading one runs no code from it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ordframe.errors import DataError, UsageError, one_line
from ordframe.learner import BaseLearner
from ordframe.persistence.archive import Archive, damaged, read_archive, write_archive
from ordframe.persistence.state import Reader, Writer, summary
from ordframe.runtime.files import FilePath, atomic_write
from ordframe.runtime.source_files import running_no_files
from ordframe.specs import describe

__all__ = ["load", "read_summary", "save", "summary"]

_SUMMARY_KEYS = ("model", "target", "classes", "has_order", "features", "ordframe_version")


def save(model: BaseLearner, path: FilePath, *, trusted: Iterable[str] = ()) -> None:
    """Write a fitted model to a file, with its columns, labels and class order.

    Nothing is written unless `load`, given the same `trusted`, can read it back.
    """
    if not isinstance(model, BaseLearner):
        raise UsageError(
            f"save takes a fitted ordframe model and then a path, not a {type(model).__name__}. "
            "Fit a scikit-learn classifier or Pipeline as ordframe.model(classifier).fit(X, y)."
        )
    if not model.__sklearn_is_fitted__():
        raise UsageError(f"{describe(model)} is not fitted, so there is nothing to save. Call fit.")
    writer = Writer()
    try:
        archive = Archive(writer.model(model), writer.members)
        if writer.has_foreign_parts:
            _restore(archive, trusted)
    except Exception as fault:  # Plugins and skops fail in many ways on what they cannot store.
        reason = fault if isinstance(fault, DataError) else f"{one_line(fault)}."
        raise UsageError(f"Cannot save {describe(model)}: {reason}") from fault
    with atomic_write(path) as file:
        write_archive(file, archive)


def load(path: FilePath, *, trusted: Iterable[str] = ()) -> BaseLearner:
    """Return the model in a file, ready to predict. No code in the file is run.

    The file may hold the learners of ordframe and its installed plugins, and scikit-learn's
    estimators. `trusted` lists other types, as "module.Class".
    """
    file = Path(path).expanduser()
    if not file.is_file():
        raise DataError(f"There is no model file {path}. Check the name and the folder.")
    try:
        archive = read_archive(file)
        try:
            return _restore(archive, trusted)
        except DataError:
            raise
        except Exception as fault:  # State that is not as its learner left it fails in any way.
            raise damaged(fault) from fault
    except DataError as error:
        raise DataError(f"{path}: {error}") from error.__cause__


def read_summary(path: FilePath) -> dict[str, Any]:
    """Return what `summary` said of the model in a file. It needs none of the model's plugins."""
    try:
        header = read_archive(Path(path).expanduser()).header
        return {key: header[key] for key in _SUMMARY_KEYS}
    except (DataError, KeyError) as error:
        raise DataError(f"{path}: {error if isinstance(error, DataError) else damaged()}") from None


@running_no_files()
def _restore(archive: Archive, trusted: Iterable[str]) -> BaseLearner:
    if archive.version == 1:
        from ordframe.persistence.format_1 import migrated

        model = migrated(archive, list(trusted))
    else:
        model = Reader(archive.members, list(trusted)).model(archive.header)
    if not (isinstance(model, BaseLearner) and model.__sklearn_is_fitted__()):
        raise DataError("it holds no fitted model. Make one with `ordframe train`.")
    return model
