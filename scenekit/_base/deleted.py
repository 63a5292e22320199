"""Whether a pyglet object has been deleted. It is not in the back end, which clocks cannot see."""

from __future__ import annotations

from typing import Any

from scenekit._base.classes import for_each_class


def is_deleted(obj: Any) -> bool:
    """A deleted sprite or shape raises when it is touched, and a label may come back."""
    kind: Any = type(obj)
    if not _is_pyglets(kind):
        return False
    if hasattr(obj, "_vertex_list"):
        return obj._vertex_list is None
    lines = getattr(obj, "_lines", ())
    return bool(lines) and not getattr(obj, "_boxes", True) and any(line.boxes for line in lines)


@for_each_class
def _is_pyglets(kind: type) -> bool:
    return any(base.__module__.startswith("pyglet.") for base in kind.__mro__)
