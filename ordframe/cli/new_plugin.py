"""`ordframe new-plugin`, which writes the package of a plugin, ready to install and test."""

import re
import shlex
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from jinja2 import Environment, PackageLoader, StrictUndefined

from ordframe import registry
from ordframe.errors import UsageError, unknown_name


def new_plugin(
    folder: Annotated[
        Path, typer.Argument(metavar="NAME", help="The plugin's name, and the folder to create.")
    ],
    kind: Annotated[
        str, typer.Option(metavar="KIND", help="measure, learner, wrapper, filter or metric.")
    ] = "measure",
) -> None:
    """Write a plugin package that installs, registers and passes its own tests.

    Example: ordframe new-plugin median-gap --kind measure
    """
    from ordframe.report.console import say

    for path in write_plugin(folder, kind):
        say(f"Wrote {path}")
    say()
    say("Next:", "bold")
    say(f"  cd {shlex.quote(str(folder))}")
    say('  pip install -e ".[test]"')
    say("  pytest")
    say(f"  ordframe verify {plugin_name(folder)}")


_REGISTRIES = {each.kind: each for each in registry.REGISTRIES if each is not registry.weka_classes}
_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")


def plugin_name(folder: Path) -> str:
    """Return the name that the plugin in a folder such as "ordframe-My_Gap" registers: "my-gap"."""
    name = folder.name.lower().replace("_", "-").removeprefix("ordframe-")
    if not _NAME.fullmatch(name):
        raise UsageError(
            f"{folder.name!r} cannot name a plugin. Start with a letter and use a-z, digits and "
            "hyphens, as in median-gap."
        )
    return name


def write_plugin(folder: Path, kind: str) -> list[Path]:
    """Fill a new or empty folder with a plugin named after it, and return the files."""
    name = plugin_name(folder)
    package = f"ordframe_{name.replace('-', '_')}"
    _check_free(folder, kind, name, package)
    templates = Environment(
        loader=PackageLoader("ordframe.cli"), undefined=StrictUndefined, keep_trailing_newline=True
    )
    cls = name.title().replace("-", "").removesuffix(kind.title()) + kind.title()
    files = {
        folder / "pyproject.toml": "pyproject.toml",
        folder / "README.md": "README.md",
        folder / "src" / package / "__init__.py": "hook.py",
        folder / "src" / package / f"{kind}.py": f"{kind}.py",
        folder / "tests" / f"test_{kind}.py": "test.py",
    }
    for path, template in files.items():
        text = templates.get_template(f"{template}.jinja").render(
            name=name, kind=kind, package=package, cls=cls
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return list(files)


def _check_free(folder: Path, kind: str, name: str, package: str) -> None:
    if kind not in _REGISTRIES:
        raise unknown_name("kind of plugin", kind, _REGISTRIES)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UsageError(f"{folder} already exists. Choose another name, or move it away.")
    if name in _REGISTRIES[kind].names():
        raise UsageError(f"The {kind} name {name!r} is taken. Choose another name.")
    if find_spec(package):
        raise UsageError(f"A package named {package} is installed already. Choose another name.")
