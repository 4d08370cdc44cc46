"""What a check is, and the ways in which it can end."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, Flag, auto
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from ordframe.errors import one_line

Case = dict[str, Any]
"""The arguments of a test, by name."""


class Violation(AssertionError):
    """The plugin broke the rule. The message says what was seen."""


class Inconclusive(Exception):
    """This case cannot judge this rule, usually because of a fault that another check reports."""


class Demand(Enum):
    """How often a rule must hold."""

    ALWAYS = auto()
    ONCE = auto()
    TRAIT = auto()
    """It need not hold. Whether it always does is worth knowing."""


class Stage(Flag):
    """The kinds of example, in the order in which they are tried.

    A stage starts only if no check has failed, so that a fault shows on the simplest data that has
    it, and a plugin whose cost explodes is never given large data.
    """

    PLAIN = auto()
    OWN = auto()
    """Those that one check brings for itself."""
    LARGE = auto()
    EXTREME = auto()
    """Those that strain the arithmetic."""

    DRAWN = PLAIN | EXTREME
    SHARED = PLAIN | LARGE | EXTREME


@dataclass(frozen=True)
class Check:
    """A named rule, and the function that tests it on one case."""

    name: str
    rule: str
    test: Callable[..., None]
    """Takes a copy of the plugin, and then the arguments that `select` gives."""
    select: Callable[[Any], Case] = dict
    """Makes those arguments from an example."""
    stages: Stage = Stage.DRAWN
    demand: Demand = Demand.ALWAYS
    examples: Sequence[Any] = ()
    """For the stage `OWN`."""


@dataclass(frozen=True)
class Suite:
    """The checks for one kind of plugin, and the examples that they share."""

    kind: str
    checks: Sequence[Check]
    strategies: Mapping[Stage, SearchStrategy[Any]]
    landmarks: Mapping[Stage, Sequence[Any]]
    """Examples that are always tried, because chance finds them too seldom.

    One that is too long to print is a `partial`, and is shown as the call that makes it.
    """
    n_examples: int
    typical_call: Callable[[Any], object]
    """Uses the plugin once, to tell how many examples it can afford."""


@contextmanager
def presuming() -> Iterator[None]:
    """Run steps that another check answers for, so that each fault is blamed on one rule."""
    try:
        yield
    except Exception as fault:
        raise Inconclusive(one_line(fault)) from fault


def brief(values: Any) -> str:
    """Return an array as a list, with the middle of a long one left out."""
    text = np.array2string(
        np.asarray(values), separator=", ", threshold=24, edgeitems=2, formatter={"float": _digits}
    )
    return " ".join(text.split())


def _digits(value: Any) -> str:
    return f"{value:.7g}"
