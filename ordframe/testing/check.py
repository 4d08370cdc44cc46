"""What a check is, and the ways in which it can end."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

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


@dataclass(frozen=True)
class Check:
    """A named rule, and the function that tests it on one case."""

    name: str
    rule: str
    test: Callable[..., None]
    """Takes the plugin, and then the arguments that `select` gives."""
    select: Callable[[Any], Case]
    """Makes those arguments from an example."""
    demand: Demand = Demand.ALWAYS


@dataclass(frozen=True)
class Suite:
    """The checks for one kind of plugin, and the examples that they share."""

    kind: str
    checks: Sequence[Check]
    plain: SearchStrategy[Any]
    extreme: SearchStrategy[Any]
    """Examples that strain the arithmetic."""
    n_examples: int
    plain_landmarks: Sequence[Any] = ()
    """Examples that are always tried, because chance finds them too seldom."""
    extreme_landmarks: Sequence[Any] = ()


@contextmanager
def presuming() -> Iterator[None]:
    """Run steps that another check answers for, so that each fault is blamed on one rule."""
    try:
        yield
    except Exception as fault:
        raise Inconclusive(one_line(fault)) from fault
