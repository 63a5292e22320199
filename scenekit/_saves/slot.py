"""One slot as a store knows it. The methods run on the worker thread, so they need no lock."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

from scenekit._base.errors import log
from scenekit._saves.codec import kinds
from scenekit._saves.codec.snapshot import Snapshot
from scenekit._saves.drafts import Draft, Keys, Order
from scenekit._saves.errors import slot_error
from scenekit._saves.files import Save, SlotFiles
from scenekit._saves.names import digest
from scenekit._stack.scene import Scene

MISSING = object()


class SlotState:
    order: Order | None = None  # While it is open.
    asked: Keys | None = None  # Those of the newest write, unless it has failed.
    unsaved_place: Sequence[Scene] = ()  # An open slot's, until it is on the disk.
    awaits_picture = False  # Whether the newest write had to go without its thumbnail.
    revision = 0  # Grows whenever this store changes its files.
    _stored: Keys | None = None
    _stamp: object = None
    _understood: str | None = None  # The digest of the last file that was read or written.
    _unread: bytes | None = None  # The file that the last read failed on.

    def __init__(
        self, files: SlotFiles, recovered: set[str], before_write: Callable[[], None]
    ) -> None:
        self.files, self.name, self._recovered = files, files.name, recovered
        self._before_write, self._game = before_write, object()

    def load(self, version: int, *, with_data: bool = True) -> Save | None:
        files = self.files
        save, damage = files.load(with_data=with_data)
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

    def read(self, version: int, decode: Callable[[Save], Any], missing: object) -> Any:
        try:
            save = self.load(version)
        except OSError:
            self._unread = None if self._understood else b""
            raise
        if save is None:
            self._unread = None
            return missing
        try:
            value = decode(save)
        except Exception:
            self._unread = None if self._understood == digest(save.raw) else save.raw
            raise
        self._understood, self._unread = digest(save.raw), None
        return value

    def open(
        self,
        value: object,
        kind: Any,
        default: Callable[[], object] | None,
        registered: kinds.Registered,
    ) -> Order:
        known = value
        if value is MISSING:
            known = value = (default or kind)()
            if default:  # It may hold the player's name, which the next `open` would not give.
                known = MISSING
                with contextlib.suppress(Exception):
                    known = kind()
        cls: type = type(value)
        if cls not in kinds.MUTABLE and kinds.style_of(cls, {}) not in ("record", "foreign"):
            raise TypeError(
                f"a {cls.__name__} can never change, so nothing would be saved. "
                "Keep it in a field of a class, or use read() and write()"
            )
        self._stored = self.asked = Keys(*Snapshot([known], registered).keys)
        self.unsaved_place = ()
        self.order = Order(value, kind, game=self._game)
        return self.order

    def discard(self) -> None:
        self.order, self._game = None, object()

    def save(self, draft: Draft, version: int) -> None:
        """Write an open slot's value if it has changed."""
        if draft.keys.is_news_after(self._stored) or draft.problems or draft.picture is not None:
            self.write(draft, version, is_automatic=True)
        self._place_saved(draft)

    def _place_saved(self, draft: Draft) -> None:
        if self.unsaved_place is draft.scenes:
            self.unsaved_place = ()

    def write(self, draft: Draft, version: int, *, is_automatic: bool) -> None:
        if self._unread is not None and is_automatic:
            raise slot_error(
                self.name,
                "it could not be read, so a registered save will not overwrite it. Add a "
                "migration, or to start afresh, delete it or write it outside register_save.",
            )
        is_same = draft.keys == self._stored and draft.picture is None and not draft.problems
        if is_same and self._stamp == self.files.stamp():
            return
        self._stored = None
        try:
            text, parts = draft.encode(version)
            self._before_write()
            self.files.set_aside(self._unread or b"")
            written = self.files.store(version, text, parts, draft.keep)
        except BaseException:
            self.asked = None
            raise
        self._understood, self._unread = written or self._understood, None
        self._recovered.discard(self.name)
        self.revision += written is not None
        self._place_saved(draft)
        for problem in draft.problems:
            message = f"its value is saved, but not all that goes with it: {problem}."
            raise slot_error(self.name, message) from problem
        self._stored, self._stamp = draft.keys, self.files.stamp()

    def delete(self) -> None:
        self.files.delete()
        self.discard()
        self.asked = self._stored = self._unread = None
        self._recovered.discard(self.name)
        self.revision += 1
