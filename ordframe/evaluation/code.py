"""A digest of all the code that a model may run, for deciding whether a saved run still holds."""

import ast
import hashlib
import io
import json
import pickle
import re
import site
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader, all_suffixes
from importlib.util import find_spec, resolve_name, spec_from_file_location
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, Self

from ordframe import registry
from ordframe.errors import one_line
from ordframe.runtime.imports import is_as_imported

# Too large to read through, and changed only by installing another version.
_LIBRARIES = {name: name for name in ("joblib", "numba", "numpy", "pandas", "pyarrow", "scipy")}
_LIBRARIES["sklearn"] = "scikit-learn"
_INSTALLED = [Path(each) for each in (*site.getsitepackages(), site.getusersitepackages())]
_IMPORTERS = {"import_module", "__import__"}
_LOADERS = {"exec", "exec_module", "load_module", "run_module", "run_path"}
_LOCAL_FILE = re.compile(r"^\.\.|\.dist-info/|__pycache__")


class Unverifiable(Exception):
    """The code that would run cannot be told from the files. The message says why."""


@dataclass(frozen=True)
class Code:
    """The modules that define a model, with a digest of them and of all that they import."""

    modules: frozenset[str]
    digest: str

    @classmethod
    def of(cls, modules: frozenset[str]) -> Self:
        """Read the code as it is now, or raise `Unverifiable`."""
        survey = _Survey(modules)
        code = cls(modules, survey.digest)
        _stamps[code] = survey.stamps
        return code

    def is_current(self) -> bool:
        """Return whether this process, which may be a worker, runs this very code."""
        with suppress(Unverifiable, OSError):
            if self not in _stamps:
                _stamps[self] = None
                Code.of(self.modules)
            stamps = _stamps[self]
            return stamps is not None and all(_stamp(file) == stamps[file] for file in stamps)
        return False


_stamps: dict[Code, dict[Path, tuple[int, ...]] | None] = {}
"""The state of each code's files when this process read them; None if it found other code."""


def modules_in(value: object) -> frozenset[str]:
    """Return the modules that define the classes and functions within a value."""
    finder = _ModuleFinder()
    try:
        finder.dump(value)
    except (pickle.PicklingError, AttributeError, TypeError) as fault:
        raise Unverifiable("a part of it cannot be imported by name") from fault
    return frozenset(finder.modules)


class _ModuleFinder(pickle.Pickler):
    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.modules: set[str] = set()

    def persistent_id(self, value: Any) -> None:
        if isinstance(value, str):
            self.modules.update(_plugins_named_in(value))

    def reducer_override(self, value: Any) -> Any:
        bases = value.__mro__ if isinstance(value, type) else ()
        methods = [f for base in bases for f in vars(base).values() if isinstance(f, FunctionType)]
        names = (getattr(each, "__module__", None) for each in (value, *bases, *methods))
        self.modules.update(filter(None, names))
        return NotImplemented


class _Survey:
    """Follows imports from some modules, and reads the whole of each package that they reach."""

    def __init__(self, modules: frozenset[str]) -> None:
        self.stamps: dict[Path, tuple[int, ...]] = {}
        self._facts: dict[str, object] = {"python": sys.version_info[:3]}
        self._own = {name.partition(".")[0] for name in modules}
        self._seen: set[str] = set()
        self._files: set[Path] = set()
        self._loaded = {
            vars(module).get("__file__")
            for module in list(sys.modules.values())
            if isinstance(module, ModuleType)
        }
        try:
            for name in ("ordframe", *_LIBRARIES, *modules):
                self._visit(name)
        except (OSError, SyntaxError, ValueError, ImportError) as fault:
            raise Unverifiable(f"its code cannot be read: {one_line(fault)}") from fault
        self.digest = hashlib.sha1(repr(sorted(self._facts.items())).encode()).hexdigest()

    def _visit(self, name: str) -> None:
        if name in self._seen:
            return
        self._seen.add(name)
        package = name.partition(".")[0]
        if package == "__main__":
            raise Unverifiable("it is defined in a script or a notebook; move it to a module")
        if package in _LIBRARIES:
            if name == package:
                loaded = getattr(sys.modules.get(name), "__version__", None)
                self._facts[name] = loaded or metadata.version(_LIBRARIES[name])
            return
        if name != package:
            self._visit(name.rpartition(".")[0])
        spec = _spec_of(name)
        if spec is None and name == package and name in sys.modules:
            raise Unverifiable(f"{name} has no file")
        if spec is None or _is_standard(spec):
            return
        is_installed = _is_installed(spec)
        if name == package or (spec.has_location and Path(spec.origin or "") not in self._files):
            self._read(spec, is_installed)
        if name == package and is_installed and package != "ordframe":
            self._facts |= _requirements(package)
        # What another installed package imports is left to its requirements.
        is_followed = package != "ordframe" and (package in self._own or not is_installed)
        if is_followed:
            self._follow(spec, is_installed)

    def _read(self, spec: ModuleSpec, is_installed: bool) -> None:
        """Digest a module's file, or all the files of a package."""
        if not spec.has_location:
            if spec.submodule_search_locations is None:
                raise Unverifiable(f"{spec.name} has no file")
            return  # A bare folder may hold anything, so only its modules count.
        origin, digest = Path(spec.origin or ""), hashlib.sha1()
        files = _files_in(origin.parent) if spec.submodule_search_locations else [origin]
        for file in sorted({origin, *files}):
            is_module = file.name.endswith(tuple(all_suffixes()))
            is_in_use = str(file) in self._loaded if is_module else spec.name in sys.modules
            if is_in_use and not is_as_imported(file):
                raise Unverifiable(f"{file} may have changed since its import; restart Python")
            self._files.add(file)
            if spec.name != "ordframe":  # Its many files would slow down each fold's check.
                self.stamps[file] = _stamp(file)
            digest.update(file.relative_to(origin.parent).as_posix().encode())
            if file.suffix == ".py" or not is_installed:  # The RECORD has digests of the others.
                digest.update(file.read_bytes())
        self._facts[spec.name] = digest.hexdigest()

    def _follow(self, spec: ModuleSpec, is_installed: bool) -> None:
        if not (spec.origin and spec.origin.endswith(".py")):
            return
        tree = ast.parse(Path(spec.origin).read_bytes())
        # Python misses an edit that keeps a file's size and comes within the same second.
        if spec.cached and Path(spec.cached).exists() and not is_installed:
            runs = SourceFileLoader(spec.name, spec.origin).get_code(spec.name)
            if runs != compile(tree, spec.origin, "exec", dont_inherit=True):
                raise Unverifiable(f"{spec.cached} is out of date; delete it")
        self._facts[f"{spec.name} settings"] = _settings(spec.name, tree)
        package = spec.parent or ""
        attempts = (node for node in ast.walk(tree) if isinstance(node, ast.Try) and node.handlers)
        optional = {name for node in attempts for name in _imported_by(node, package)}
        for name in _imported_by(tree, package):
            if name is not None and (name in optional or _can_be_found(name)):
                self._visit(name)
            elif not is_installed:
                raise Unverifiable(f"what {spec.name} imports is settled only as it runs")


def _imported_by(tree: ast.AST, package: str) -> Iterator[str | None]:
    """Yield each name that may be a module that is used, and None for one that is computed."""
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from (each.name for each in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                base = resolve_name("." * level + (module or ""), package)
                yield from (f"{base}.{each.name}" for each in names)
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called), args=given):
                first = getattr(given[0], "value", None) if given else None
                if called in _IMPORTERS and isinstance(first, str):
                    yield resolve_name(first, package)
                elif called in _IMPORTERS | _LOADERS:
                    yield None
            case ast.Constant(value=str(text)):
                yield from _plugins_named_in(text)


def _plugins_named_in(text: str) -> Iterator[str]:
    """Yield the modules of the plugins that a text would ask for, if it were a spec."""
    words = {word.strip(" '\"") for word in re.split(r"[:(),=]", text)}  # A filter is a value.
    for kind in registry.REGISTRIES:
        for entry in kind.entries():
            if entry.name in words and entry.origin != registry.BUILT_IN:
                target = entry.target
                yield target.partition(":")[0] if isinstance(target, str) else target.__module__


def _settings(name: str, tree: ast.Module) -> list[tuple[str, str]]:
    """Return a module's plain values that its source does not spell out, as from a file or a patch.

    A list or a dictionary that starts as a literal is left out, since it may be a log or a memo.
    """
    spelled = {}
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(key)], value) | ast.AnnAssign(ast.Name(key), _, value):
                with suppress(ValueError, TypeError):
                    spelled[key] = ast.literal_eval(value or "None")
    settings = []
    for key, now in sorted(getattr(sys.modules.get(name), "__dict__", {}).items()):
        with suppress(TypeError, ValueError):  # It is no plain value.
            text = json.dumps(now)
            is_spelled = key in spelled and (isinstance(now, list | dict) or now == spelled[key])
            if not (is_spelled or key.startswith("__")):
                settings.append((key, text))
    return settings


def _spec_of(name: str) -> ModuleSpec | None:
    """Find a module without importing it or its package."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__spec__", None)
    if "." not in name:
        return find_spec(name)
    package, _, last = name.rpartition(".")
    parent = _spec_of(package)
    folders = list((parent and parent.submodule_search_locations) or ())
    found = PathFinder.find_spec(last, folders)
    if found and found.origin:
        return spec_from_file_location(name, found.origin)
    if found:
        found.name = name
        found.submodule_search_locations = [str(Path(each, last)) for each in folders]
    return found


def _can_be_found(name: str) -> bool:
    package = name.partition(".")[0]
    return package in sys.stdlib_module_names or package in sys.modules or bool(_spec_of(package))


def _is_installed(spec: ModuleSpec) -> bool:
    return any(Path(spec.origin or "").is_relative_to(folder) for folder in _INSTALLED)


def _is_standard(spec: ModuleSpec) -> bool:
    """Go by the place and not by the name, since a user's `statistics.py` hides Python's."""
    if spec.name.partition(".")[0] not in sys.stdlib_module_names:
        return False
    return not spec.has_location or Path(spec.origin or "").is_relative_to(sys.base_prefix)


def _files_in(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name != "__pycache__" and not path.name.startswith("."):
            if path.is_dir():
                yield from _files_in(path)
            elif path.is_file():
                yield path


def _requirements(package: str) -> dict[str, str]:
    """Return the list of files, with their digests, of each distribution that a package needs."""
    records: dict[str, str] = {}
    waiting = list(metadata.packages_distributions().get(package, ()))
    while waiting:
        name = waiting.pop()
        with suppress(metadata.PackageNotFoundError):  # It is meant for another platform.
            if f"{name} files" not in records:
                found = metadata.distribution(name)
                lines = (found.read_text("RECORD") or found.version).splitlines()
                # Scripts and the installer's own notes differ from one machine to the next.
                records[f"{name} files"] = "".join(x for x in lines if not _LOCAL_FILE.search(x))
                needed = (each for each in found.requires or () if "extra ==" not in each)
                waiting += [re.split(r"[^\w.-]", each)[0] for each in needed]
    return records


def _stamp(file: Path) -> tuple[int, ...]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
