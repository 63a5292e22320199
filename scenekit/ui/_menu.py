"""The scene that every menu is."""

from __future__ import annotations

import os
from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING, Any

from scenekit._app.actions import action
from scenekit._app.coordinator import core_of
from scenekit._app.hosts import host_of
from scenekit._app.layers import check_area
from scenekit._app.scene import AppScene, Result, instance_member
from scenekit._app.theme import Theme
from scenekit._base.color import Color
from scenekit._base.errors import SceneError
from scenekit._input.bindings import DEFAULTS
from scenekit._input.context import listener_of
from scenekit._stack.entry import entry_of
from scenekit._stack.scope import Cleanup, Lifetime, Release
from scenekit.ui import _painting
from scenekit.ui._driver import Driver
from scenekit.ui._layout import Layout, RowLayout
from scenekit.ui._pen import Pen, show
from scenekit.ui._pointer import Pointer
from scenekit.ui._rows import Row, Setting

if TYPE_CHECKING:
    from scenekit._app.layers import Fractions

_USUAL = Theme()
_FONT_FILES = ".ttf", ".otf"


class Menu(AppScene[Result]):
    """A scene that shows a title and a list of rows. Override `rows`.

    Its hooks are all yours, with no need for `super()`. Only `draw` must call that.
    """

    title: str = ""
    note: str = ""
    """A message beneath the rows. While it is empty, the selected row's hint is there."""
    selected: int = 0
    """The number of the selected row. It starts at the first that is enabled."""
    menu_theme: Theme | None = None
    """In place of the app's."""
    menu_area: Fractions = (0, 0, 1, 1)
    """Where the panel is centred: x, y, width and height, as fractions of the scene's."""

    bindings = {
        "menu_up": ["up", "pos:w", "pad:up", "pad:lefty+"],
        "menu_down": ["down", "pos:s", "pad:down", "pad:lefty-"],
        "menu_left": ["left", "pos:a", "pad:left", "pad:leftx-"],
        "menu_right": ["right", "pos:d", "pad:right", "pad:leftx+"],
        "menu_page_up": ["pageup", "pad:leftshoulder"],
        "menu_page_down": ["pagedown", "pad:rightshoulder"],
        "menu_back": "mouse:right",
    }

    def rows(self) -> Iterable[Row]:
        """What the menu offers just now. It is called on each frame, so it is never out of date."""
        return []

    @action("back")
    @action("menu_back")
    def back(self) -> object:
        """Dismiss the menu, unless that would empty the screen or a part of it. It may be async."""
        entry, host = entry_of(self), host_of(self, "layer")
        is_ground = host.layer.owner is not None and not (self.is_overlay or entry.is_asked)
        if entry.depth != 0 or not (is_ground or host.layer is host.services.app.scenes):
            self.dismiss()
        return None

    def get_layout(self) -> Layout:
        """Where the panel and each visible row are, for a test's clicks or your own drawing."""
        return _driver(self).layout()

    # The look.

    if not TYPE_CHECKING:

        @instance_member
        def clear_color(self) -> Color | None:
            if not self.is_overlay:
                return theme_of(self).background
            driver, entry = _driver(self), entry_of(self)
            if entry.depth is not None:  # One that is sliding out stays as it was.
                beneath = entry.machine.entries[: entry.depth][-1:]
                driver.is_shaded = any(_is_popup(each.scene) for each in beneath)
            return None if driver.is_shaded else theme_of(self).shade

    def draw(self) -> None:
        """Draw `batch` and then the menu. An overlay that is a menu too takes this one's place."""
        super().draw()
        if not _is_covered_by_a_menu(self):
            driver = _driver(self)
            self.paint(driver.pen, driver.layout())
            show(driver.pen)

    def paint(self, pen: Pen, layout: Layout) -> None:
        """Draw the panel, its title, its note and its scroll bar, and call `paint_row`."""
        _painting.paint_panel(pen, layout)
        for shown in layout.rows:
            self.paint_row(pen, shown)

    def paint_row(self, pen: Pen, shown: RowLayout) -> None:
        """Draw one row."""
        _painting.paint_row(pen, shown)

    # The rest is private, and leaves every ordinary name to a subclass.

    async def _scenekit_load(self, load: Callable[[], Awaitable[None]]) -> None:
        await self._scenekit_prepare()
        await load()

    async def _scenekit_prepare(self) -> None:
        check_area(self.menu_area)
        theme, sounds = theme_of(self), {}
        font = os.fspath(theme.font) if theme.font else None
        if font and font.lower().endswith(_FONT_FILES):
            font = await self.assets.font(font)
        for name, path in (("move", theme.move_sound), ("accept", theme.accept_sound)):
            sounds[name] = path and await self.assets.sound(path)
        easel = host_of(self, "screen").services.backend.renderer.make_easel()
        entry_of(self).hold(Cleanup(easel.close, Release.BATCHES, Lifetime.LOAD))
        self._scenekit_driver = Driver(self, Pen(easel, theme, font), sounds)
        listener_of(self.input).vital = OWN_ACTIONS
        self.input.add_handlers(Pointer(self._scenekit_driver))

    @action("accept")
    def __accept(self) -> None:
        _driver(self).use(lambda row: row.press())

    @action("menu_up", repeat=True)
    def __up(self) -> None:
        self.__move("menu_up", -1)

    @action("menu_down", repeat=True)
    def __down(self) -> None:
        self.__move("menu_down", 1)

    def __move(self, name: str, by: int) -> None:
        """A press goes round from the last row to the first, and a held key stops there."""
        _driver(self).move(by, wrap=self.input.pressed(name))

    @action("menu_page_up", repeat=True)
    def __page_up(self) -> None:
        _driver(self).move(-len(self.get_layout().rows), wrap=False)

    @action("menu_page_down", repeat=True)
    def __page_down(self) -> None:
        _driver(self).move(len(self.get_layout().rows), wrap=False)

    @action("menu_left", repeat=True)
    def __left(self) -> None:
        _driver(self).use(lambda row: row.turn(-1), Setting)

    @action("menu_right", repeat=True)
    def __right(self) -> None:
        _driver(self).use(lambda row: row.turn(1), Setting)


OWN_ACTIONS = frozenset((*DEFAULTS, *Menu.bindings))


def theme_of(menu: Menu[Any]) -> Theme:
    theme = menu.menu_theme or core_of(host_of(menu, "menu_theme").services.app).menu_theme
    if not isinstance(theme, Theme | None):
        raise TypeError(f"menu_theme must be a scenekit.ui.Theme, not {theme!r}.")
    return theme or _USUAL


def alike(menu: Menu[Any], follower: Menu[Result]) -> Menu[Result]:
    follower.menu_theme, follower.menu_area = menu.menu_theme, menu.menu_area
    return follower


def _driver(menu: Menu[Any]) -> Driver:
    if (driver := vars(menu).get("_scenekit_driver")) is None:
        raise SceneError(f"{menu.name} has no layout before its load(). Push it first.")
    assert isinstance(driver, Driver)
    return driver


def _is_covered_by_a_menu(menu: Menu[Any]) -> bool:
    entry = entry_of(menu)
    if entry.machine is None or entry.depth is None:
        return False
    return any(_is_popup(each.scene) for each in entry.machine.entries[entry.depth + 1 :])


def _is_popup(scene: object) -> bool:
    return isinstance(scene, Menu) and scene.is_overlay and scene.pauses_below
