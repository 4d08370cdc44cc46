"""Pickling in which classes go by reference, since one from a test or notebook has no import."""

import io
import pickle
from contextlib import suppress
from typing import TypeVar

Value = TypeVar("Value")


def through_pickle(value: Value) -> Value:
    """Return the value after pickling and unpickling."""
    classes: list[type] = []

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, position: int) -> type:
            return classes[position]

    restored: Value = Unpickler(io.BytesIO(_dump(value, classes))).load()
    return restored


def snapshot(value: object) -> dict[str, bytes]:
    """Return the bytes of each attribute that can be pickled."""
    state = {}
    for name, part in vars(value).items():
        with suppress(Exception):  # Pickling runs the plugin's own code, which may raise anything.
            state[name] = _dump(part, [])
    return state


def _dump(value: object, classes: list[type]) -> bytes:
    class Pickler(pickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            if not isinstance(part, type):
                return None
            classes.append(part)
            return len(classes) - 1

    Pickler(stream := io.BytesIO()).dump(value)
    return stream.getvalue()
