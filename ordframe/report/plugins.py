"""What `ordframe plugins` and `ordframe verify` print."""

import inspect
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ordframe import registry
from ordframe.errors import counted
from ordframe.parameters import format_value
from ordframe.report.console import literal, say


def catalogue() -> dict[str, list[dict[str, Any]]]:
    """Return the working entries of each kind, and the problems."""
    problems = registry.problems()
    entries = {
        kind.plural: [_describe(entry) for entry in kind.entries() if entry.is_checked]
        for kind in registry.REGISTRIES
    }
    return entries | {"problems": [asdict(problem) for problem in problems]}


def show_catalogue(listing: dict[str, list[dict[str, Any]]]) -> None:
    """Print a section for each kind of entry, then the problems."""
    sections = [(title, items) for title, items in listing.items() if items]
    for position, (title, items) in enumerate(sections):
        if position:
            say()
        say(title.replace("_", " ").capitalize(), "bold")
        if title == registry.weka_classes.plural:
            _show_weka_classes(items)
            continue
        for item in items:
            if title == "problems":
                say(f"  {item['origin']}: {item['message']}", "red")
            else:
                _show_entry(item)


def _show_weka_classes(entries: list[dict[str, Any]]) -> None:
    """Print a line for each of Weka's packages, since `ordframe weka -h` has the details."""
    names: dict[str, list[str]] = {}
    for entry in entries:
        package, _, name = entry["name"].rpartition(".")
        names.setdefault(f"{package} (from {entry['origin']})", []).append(name)
    for package, members in names.items():
        say(f"  {package}: {', '.join(members)}")
    say("  `ordframe weka -h` lists their flags.", "dim")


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


if TYPE_CHECKING:
    from ordframe.testing.verification import Outcome, Verification

_MARKS = {
    "passed": ("ok", "green"),
    "failed": ("FAILED", "bold red"),
    "skipped": ("skipped", "yellow"),
    "yes": ("yes", ""),
    "no": ("no", ""),
}


def show_verification(result: "Verification") -> None:
    """Print the checks, the traits, the failures and the verdict."""
    examples = counted(result.examples, "example")
    say(f"{result.name}: a {result.kind}, on {examples}, seed {result.seed}", "bold")
    for outcome in result.checks.values():
        _show_line(outcome)
    if result.traits:
        say()
        say("Traits, which are no failure either way", "bold")
    for outcome in result.traits.values():
        _show_line(outcome)
    first_to_see: dict[str, Outcome] = {}
    for failure in result.failures:
        heading = f"{failure.check.name}: {failure.check.rule}"
        if (first := first_to_see.setdefault(failure.observed, failure)) is failure:
            _show_example(heading, "bold red", failure)
        else:
            say()
            say(heading, "bold red")
            say(f"It fails in the same way as {first.check.name!r}.")
    if result.stall:
        _show_example("Warning: it stalls on large or extreme data.", "bold yellow", result.stall)
    say()
    if result.passed:
        say("No check failed.", "bold green")
    else:
        say(f"{len(result.failures)} of {len(result.checks)} checks failed.", "bold red")


def _show_line(outcome: "Outcome") -> None:
    mark, style = _MARKS[outcome.status]
    reason = f" ({outcome.observed})" if outcome.status == "skipped" else ""
    say(f"  {mark:<8}{outcome.check.name}{reason}", style)
    if outcome.status == "no":
        say(f"{'':10}{outcome.observed}", "dim")


def _show_example(heading: str, style: str, outcome: "Outcome") -> None:
    say()
    say(heading, style)
    say("Counterexample:")
    for line in outcome.assignments:
        say(f"  {line}")
    for line in outcome.observed.splitlines():
        say(line)
    say("To reproduce it, paste this into Python:")
    say()
    for line in outcome.code.splitlines():
        print(literal(line))  # Neither wrapped nor indented, so that it can be pasted.
