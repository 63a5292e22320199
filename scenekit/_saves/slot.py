"""One slot as a store knows it. The methods run on the worker thread, so they need no lock."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import attrs

from scenekit._base.errors import log
from scenekit._saves.contents import Draft, Keys
from scenekit._saves.errors import slot_error
from scenekit._saves.files import Save, SlotFiles, digest


@attrs.define(eq=False)
class Live:
    """The one value of an open slot. Each call to `open` may add to its options."""

    value: Any
    kind: Any
    summary: Callable[[Any], object] | None = None
    place: bool = False
    thumbnail: bool = False


class SlotState:
    live: Live | None = None
    asked: Keys | None = None  # Those of the newest write, unless it has failed.
    newest: Future[Any] | None = None
    closing: Future[Any] | None = None  # The newest job that may close it.
    _stored: Keys | None = None
    _stamp: object = None
    _understood: str | None = None  # The digest of the last file that was read or written.
    _unread: bytes | None = None  # The file that the last read failed on.

    def __init__(self, files: SlotFiles, recovered: set[str]) -> None:
        self.files, self.name, self._recovered = files, files.name, recovered

    def load(self, version: int) -> Save | None:
        files = self.files
        save, damage = files.load()
        if damage:
            with contextlib.suppress(OSError):  # A full disk must not stop a game loading.
                files.set_aside(damage.raw)
            if save is None:
                raise slot_error(
                    self.name,
                    f"{files.main} is damaged ({damage.reason}), and there is no earlier copy. "
                    "Repair the file, or delete the slot.",
                )
            self._recovered.add(self.name)
            log.warning("%s is damaged (%s). Using the save before it.", files.main, damage.reason)
        if save:
            files.check_version(save, version)
        return save

    def read(self, version: int, decode: Callable[[Save], Any], missing: Callable[[], Any]) -> Any:
        try:
            save = self.load(version)
        except OSError:
            self._unread = None if self._understood else b""
            raise
        if save is None:
            self._unread = None
            return missing()
        try:
            value = decode(save)
        except Exception:
            self._unread = None if self._understood == digest(save.raw) else save.raw
            raise
        self._understood, self._unread = digest(save.raw), None
        return value

    def opened(self, live: Live, keys: Keys) -> None:
        self.live, self._stored, self.asked, self._stamp = live, keys, keys, None

    def has_changed(self, keys: Keys, since: Keys | None) -> bool:
        """For an open slot. Its summary follows from its value."""
        return since is None or keys.value != since.value or keys.place not in (None, since.place)

    def save(self, live: Live, draft: Draft, version: int) -> bool:
        """Write an open slot's value if it has changed. Say whether the file has."""
        if self.live is live and self.has_changed(draft.keys, self._stored):
            return self.write(draft, version, is_automatic=True)
        return False

    def write(self, draft: Draft, version: int, *, is_automatic: bool) -> bool:
        """Say whether the file has changed."""
        if self._unread is not None and is_automatic:
            raise slot_error(
                self.name,
                "it could not be read, so a registered save will not overwrite it. Add a "
                "migration, or to start afresh, delete it or write it outside register_save.",
            )
        is_same = draft.keys == self._stored and draft.picture is None
        if is_same and self._stamp == self.files.stamp():
            return False
        self._stored = None
        try:
            text, parts = draft.encode(version)
            self.files.set_aside(self._unread or b"")
            written = self.files.store(version, text, parts, draft.keep)
        except BaseException:
            self.asked = None
            raise
        self._understood, self._unread = written or self._understood, None
        self._recovered.discard(self.name)
        if not draft.problems:
            self._stored, self._stamp = draft.keys, self.files.stamp()
        return written is not None

    def discard(self, _: object) -> bool:
        self.live = None
        return False

    def delete(self, _: object) -> bool:
        self.files.delete()
        self.live = self.asked = self._stored = self._unread = None
        self._recovered.discard(self.name)
        return True
