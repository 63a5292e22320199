"""Imports arcade, in a way that works with no display."""

import importlib.util

import pyglet

from scenekit._backend.pyglet.offscreen import go_headless, has_display

if importlib.util.find_spec("arcade") is None:
    raise ModuleNotFoundError(
        'scenekit.arcade needs arcade. Install it with: pip install "scenekit[arcade]"',
        name="arcade",
    )

if not has_display():
    go_headless()

import arcade

if not issubclass(arcade.Window, pyglet.window.Window):  # The game has imported arcade first.
    arcade.Window.__bases__ = (pyglet.window.Window,)
