"""How a plugin says what one of Weka's classes means in ordframe."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from ordframe.errors import UsageError
from ordframe.registry import learners, weka_classes, wrappers
from ordframe.weka.flags import Flags

if TYPE_CHECKING:  # A mistyped flag is reported without waiting for scikit-learn to load.
    from ordframe.data import Attribute
    from ordframe.learner import BaseLearner


class WekaClass:
    """The flags of one of Weka's classes. The hook `ordframe_weka_classes` gives it its name.

    `ordframe weka -h` shows what follows the first paragraph of a subclass's docstring.
    """


class WekaClassifier(WekaClass, ABC):
    """One of Weka's classifiers: how its flags become a model, and how a report shows that."""

    models: ClassVar[tuple[str, ...]] = ()
    """The learners or wrappers that it stands for, by name. `text` is asked about these."""
    nearest_to: ClassVar[tuple[str, ...]] = ()
    """The short names of unsupported classes, in whose place an error suggests this one."""

    @abstractmethod
    def read(self, flags: Flags) -> "Scheme":
        """Take this class's flags. Any that are left over are reported to the user."""

    def text(self, model: Any, view: "ModelView") -> str:
        """Return the model section of a report, for a fitted model."""
        return _spec_of(model)


@dataclass(frozen=True)
class Scheme:
    """A model as Weka's flags describe it."""

    name: str
    """The learner's name in the registry, or the wrapper's if there is a `base`."""
    params: dict[str, Any] = field(default_factory=dict)
    base: "Scheme | None" = None
    style: dict[str, Any] = field(default_factory=dict)
    """What the flags ask of the model text. `-num-decimal-places` sets "decimals"."""

    @property
    def innermost(self) -> "Scheme":
        return self.base.innermost if self.base else self

    def estimator(self) -> "BaseLearner":
        registry = wrappers if self.base else learners
        base = {"learner": self.base.estimator()} if self.base else {}
        built: BaseLearner = registry.get(self.name)(**base, **self.params)
        return built


@dataclass(frozen=True)
class ModelView:
    """The names to show a model with, since one inside a wrapper knows only codes."""

    features: Sequence["Attribute"]
    labels: Sequence[str]
    style: Mapping[str, Any]
    """That of the innermost scheme."""

    def text(self, model: "BaseLearner") -> str:
        """Return the text of any fitted model, such as a wrapper's base."""
        name = class_of(model)
        return classifiers()[name]().text(model, self) if name else _spec_of(model)


def given(**params: Any) -> dict[str, Any]:
    """Leave out the parameters whose flags were absent, so that they keep their defaults."""
    return {name: value for name, value in params.items() if value is not None}


def declared() -> dict[str, type[WekaClass]]:
    """Return the classes by their full names, less any that fail to load."""
    found = {}
    for name in weka_classes.names():
        with suppress(UsageError):  # `ordframe plugins` reports it, and so does using it.
            found[name] = weka_classes.get(name)
    return found


def classifiers() -> dict[str, type[WekaClassifier]]:
    return {name: cls for name, cls in declared().items() if issubclass(cls, WekaClassifier)}


def class_of(model: "BaseLearner") -> str | None:
    """Return the Weka class that a model stands for, if there is one."""
    name = wrappers.name_of(type(model)) or learners.name_of(type(model))
    return next((full for full, cls in classifiers().items() if name in cls.models), None)


def _spec_of(model: "BaseLearner") -> str:
    from ordframe.specs import describe

    return describe(model)
