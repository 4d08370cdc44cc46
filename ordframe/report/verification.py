"""The outcome of `verify`: a line for each check, then each failure in full."""

from typing import TYPE_CHECKING

from ordframe.report.console import literal, say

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
    say(
        f"{result.name}: a {result.kind}, on {result.examples} examples, seed {result.seed}", "bold"
    )
    for outcome in result.checks.values():
        _show_line(outcome)
    say()
    say("Traits, which are no failure either way", "bold")
    for outcome in result.traits.values():
        _show_line(outcome)
    for failure in result.failures:
        _show_example(f"{failure.check.name}: {failure.check.rule}", "bold red", failure)
    if result.stall:
        _show_example("Warning: it stalls on extreme values.", "bold yellow", result.stall)
    say()
    if result.passed:
        say("No check failed.", "bold green")
    else:
        say(f"{len(result.failures)} of {len(result.checks)} checks failed.", "bold red")


def _show_line(outcome: "Outcome") -> None:
    mark, style = _MARKS[outcome.status]
    reason = f" ({outcome.observed})" if outcome.status == "skipped" else ""
    say(f"  {mark:<8}{outcome.check.name}{reason}", style)


def _show_example(heading: str, style: str, outcome: "Outcome") -> None:
    say()
    say(heading, style)
    say("Counterexample:")
    for line in outcome.assignments:
        say(f"  {line}")
    say(outcome.observed)
    say("To reproduce it, paste this into Python:")
    say()
    for line in outcome.code.splitlines():
        print(literal(line))  # Neither wrapped nor indented, so that it can be pasted.
