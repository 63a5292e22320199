"""Reports the OpenGL objects that a game makes through arcade, for the leak check."""

from __future__ import annotations

import functools
import sys
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import arcade
from arcade.gl import Buffer, Framebuffer, Program, Texture2D

from scenekit._backend.pyglet.spies import Made
from scenekit._base.patching import patch
from scenekit.arcade._belongings import calling_owner

_ON_DEMAND = ("arcade.texture_atlas.atlas_default", "arcade.gui.surface")
_KINDS = {Texture2D: "texture", Framebuffer: "framebuffer", Buffer: "buffer", Program: "program"}


def watch_gl_objects(made: Made, undo: ExitStack) -> None:
    def init(kind: str, real: Any, obj: Any, *args: Any, **kwargs: Any) -> None:
        real(obj, *args, **kwargs)
        owner = calling_owner()
        if not (isinstance(owner, arcade.Window) or _is_arcades_own()):
            made(f"{kind} of arcade's", functools.partial(_exists, weakref.ref(obj)), owner)

    for cls, kind in _KINDS.items():
        patch(undo, cls, "__init__", functools.partial(init, kind))


def _exists(reference: Callable[[], Any]) -> bool:
    return (obj := reference()) is not None and bool(obj.glo) and obj not in obj.ctx.objects


def _is_arcades_own() -> bool:
    """An atlas and a GUI make theirs on demand, for whichever scene happens to draw first."""
    frame: Any = sys._getframe()
    while frame := frame.f_back:
        if frame.f_globals.get("__name__") in _ON_DEMAND:
            return True
    return False
