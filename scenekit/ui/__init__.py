"""Menus for the mouse, the keyboard and gamepads, and the screens that most games need."""

from scenekit._app.theme import Theme
from scenekit.ui._confirm import Confirm
from scenekit.ui._controls import Controls
from scenekit.ui._layout import Layout, RowLayout
from scenekit.ui._menu import Menu
from scenekit.ui._options import Options
from scenekit.ui._pen import Box, Pen
from scenekit.ui._rows import Button, Choice, Row, Slider, Toggle
from scenekit.ui._slots import SlotPicker

__all__ = [
    "Box",
    "Button",
    "Choice",
    "Confirm",
    "Controls",
    "Layout",
    "Menu",
    "Options",
    "Pen",
    "Row",
    "RowLayout",
    "Slider",
    "SlotPicker",
    "Theme",
    "Toggle",
]
