"""Standing in for a method of another library."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any


def patch(undo: ExitStack, obj: object, name: str, wrap: Callable[..., object]) -> None:
    """Call `wrap(original, ...)` in place of a method, until `undo` closes."""
    original, own, active = getattr(obj, name), vars(obj).get(name), True

    def patched(*args: Any, **kwargs: Any) -> object:
        return wrap(original, *args, **kwargs) if active else original(*args, **kwargs)

    def restore() -> None:
        nonlocal active
        active = False
        if vars(obj).get(name) is patched:  # Or else a newer patch has wrapped it in turn.
            delattr(obj, name) if own is None else setattr(obj, name, own)

    setattr(obj, name, patched)
    undo.callback(restore)
