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

from scenekit._backend.pyglet.spies import Alive
from scenekit._base.patching import patch
from scenekit.arcade._belongings import calling_owner

_KINDS = {Texture2D: "texture", Framebuffer: "framebuffer", Buffer: "buffer", Program: "program"}


def watch_gl_objects(made: Callable[[str, Alive], None], undo: ExitStack) -> None:
    def init(kind: str, real: Any, obj: Any, *args: Any, **kwargs: Any) -> None:
        real(obj, *args, **kwargs)
        if (owner := calling_owner()) is not None and not _is_for_the_default_atlas():
            check = functools.partial(_is_left, weakref.ref(obj), weakref.ref(owner))
            made(f"{kind} of arcade's", check)

    for cls, kind in _KINDS.items():
        patch(undo, cls, "__init__", functools.partial(init, kind))


def _is_left(reference: Callable[[], Any], owner: Callable[[], object]) -> bool:
    """A view may outlast its scene, and what it holds goes when it does."""
    if (obj := reference()) is None or not obj.glo or obj in obj.ctx.objects:
        return False
    return not isinstance(owner(), arcade.View | arcade.Window)


def _is_for_the_default_atlas() -> bool:
    frame: Any = sys._getframe()
    while frame := frame.f_back:
        if frame.f_globals.get("__name__") == "arcade.texture_atlas.atlas_default":
            return True
    return False
