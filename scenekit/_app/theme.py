"""How an app's menus look and sound."""

from __future__ import annotations

import os
from collections.abc import Callable

import attrs

from scenekit._base.color import Color, rgba
from scenekit._base.options import within


@attrs.frozen(kw_only=True)
class Theme:
    """Pass one to the app as `menu_theme=`, or set it as one menu's `menu_theme`."""

    background: Color = attrs.field(default="#11141f", converter=rgba)
    """Behind a menu that is no overlay."""
    shade: Color = attrs.field(default="#05060cb0", converter=rgba)
    """Over what an overlay covers."""
    panel: Color = attrs.field(default="#1d2233", converter=rgba)
    border: Color = attrs.field(default="#39415e", converter=rgba)
    """The panel's edge, the tracks of sliders and the scroll bar."""
    accent: Color = attrs.field(default="#7cc4ff", converter=rgba)
    """The selected row, and the filled part of a slider or a toggle."""
    text: Color = attrs.field(default="#edf0fa", converter=rgba)
    dim_text: Color = attrs.field(default="#98a1c0", converter=rgba)
    """Notes, details and disabled rows."""
    selected_text: Color = attrs.field(default="#0d1322", converter=rgba)
    font: str | os.PathLike[str] | None = None
    """The path of a TTF or OTF file among the assets, or the name of an installed font."""
    text_size: float | None = attrs.field(
        default=None, validator=attrs.validators.optional(within(4.0, 400.0))
    )
    """In scene pixels. By default it follows the menu's size. Set it for a pixel font."""
    width: float = attrs.field(default=26, validator=within(4.0, 400.0))
    """That of the panel, in multiples of the text's size, where there is room for it."""
    roundness: float = attrs.field(default=0.4, validator=within(0.0, 2.0))
    """The radius of corners, in multiples of the text's size."""
    move_sound: str | os.PathLike[str] | None = None
    """The path of a sound for moving to another row, or changing a value."""
    accept_sound: str | os.PathLike[str] | None = None
    """The path of a sound for pressing a button."""
    translate: Callable[[str], str] = str
    """Is given each of scenekit's own words, such as "Yes", as `gettext` would be."""
