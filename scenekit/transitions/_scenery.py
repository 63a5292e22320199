"""The scenes during one run of a transition: what is drawn beneath the effect, and its pictures."""

from __future__ import annotations

from typing import TypeAlias

from scenekit._backend.ports import Canvas, Picture
from scenekit._backend.viewport import Area
from scenekit._stack.entry import Entry, State
from scenekit._stack.request import Plan
from scenekit._stack.scene import is_overlay
from scenekit.transitions._base import Transition
from scenekit.transitions._screen import Screen

Base: TypeAlias = list[Entry] | None
"""If an effect moves only overlays, the scenes of their layer that stay where they are."""


def base_of(plan: Plan, screen: Screen) -> Base:
    moved, effect = (*plan.add, *(entry.scene for entry in plan.remove)), plan.transition
    if not (moved and all(map(is_overlay, moved))):
        return None
    base = [e for e in screen.visible() if e.depth is not None and e.depth < plan.keep]
    mixes = isinstance(effect, Transition) and effect._mixes
    return base if (mixes if base else not screen.is_main) else None


def area_of(transition: Transition, screen: Screen, base: Base) -> Area:
    viewport = screen.viewport()
    return viewport.whole if transition.cover_screen and not base else viewport.scenes


class Scenery:
    """It is `see_through` if something shows beneath it: its `base`, or a lower layer.

    Its pictures are then transparent where the scenes draw nothing.
    """

    old: Picture | None = None  # Until the reveal, it is shown in place of the scenes.
    new: Picture | None = None
    ground: Picture | None = None  # The base with its filters, as the latest frame had it.
    retakes_old = False
    is_inherited = False  # Whether `old` shows an interrupted run, and so cannot be taken again.
    _old_ground: Picture | None = None
    takes_overlay = False  # Whether the app's overlay is drawn with the scenes, in this frame.

    def __init__(self, transition: Transition, screen: Screen, base: Base) -> None:
        self._transition, self._screen, self.base = transition, screen, base
        self.see_through = bool(base) or not screen.is_main
        self.needs_to = transition.needs_to or (self.see_through and transition._mixes)
        self._old_entries = self._moving()

    @property
    def area(self) -> Area:
        return area_of(self._transition, self._screen, self.base)

    def free(self) -> None:
        for picture in (self.old, self.new, self.ground, self._old_ground):
            self._screen.renderer.give_back(picture)
        self.old = self.new = self.ground = self._old_ground = None

    def inherit(self, old: Picture | None, ground: Picture | None) -> None:
        self.old, self._old_ground, self.is_inherited = old, ground, old is not None

    def draw_base(self, canvas: Canvas, shown: float, start: int = 0) -> None:
        """An overlay's filters on what it covers do not move with it. They fade, by `shown`."""
        if self.base is None:
            return
        base = [entry for entry in self._screen.visible() if entry in self.base[start:]]
        if start:
            self._screen.draw_overlays(canvas, base)
            return
        shares = dict.fromkeys(self._old_entries, 1 - shown)
        for entry in self._moving() if shown else ():
            shares[entry] = shares.get(entry, 0) + shown
        if self._old_ground:
            self._screen.draw_scenes(canvas, base, dict.fromkeys(self._moving(), 1.0))
            canvas.show(self.area, self._old_ground, opacity=1 - shown, replace=True)
        else:
            self._screen.draw_scenes(canvas, base, shares)
        if self._old_ground or any(map(self._screen.filters_beneath, shares)):
            self.ground = canvas.capture(self.area, self.ground)

    def draw_old(self, canvas: Canvas, *, is_in_effect: bool) -> None:
        """`is_in_effect` says that the effect draws the old picture itself."""
        if self.old is None and not self._transition.needs_from:
            self._draw(canvas, self._moving())
            return
        if self.old is None or (self.retakes_old and not self.is_inherited):
            self.old = self._take(canvas, self._moving(), self.old)
            if not self.see_through:
                return
        elif not self.see_through:
            self._screen.draw_scenes(canvas, ())
        if not (self.see_through and is_in_effect):
            canvas.show(self.area, self.old)

    def draw_new(self, canvas: Canvas, *, is_live: bool) -> None:
        is_playing = self._old_entries and self._old_entries[-1].state is State.AWAKE
        if is_live and is_playing and not self.is_inherited:
            self.old = self._take(canvas, self._old_entries, self.old)
        if self.needs_to:
            self.new = self._take(canvas, self._moving(), self.new)
        else:
            self._draw(canvas, self._moving())

    def _moving(self) -> list[Entry]:
        return [entry for entry in self._screen.visible() if entry not in (self.base or ())]

    def _take(self, canvas: Canvas, entries: list[Entry], into: Picture | None) -> Picture:
        if self.see_through:
            return canvas.paint(self.area, lambda own: self._draw(own, entries), into, opaque=False)
        self._draw(canvas, entries)  # In place, where any library's drawing works.
        return canvas.capture(self.area, into)

    def _draw(self, canvas: Canvas, entries: list[Entry]) -> None:
        if self.base is None:
            self._screen.draw_scenes(canvas, entries)
        else:
            self._screen.draw_overlays(canvas, entries)
        if self.takes_overlay:
            self._screen.draw_overlay(canvas)
