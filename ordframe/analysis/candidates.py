"""The models that an analysis compares."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any, Self

from ordframe import registry, specs
from ordframe.errors import UsageError
from ordframe.learner import needs_order

BASELINE = "zero-r"
LOGISTIC_PAIR = ("logistic", "ordinal-logistic")
_LEARNERS = ("stump", "naive-bayes", "reptree")
_WRAPPERS = ("one-vs-all", "frank-hall", "local")
# With two classes, one-vs-all and Frank-Hall would only fit the plain learner again.
_BINARY_WRAPPERS = ("lwl",)
_STOPPABLE = ("forest", "boosting")
_SLOW_MODELS = ("auto", *_STOPPABLE)


@dataclass(frozen=True)
class Candidates:
    """Checked specs or estimators under their names, simplest first."""

    models: dict[str, Any]
    learners: list[str]
    """Those that also appear under each wrapper."""
    stoppable: list[str]
    """The slow ones that the user did not ask for."""

    @classmethod
    def of(
        cls,
        learners: Sequence[Any],
        models: Sequence[Any],
        left_out: Container[str],
        *,
        is_binary: bool,
    ) -> Self:
        """Return the usual models, less those `left_out`, with more learners and whole models."""
        plain = _checked([*_LEARNERS, *learners])
        if ordinal := [
            name for name, learner in plain.items() if needs_order(specs.model(learner))
        ]:
            raise UsageError(
                f"{ordinal[0]} uses the order itself, so it has no plain form to be tested "
                "against. Add it with --model (in Python, models=[...])."
            )
        wrapped = {
            f"{wrapper}:{name}": registry.wrappers.create(wrapper, learner=specs.model(learner))
            for wrapper in (_BINARY_WRAPPERS if is_binary else _WRAPPERS)
            for name, learner in plain.items()
        }
        slow = [name for name in _SLOW_MODELS if name not in left_out]
        whole = _checked([*LOGISTIC_PAIR, *slow, *models])
        asked = {*plain, *map(specs.describe, models)}
        stoppable = [name for name in _STOPPABLE if name not in asked]
        return cls(_checked([BASELINE]) | plain | wrapped | whole, list(plain), stoppable)


def _checked(given: Sequence[Any]) -> dict[str, Any]:
    for spec in given:
        specs.model(spec)
    return {specs.describe(spec): spec for spec in given}
