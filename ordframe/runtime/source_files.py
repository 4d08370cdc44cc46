"""Classes that the user names as "file.py:Class", with no package around them."""

import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from inspect import isclass
from itertools import takewhile
from pathlib import Path
from types import ModuleType

from ordframe.errors import PLUGIN_FAULTS, DataError, UsageError, one_line, unknown_name

IN_FILE = re.compile(r"(?P<path>.+?\.py)::?(?P<name>\w+)")

_sources: dict[str, bytes] = {}
_may_run = ContextVar("may_run", default=True)


def class_in(path: str, name: str | None) -> type:
    """Return a class of a file. It need not be named if the file defines only one."""
    module = import_file(path)
    classes = {key: value for key, value in vars(module).items() if isclass(value)}
    own = [key for key, cls in classes.items() if cls.__module__ == module.__name__]
    if not own and not name:
        raise UsageError(f"{path} defines no class. Write a subclass of LSM or BaseLearner in it.")
    if not name and len(own) > 1:
        raise UsageError(f"Name a class, as in {path}:{own[0]}. Choose from: {', '.join(own)}.")
    if name and name not in classes:
        raise unknown_name("class", name, own)
    return classes[name or own[0]]


def import_file(path: str | Path) -> ModuleType:
    """Run a file as a module, unless it has been run as it now is."""
    if not _may_run.get():
        raise DataError(f"it asks to run the code in {path}, which a model file may not do.")
    file = Path(path).expanduser().resolve()
    if not file.is_file():
        raise UsageError(f"There is no file {path}. Check the path.")
    # A name of its own, so that a file called random.py displaces no module.
    name, source = f"_{file.stem.replace('.', '_')}_{zlib.crc32(bytes(file)):x}", file.read_bytes()
    if name in sys.modules and _sources.get(name) == source:
        return sys.modules[name]
    sys.modules[name] = module = ModuleType(name)
    module.__file__ = str(file)
    # It may import its neighbours, and the package that it lies in.
    packages = list(takewhile(lambda folder: (folder / "__init__.py").is_file(), file.parents))
    module.__package__ = ".".join(folder.name for folder in reversed(packages))
    sys.path += [str(file.parent), str(file.parents[len(packages)])]
    _sources.pop(name, None)
    try:
        exec(compile(source, module.__file__, "exec"), vars(module))
    except PLUGIN_FAULTS as fault:
        raise UsageError(f"{path} failed to load ({one_line(fault)}).") from fault
    _sources[name] = source
    return module


@contextmanager
def running_no_files() -> Iterator[None]:
    """Refuse "file.py:Class" while specs come from a model file, and not from the user."""
    token = _may_run.set(False)
    try:
        yield
    finally:
        _may_run.reset(token)
