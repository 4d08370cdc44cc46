"""Turn Weka's classifiers and their flags into estimators, as the plugins declare them."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ordframe.errors import UsageError
from ordframe.registry import weka_classes
from ordframe.weka.classes import ending_like, full_name, short_name
from ordframe.weka.declarations import Scheme, WekaClassifier, classifiers, given
from ordframe.weka.flags import Flags

if TYPE_CHECKING:  # A mistyped flag is reported without waiting for scikit-learn to load.
    from ordframe.learner import BaseLearner

_MOST_NESTING = 20


def is_scheme(text: str) -> bool:
    """Whether a model spec starts with a Weka class, supported or not, as `J48` or in full."""
    name = next(iter(text.split()), "")
    known = {*map(short_name, weka_classes.names()), *_stand_ins()}
    return name.startswith("weka.") or short_name(name) in known


def parse_scheme(text: str) -> "BaseLearner":
    """Return the estimator for text such as `weka.classifiers.trees.REPTree -M 5`."""
    return read_scheme(*Flags.after_class(text)).estimator()


def classifier_named(name: str) -> str:
    """Return the full name of a supported classifier."""
    found = ending_like(name, weka_classes.names())
    if found and issubclass(weka_classes.get(found), WekaClassifier):
        return found
    if found or "filters" in name.split("."):
        raise UsageError(f"The class {name!r} is a filter, but a classifier is needed here.")
    return full_name(name, classifiers(), _stand_ins())


def read_scheme(name: str, flags: Flags) -> Scheme:
    """Take all the flags that are left, for the class `name`."""
    name = classifier_named(name)
    owner = short_name(name)
    if flags.remaining.count("--") > _MOST_NESTING:
        raise UsageError(f"Classes may be nested at most {_MOST_NESTING} deep.")
    flags.refuse(owner, {"-output-debug-info": "There is no debugging output; leave it out."})
    declaration: WekaClassifier = weka_classes.get(name)()
    scheme = declaration.read(flags)
    # Neither changes a result in Weka.
    flags.integer("-batch-size")
    flags.switch("-do-not-check-capabilities")
    style = given(decimals=flags.decimals("-num-decimal-places"))
    flags.finish(owner)
    # A class with no model of its own has returned its base, whose style is not its to set.
    return replace(scheme, style=scheme.style | style) if declaration.models else scheme


def read_base(flags: Flags, default: str) -> Scheme:
    """Take a wrapper's `-W` class, and the flags for it that follow `--`."""
    name = flags.text("-W")
    return read_scheme(default if name is None else name, flags.nested())


def _stand_ins() -> dict[str, str]:
    return {other: name for name, cls in classifiers().items() for other in cls.nearest_to}
