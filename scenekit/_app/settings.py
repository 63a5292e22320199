"""The player's volumes, fullscreen and bindings, which are kept from one run to the next."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import attrs

from scenekit._audio.volumes import Volumes
from scenekit._base.errors import log
from scenekit._saves.names import SETTINGS, find_folder, folder_of_game

if TYPE_CHECKING:
    from pathlib import Path

    from scenekit._app.hosts import Services
    from scenekit._saves.store import SaveStore

_SLOT = "settings"


@attrs.define
class Stored:
    volumes: Volumes = attrs.Factory(Volumes)
    fullscreen: bool | None = None  # Until the player chooses, it is as the game starts it.
    bindings: dict[str, list[str]] = attrs.Factory(dict)


class Settings:
    """They have a store of their own, out of reach of the game's migrations and list of slots."""

    _fullscreen: bool | None = None
    _is_unread = False

    def __init__(
        self,
        services: Services,
        save_dir: str | os.PathLike[str] | None,
        before_write: Callable[[str], None],
        before_closing: Callable[[Callable[[], object]], None],
    ) -> None:
        # Not through the app's `audio` and `fullscreen`, since a game may have taken those names.
        self._mixer, self._platform = services.mixer, services.backend.platform
        self._app, self._save_dir = services.app, save_dir
        self._before_write, self._before_closing = before_write, before_closing

    @property
    def saves_folder(self) -> Path | None:
        if self._save_dir is not None:
            return find_folder(self._save_dir)
        return folder_of_game(self._app.name) if self._app.name else None

    @functools.cached_property
    def _store(self) -> SaveStore | None:
        from scenekit._saves.store import SaveStore, clerk_of

        if (folder := self.saves_folder) is None:
            return None
        store = SaveStore(folder / SETTINGS, on_error=_warn)
        clerk_of(store).before_write = self._before_write
        self._before_closing(store.flush)
        return store

    def restore(self) -> None:
        """It blocks, so that the first frame is already as the player left it."""
        self._at_boot = self._present()
        if self._may_exist() and self._store and os.path.isdir(self._store.directory):  # noqa: PTH112
            self._read(self._store)

    def _present(self) -> Stored:
        volumes = attrs.evolve(self._mixer().volumes)
        return Stored(volumes, self._platform.fullscreen, self._app.input.export_bindings())

    def _read(self, store: SaveStore) -> None:
        """What the player has changed since the boot stays."""
        from scenekit._saves.errors import SaveError
        from scenekit._saves.jobs import wait_for

        now, start = self._present(), self._at_boot
        try:
            stored, self._is_unread = wait_for(store.read(_SLOT, Stored)), False
            if stored is None:
                return
            for name, volume in attrs.asdict(stored.volumes).items():
                if getattr(now.volumes, name) == getattr(start.volumes, name):
                    setattr(self._mixer().volumes, name, volume)
            if stored.fullscreen is not None and now.fullscreen == start.fullscreen:
                self._platform.fullscreen = self._fullscreen = stored.fullscreen
            newer = {} if now.bindings == start.bindings else now.bindings
            self._app.input.import_bindings(stored.bindings | newer)
        except (SaveError, ValueError) as error:  # No reason to keep the player from the game.
            self._is_unread = isinstance(error, SaveError)
            log.warning("The player's settings could not all be restored. %s", error)

    def _may_exist(self) -> bool:
        """Importing the store would slow down the start of a game that has no settings."""
        if "scenekit._saves.store" in sys.modules:  # Ask the store, which `dev` moves to a copy.
            return True
        return (folder := self.saves_folder) is not None and os.path.isdir(folder / SETTINGS)  # noqa: PTH112

    def save(self) -> None:
        if self._store is None:
            log.warning('The options cannot be kept. Pass name="mygame", or save_dir=, to the app.')
            return
        if self._is_unread:  # The trouble may have passed, and they must not be lost for it.
            self._read(self._store)
        now = self._present()
        if self._fullscreen is not None or now.fullscreen != self._at_boot.fullscreen:
            self._fullscreen = now.fullscreen
        self._store.write(_SLOT, attrs.evolve(now, fullscreen=self._fullscreen))


def _warn(error: BaseException) -> None:
    log.warning("The player's settings could not be saved. %s", error)
