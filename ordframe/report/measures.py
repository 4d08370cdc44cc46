"""A comparison of measures on the terminal."""

from collections.abc import Mapping
from typing import Any

from ordframe.detection.comparison import MeasureComparison
from ordframe.errors import counted
from ordframe.report.console import say, stdout, table, table_parts

_MOST_FAMILIES = 60


def show(found: MeasureComparison) -> None:
    measures = found.to_dict()["measures"]
    rows = [
        [name, *_share(each["recovered"]), *_share(each["false_alarms"]), _time(each["seconds"])]
        for name, each in measures.items()
    ]
    say(f"Measures compared, best first, with the scale {found.scale}", "bold")
    say()
    header = ["Measure", "Orders found", "95% interval", "False alarms", "95% interval", "ms"]
    stdout.print(table(header, rows))
    _show_families(found, "Orders found", has_order=True)
    _show_families(found, "False alarms", has_order=False)
    say()
    say(
        "An order is found if every class is in its place. A false alarm is an order that is "
        "called reliable where there is none; in brackets, one that is called at least likely. The "
        "time is that of a detection without resamples: the median, and the middle half."
    )
    for name, each in measures.items():
        if failures := each["failures"]:
            say(f"{name} failed on {counted(len(failures), 'task')}, first on {failures[0]}", "red")


def _show_families(found: MeasureComparison, title: str, *, has_order: bool) -> None:
    names, trials = list(found.recovered), found.trials[found.trials["has_order"] == has_order]
    rows = []
    for family, own in list(trials.groupby("family", sort=False))[:_MOST_FAMILIES]:
        shares = own.groupby("measure")[["is_hit", "is_finding"]].mean().loc[names].to_numpy()
        form = "{:.0%}" if has_order else "{:.0%} ({:.0%})"
        rows.append([family, *(form.format(*each) for each in shares)])
    for part in table_parts([title, *names], rows):
        say()
        stdout.print(part)


def _share(share: Mapping[str, Any]) -> list[str]:
    return [f"{share['count']} of {share['of']}", "{:.0%} to {:.0%}".format(*share["interval"])]


def _time(seconds: Mapping[str, Any]) -> str:
    times = (round(1000 * each, 1) for each in (seconds["median"], *seconds["quartiles"]))
    return "{:.3g} ({:.3g}-{:.3g})".format(*times)
