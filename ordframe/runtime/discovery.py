"""Ask the installed plugins what they offer, one at a time, so that a broken one harms no other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.metadata import EntryPoint, entry_points

import pluggy

from ordframe import hookspecs
from ordframe.errors import PLUGIN_FAULTS, one_line

GROUP = "ordframe"
MODEL_HOOK = hookspecs.ordframe_model_from.__name__
HOOKS = [name for name in vars(hookspecs) if name.startswith("ordframe_")]


@dataclass(frozen=True)
class Offer:
    """What a plugin's hook returned under one name, not yet checked; or else its `MODEL_HOOK`."""

    origin: str
    hook: str
    name: str
    target: object


@dataclass(frozen=True)
class Problem:
    """Something wrong with a plugin."""

    origin: str
    """The name of the distribution, as `pip uninstall` takes it."""
    message: str

    def __str__(self) -> str:
        return f"Plugin {self.origin}: {self.message}"


def discover() -> Iterator[Offer | Problem]:
    """Load the built-in plugins and then the others by name, and yield what each one gives."""
    points = entry_points(group=GROUP)
    for point in sorted(points, key=lambda p: (_origin(p) != "ordframe", _origin(p), p.name)):
        try:
            yield from _ask(point.load(), _origin(point), point.value)
        except PLUGIN_FAULTS as fault:
            yield Problem(_origin(point), f"{point.value} failed to load ({one_line(fault)}).")


def _origin(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.name


def _ask(plugin: object, origin: str, module: str) -> Iterator[Offer | Problem]:
    # With a manager of its own, whatever pluggy objects to is this plugin's fault.
    manager = pluggy.PluginManager(GROUP)
    manager.add_hookspecs(hookspecs)
    manager.register(plugin, module)
    callers = {caller.name: caller for caller in manager.get_hookcallers(plugin) or []}
    unmarked = [hook for hook in HOOKS if hook not in callers and hasattr(plugin, hook)]
    for hook in unmarked:
        yield Problem(origin, f"{module}.{hook} is not marked. Put @ordframe.hookimpl above it.")
    if not callers and not unmarked:
        yield Problem(origin, f"{module} has no hook. Write one of: {', '.join(HOOKS)}.")
    for name, caller in callers.items():
        if name == MODEL_HOOK:
            yield Offer(origin, name, module, caller)
        elif name in HOOKS:
            yield from _call(caller, origin)
        elif not all(hook.optionalhook for hook in caller.get_hookimpls()):
            [guess] = get_close_matches(name, HOOKS, n=1, cutoff=0)
            yield Problem(origin, f"{module}.{name} is not a hook. Did you mean {guess}?")


def _call(hook: pluggy.HookCaller, origin: str) -> Iterator[Offer | Problem]:
    try:
        results = hook() or [None]  # pluggy drops a None, which here is a forgotten `return`.
    except PLUGIN_FAULTS as fault:
        yield Problem(origin, f"{hook.name} failed ({one_line(fault)}).")
        return
    for result in results:
        if isinstance(result, Mapping):
            yield from (Offer(origin, hook.name, name, target) for name, target in result.items())
        else:
            wanted = "Return a dictionary from names to classes."
            yield Problem(origin, f"{hook.name} returned {type(result).__name__}. {wanted}")
