"""`ordframe new-plugin`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def new_plugin(
    folder: Annotated[
        Path, typer.Argument(metavar="NAME", help="The plugin's name, and the folder to create.")
    ],
    kind: Annotated[
        str, typer.Option(metavar="measure|learner", help="What the plugin provides.")
    ] = "measure",
) -> None:
    """Write a plugin package that installs, registers and passes its own tests.

    Example: ordframe new-plugin median-gap --kind measure
    """
    from ordframe.report.console import say
    from ordframe.scaffold import plugin_name, write_plugin

    for path in write_plugin(folder, kind):
        say(f"Wrote {path}")
    say()
    say("Next:", "bold")
    say(f"  cd {shlex.quote(str(folder))}")
    say('  pip install -e ".[test]"')
    say("  pytest")
    say(f"  ordframe verify {plugin_name(folder)}")
