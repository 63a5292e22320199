"""Named slots in one folder."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Self, TypeVar, overload

from scenekit._base.errors import log
from scenekit._base.pending import let_errors_surface
from scenekit._base.registration import check_plain
from scenekit._saves import jobs, reading
from scenekit._saves.clerk import Clerk
from scenekit._saves.codec import kinds
from scenekit._saves.codec.annotations import Given
from scenekit._saves.drafts import Order
from scenekit._saves.errors import SaveError
from scenekit._saves.files import Save, SlotFiles
from scenekit._saves.jobs import DiskJob, wait_for
from scenekit._saves.ledger import Caller
from scenekit._saves.listing import NamelessSlot, Slot, list_slots
from scenekit._saves.names import find_folder, folder_of_game, stem_for
from scenekit._saves.reading import Migrations
from scenekit._saves.slot import MISSING, SlotState

T = TypeVar("T")

MAX_NAME = 1000


class Slots(DiskJob[list[Slot]], Sequence[Slot]):
    """Await it for a list. Used as a list without `await`, it blocks until the disk answers."""

    def __getitem__(self, index: Any) -> Any:
        return wait_for(self)[index]

    def __len__(self) -> int:
        return len(wait_for(self))

    def __eq__(self, other: object) -> bool:
        return self is other or wait_for(self) == other

    __hash__ = DiskJob.__hash__


def _log_error(error: BaseException) -> None:
    log.error("A save failed, and nothing was waiting for it.", exc_info=error)


class SaveStore:
    """One readable JSON file for each slot, with the previous save kept beside it.

    Calls start at once and run in order on a worker thread. They fail with `SaveError`.

    Args:
        directory: It is made at the first write.
        version: The game's own version of its data.
        migrations: For each older version, a function from its plain data to the next version's.
            One with a second parameter is given the slot's name too.
        place_migrations: The same for the list of scenes, for those versions that need one.
        on_error: Gets the error of a call that nothing awaits. By default it is logged.
    """

    def __init__(
        self,
        directory: str | os.PathLike[str],
        *,
        version: int = 1,
        migrations: Migrations | None = None,
        place_migrations: Migrations | None = None,
        on_error: Callable[[BaseException], object] = _log_error,
    ) -> None:
        if type(version) is not int or version < 0:
            raise ValueError(f"A save version is a whole number, such as 2, not {version!r}.")
        self.directory = find_folder(directory)
        self.version, self.migrations = version, dict(migrations or {})
        self.place_migrations = dict(place_migrations or {})
        self.recovered: set[str] = set()
        """Slots whose latest save was damaged, so that the previous one was read."""
        self._report = on_error
        self._slots: dict[str, SlotState] = {}
        self._clerk = Clerk(on_error, lambda: self.version)

    @classmethod
    def for_game(cls, name: str, **options: Any) -> Self:
        """The store in the user's data folder for a game called `name`."""
        return cls(folder_of_game(name), **options)

    def register(self, cls: type[T], dump: Callable[[T], Any], load: Callable[[Any], T]) -> None:
        """Store each `cls` as `dump(value)`, from which `load` must make it again."""
        if not isinstance(cls, type) or kinds.style_of(cls, {}) in ("scalar", "items", "mapping"):
            raise TypeError(f"register() needs a class that is not plain data, not {cls!r}.")
        for name, function in (("dump", dump), ("load", load)):
            check_plain(f"register()'s {name}", function, "Make it a plain def.")
        # A new dict, since the worker may be reading the old one.
        self._clerk.registered = {**self._clerk.registered, cls: kinds.Converter(dump, load)}

    # One live value.

    def open(
        self,
        slot: str,
        type: type[T],
        *,
        default: Callable[[], T] | None = None,
        summary: Callable[[T], object] | None = None,
        place: bool = False,
        thumbnail: bool = False,
    ) -> DiskJob[T]:
        """The slot's one live value, which an app saves whenever it has changed.

        Every caller gets the same object. An option that one of them gives lasts until `close`.

        Args:
            slot: Its name.
            type: That of the value.
            default: Makes the value of a slot that was never written. The default is `type`.
            summary: Takes the value, and gives what `slots` is to show about it.
            place: Store the restorable scenes too, until another slot is opened to do so.
            thumbnail: Store a small picture of the game too.
        """
        state = self._slot(slot)
        for name, function in (("default", default), ("summary", summary)):
            if function is not None and not callable(function):
                raise TypeError(f"open() needs a function as {name}, not {function!r}.")
        asked = Order(None, type, summary, place, thumbnail)
        return self._clerk.open(state, asked, self._reader(state, type, MISSING), default)

    def close(self, slot: str, *, save: bool = True) -> DiskJob[None]:
        """Save an open slot, and let its value go. If it cannot be saved, it stays open."""
        state = self._slot(slot)
        return self._clerk.save(state, close=True) if save else self._clerk.discard(state)

    # Save points.

    def write(
        self,
        slot: str,
        value: object,
        *,
        summary: object = None,
        place: bool = False,
        thumbnail: bool = False,
    ) -> DiskJob[None]:
        """Save `value` as it is at this call. Once awaited, it is on the disk.

        A value that would not come back the same is refused, and so is overwriting the save of a
        newer version. An unchanged value leaves the files alone. If the slot is open with another
        object, this closes it. The options are as for `open`, and `summary` may also be a value.
        """
        summarise = summary if summary is None or callable(summary) else lambda _: summary
        return self._clerk.write(self._slot(slot), Order(value, Given, summarise, place, thumbnail))

    @overload
    def read(self, slot: str, type: type[T]) -> DiskJob[T | None]: ...
    @overload
    def read(self, slot: str, type: Any = ...) -> DiskJob[Any]: ...
    def read(self, slot: str, type: Any = Any) -> DiskJob[Any]:
        """A new copy of what is stored in `slot`, or `None` if the slot was never written."""
        state = self._slot(slot)
        read = self._reader(state, type, None)
        return self._clerk.read(state, "it cannot be read", _using(state.files.main, read))

    def _reader(self, state: SlotState, kind: Any, missing: object) -> Callable[[], Any]:
        def decode(save: Save) -> Any:
            registered = self._clerk.registered
            steps = reading.Steps("migrations", self.migrations, state.name, self.version)
            return reading.read_value(save, kind, registered, steps)

        return functools.partial(state.read, self.version, decode, missing)

    def place(self, slot: str) -> DiskJob[list[Any]]:
        """New scenes for where the player was, bottom first, or `[]`."""
        state, registered = self._slot(slot), self._clerk.registered

        def read() -> Callable[[], list[Any]]:
            save = state.load(self.version, with_data=False)
            steps = reading.Steps(
                "place_migrations", self.place_migrations, state.name, self.version
            )
            return reading.read_place(save, registered, steps)

        failure = "its place cannot be read"
        return self._clerk.read(state, failure, _using(state.files.main, read), lambda f: f())

    # The folder.

    def slots(self) -> Slots:
        """The slots that exist, by name. A damaged one is listed too."""
        work = functools.partial(list_slots, self.directory, self._clerk.registered)
        return Slots(jobs.submit(_using(self.directory, work)), self._report)

    async def latest(self, among: Iterable[str] | None = None) -> Slot | None:
        """The slot that was saved last, for a Continue button. One that is lost does not count."""
        names = None if among is None else {among} if isinstance(among, str) else set(among)
        slots = (slot for slot in await self.slots() if names is None or slot in names)
        return max(((s.saved_at, s) for s in slots if s.saved_at), default=(None, None))[1]

    def delete(self, slot: str) -> DiskJob[None]:
        """Remove a slot and its previous save, if it exists, and close it."""
        return self._clerk.delete(self._slot(slot))

    async def flush(self) -> None:
        """Wait for every call so far. `quit` does this for `app.saves`."""
        await jobs.drain()
        await let_errors_surface()

    def _slot(self, slot: str) -> SlotState:
        if not isinstance(slot, str) or not 0 < len(slot) <= MAX_NAME:
            raise SaveError(
                f"A slot's name is 1 to {MAX_NAME} characters of text, not {slot!r:.60}."
            )
        name = str.__str__(slot)
        stem = name if isinstance(slot, NamelessSlot) else stem_for(slot)
        if (state := self._slots.get(stem)) is None:
            files, clerk = SlotFiles(self.directory, stem, name), self._clerk
            state = SlotState(files, self.recovered, lambda: clerk.before_write(name))
            self._slots[stem] = state
        return state


def clerk_of(store: SaveStore) -> Clerk:
    """For the app, which saves the open slots."""
    return store._clerk


def _using(topic: Hashable, work: Callable[[], T]) -> Callable[[], T]:
    caller = Caller()

    def use() -> T:
        caller.uses(topic)
        return work()

    return use
