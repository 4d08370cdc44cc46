"""The list of everything that is known by name, and of what is wrong with any plugin."""

import inspect
from dataclasses import asdict
from typing import Any

from ordframe import registry
from ordframe.calls import format_value
from ordframe.report.console import say


def catalogue() -> dict[str, list[dict[str, Any]]]:
    """Return the working entries of each kind, and the problems."""
    problems = registry.problems()
    entries = {
        f"{kind.kind}s": [_describe(entry) for entry in kind.entries() if entry.is_checked]
        for kind in registry.REGISTRIES
    }
    return entries | {"problems": [asdict(problem) for problem in problems]}


def show_catalogue(listing: dict[str, list[dict[str, Any]]]) -> None:
    """Print a section for each kind of entry, then the problems."""
    sections = [(title, items) for title, items in listing.items() if items]
    for position, (title, items) in enumerate(sections):
        if position:
            say()
        say(title.capitalize(), "bold")
        for item in items:
            if title == "problems":
                say(f"  {item['origin']}: {item['message']}", "red")
            else:
                _show_entry(item)


def _show_entry(entry: dict[str, Any]) -> None:
    say(f"  {entry['name']} (from {entry['origin']})", "cyan")
    if entry["summary"]:
        say(f"      {entry['summary']}")
    if entry["parameters"]:
        options = (
            f"{name}={format_value(default)}" for name, default in entry["parameters"].items()
        )
        say(f"      Options: {', '.join(options)}", "dim")


def _describe(entry: registry.Entry) -> dict[str, Any]:
    # Not inspect.getdoc, which would pass off the base class's docstring as this one's.
    first_paragraph = inspect.cleandoc(entry.target.__doc__ or "").split("\n\n")[0]
    parameters = registry.parameters_of(entry.target)
    return {
        "name": entry.name,
        "origin": entry.origin,
        "class": registry.path_of(entry.target),
        "summary": " ".join(first_paragraph.split()),
        "parameters": {name: _default(parameter) for name, parameter in parameters.items()},
    }


def _default(parameter: inspect.Parameter) -> object:
    if parameter.default is parameter.empty:
        return "required"
    is_plain = isinstance(parameter.default, int | float | str | None)
    return parameter.default if is_plain else repr(parameter.default)
