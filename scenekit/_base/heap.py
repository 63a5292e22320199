"""What the garbage collector knows."""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Iterator
from typing import Any

_FROZEN_BY_PYTHON = 5000  # Python 3.12 counts a few hundred immortal objects as frozen.
_NEVER = 1 << 30


def is_frozen() -> bool:
    """Whether `gc.freeze` is in effect."""
    return gc.get_freeze_count() >= _FROZEN_BY_PYTHON


def instances_of(cls: object) -> list[Any]:
    """Those of subclasses too. It walks every object, so it takes about a frame."""
    if was_frozen := is_frozen():  # The collector does not list frozen objects.
        gc.unfreeze()
    everything = gc.get_objects()
    if was_frozen:
        gc.freeze()
    kinds = {kind for kind in set(map(type, everything)) if cls in kind.__mro__}
    return [obj for obj in everything if type(obj) in kinds] if kinds else []


@contextlib.contextmanager
def no_full_collections() -> Iterator[None]:
    """For work that makes many lasting objects. Python would walk the heap again and again."""
    young, middle, old = gc.get_threshold()
    gc.set_threshold(young, middle, _NEVER)
    try:
        yield
    finally:
        if old != _NEVER:  # Or else another block is in charge.
            gc.set_threshold(*gc.get_threshold()[:2], old)
