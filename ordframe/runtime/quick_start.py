"""Import scikit-learn's base classes without the libraries that it only keeps at hand.

It imports pandas and SciPy's statistics as it starts, which takes half a second, and uses neither
until one of its own tools asks. A command on a small file is over in less time than that.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

_KEPT_AT_HAND = ("pandas", "scipy.stats")


class _StandIn(ModuleType):
    """Imports the real module as soon as anything is asked of it."""

    def __getattr__(self, name: str) -> Any:
        self.withdraw()
        return getattr(import_module(self.__name__), name)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


def import_scikit_learn() -> None:
    """Call this only in a process that is all ours, while no other thread is importing."""
    stand_ins = [_StandIn(name) for name in _KEPT_AT_HAND if name not in sys.modules]
    sys.modules.update({each.__name__: each for each in stand_ins})
    try:
        import_module("sklearn.base")
    finally:
        for each in stand_ins:
            each.withdraw()
