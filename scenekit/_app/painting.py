"""Draws the scenes of one layer, with their filters and their own layers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from scenekit._app.filtering import Backdrop
from scenekit._app.hosts import panes_in
from scenekit._app.parts import parts_of
from scenekit._app.scene import own_attribute
from scenekit._backend.ports import Canvas
from scenekit._backend.viewport import Area, Viewport
from scenekit._base.color import Color, rgba
from scenekit._stack.entry import Entry, State
from scenekit._stack.scene import is_overlay

if TYPE_CHECKING:
    from scenekit._app.pane import Pane


def draw_stack(
    pane: Pane, canvas: Canvas, entries: Sequence[Entry], above: Mapping[Entry, float] | None = None
) -> None:
    """Draw from the ground up. Each overlay `above` adds its share of what its filters make."""
    if above and (
        shares := {e: share for e, share in above.items() if share and filters_beneath(e)}
    ):
        _draw_backdrop(pane, canvas, entries, shares)
        return
    start = max((n for n, entry in enumerate(entries) if filters_beneath(entry)), default=None)
    if start is not None:
        _draw_backdrop(pane, canvas, entries[:start], {entries[start]: 1.0})
    elif not entries:
        _clear(pane, canvas, pane.viewport(), None)
    for entry in entries[start:]:
        draw_scene(pane, canvas, entry, is_bottom=start is None and entry is entries[0])


def filters_beneath(entry: Entry) -> bool:
    backdrop = parts_of(entry).backdrop
    return bool(backdrop and backdrop.chain.links)


def _draw_backdrop(
    pane: Pane, canvas: Canvas, entries: Sequence[Entry], shares: Mapping[Entry, float]
) -> None:
    viewport, look = pane.viewport(), None
    area = viewport.scenes.cropped()
    backdrops = {entry: cast("Backdrop", parts_of(entry).backdrop) for entry in shares}
    if entries:
        ground = entries[0].call("draw", _solid, entries[0].scene)
        if pane.is_main or ground:  # Or else a lower layer shows through, which may be running.
            look = _look(pane, entries)
    shown = max(0.0, 1 - sum(shares.values()))  # The unfiltered picture's share comes first.
    if not all(backdrop.has(look) for backdrop in backdrops.values()):
        draw_stack(pane, canvas, entries)
        for backdrop in backdrops.values():
            backdrop.take(canvas, area, look)
    else:
        _clear(pane, canvas, viewport, None)
        if shown:
            next(iter(backdrops.values())).show_unfiltered(canvas, area)
    for entry, share in shares.items():
        shown += share
        entry.call("filters", backdrops[entry].show, canvas, area, share / shown)


def _look(pane: Pane, entries: Sequence[Entry]) -> list[object] | None:
    """Something that changes when the picture of these scenes does, or `None` if they may move."""
    area = pane.viewport().scenes
    look: list[object] = [area]
    for entry in entries:
        if entry.state is not State.SUSPENDED:
            return None
        parts = parts_of(entry)
        chains = parts.filters, parts.backdrop and parts.backdrop.chain
        look += entry, [chain and entry.call("filters", chain.steps, area) for chain in chains]
        for inner in panes_in(entry.mounts):
            if inner.run or (inner_look := _look(inner, inner.visible())) is None:
                return None
            look.append(inner_look)
    return look


def draw_scene(
    pane: Pane, canvas: Canvas, entry: Entry, *, is_bottom: bool = False, is_bare: bool = False
) -> None:
    """`is_bare` leaves the overlays and transitions out of its layers."""
    entry.call("draw", _draw_filtered, pane, canvas, entry, is_bottom, is_bare)


def _draw_filtered(
    pane: Pane, canvas: Canvas, entry: Entry, is_bottom: bool, is_bare: bool
) -> None:
    viewport, chain = pane.viewport(), parts_of(entry).filters
    area = viewport.scenes
    if not (steps := chain and chain.steps(area)):
        _draw(pane, canvas, viewport, entry, is_bottom, is_bare)
        return
    if is_bottom:
        _clear(pane, canvas, viewport, None)
    picture = canvas.paint(
        area,
        lambda own: _draw(pane, own, Viewport(area, area), entry, is_bottom, is_bare),
        opaque=is_bottom and (pane.is_main or _solid(entry.scene) is not None),
    )
    try:
        canvas.show(area, picture, steps, replace=is_bottom and pane.is_main)
    finally:
        pane.renderer.give_back(picture)


def _draw(
    pane: Pane, canvas: Canvas, viewport: Viewport, entry: Entry, is_bottom: bool, is_bare: bool
) -> None:
    scene: Any = entry.scene
    area: Area = viewport.scenes
    color = scene.clear_color
    if is_bottom:
        _clear(pane, canvas, viewport, color if pane.is_main else _solid(scene))
    if color is not None and not (is_bottom and pane.is_main) and _solid(scene) is None:
        canvas.tint(area, color)
    view = own_attribute(scene, "view")
    canvas.draw_world(area, None if view is None else pane.camera(view), scene.draw)
    for inner in panes_in(entry.mounts):
        if not is_bare:
            inner.draw(canvas)
        elif bottom := bare_scene(inner):
            draw_scene(inner, canvas, bottom, is_bottom=True, is_bare=True)
    for batch in (parts_of(entry).bars, own_attribute(scene, "screen")):
        if batch is not None:
            canvas.draw_flat(area, batch)


def bare_scene(pane: Pane) -> Entry | None:
    """The one visible scene that is no overlay."""
    return next((e for e in pane.visible()[:1] if not is_overlay(e.scene)), None)


def _clear(pane: Pane, canvas: Canvas, viewport: Viewport, color: Color | None) -> None:
    if pane.is_main:
        canvas.clear(viewport, color)
    elif pane.machine.entries:
        canvas.wipe(viewport.scenes, color)


def _solid(scene: Any) -> Color | None:
    """Its `clear_color`, unless that lets something through."""
    color: Color | None = scene.clear_color
    return color if color is not None and rgba(color)[3] == 255 else None
