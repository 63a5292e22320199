"""How a scene reaches its layer and its app."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, cast

import attrs

from scenekit._app.holdings import Gate
from scenekit._audio.mixer import Mixer
from scenekit._backend.ports import Backend
from scenekit._backend.pyglet import objects, sprites
from scenekit._backend.viewport import Size, Surface
from scenekit._base.errors import SceneError
from scenekit._input.seats import Seat
from scenekit._stack.entry import Entry, entry_of
from scenekit._stack.mount import Mount
from scenekit._stack.ports import Host
from scenekit._stack.scene import Scene
from scenekit._time.frames import Frames

if TYPE_CHECKING:
    from pyglet.math import Mat4

    from scenekit._app.coordinator import SceneCoordinator
    from scenekit._app.layers import Fractions, Layer
    from scenekit._app.pane import Pane
    from scenekit._stack.schedule import OnConflict


@attrs.define
class Services:
    """What all the layers and scenes of an app share."""

    app: SceneCoordinator
    backend: Backend
    frames: Frames
    surface: Surface
    sprites: sprites.SpriteRouter
    add_layer: Callable[
        [AppHost, Entry | None, Fractions | None, int | None, OnConflict | None], Layer
    ]
    mixer: Callable[[], Mixer]
    gates: dict[int, Gate] = attrs.Factory(dict)


class AppHost(Host):
    """What a scene knows of its layer."""

    services: Services
    layer: Layer
    seat: Seat

    @property
    def size(self) -> Size:
        raise NotImplementedError

    def camera(self, view: Mat4) -> Mat4:
        """`view` as it is drawn with."""
        is_pixelated = self.services.surface.resolution.pixelated
        return objects.snapped(view) if is_pixelated else view


def find_host(entry: Entry) -> AppHost | None:
    """The layer that the scene is on, or was last on."""
    host = entry.machine and entry.machine.host
    return host if isinstance(host, AppHost) else None


def host_of(scene: Scene, what: str) -> AppHost:
    """As `find_host`, but it raises an error about the scene's member `what`."""
    if (host := find_host(entry := entry_of(scene))) is None:
        raise too_early(entry, what)
    return host


def pane_in(mount: Mount) -> Pane:
    return cast("Pane", mount.machine.host)


def panes_in(mounts: Iterable[Mount]) -> list[Pane]:
    return [pane_in(mount) for mount in mounts]


def too_early(entry: Entry, what: str) -> SceneError:
    if entry.is_in_use:
        return SceneError(f"{entry.name}.{what} needs a SceneCoordinator, not a bare SceneStack.")
    return SceneError(
        f"{entry.name}.{what} exists from load() on, until the scene leaves. "
        "Move this code into load() or enter()."
    )
