"""Named slots in one folder."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar, overload

from scenekit._base.errors import log
from scenekit._base.pending import let_errors_surface
from scenekit._saves import codec
from scenekit._saves.jobs import DiskJob
from scenekit._saves.slot import Save, SaveError, SlotFiles, stem_for

T = TypeVar("T")
Migrations: TypeAlias = Mapping[int, Callable[[Any], Any]]

MAX_NAME = 1000


class Slot(str):
    """A slot's name, with what a menu shows about it."""

    saved_at: datetime | None = None
    """When it was written, in UTC. `None` if it cannot be read."""
    summary: Any = None
    """What the game passed to `write`, as plain data."""
    damaged: bool = False
    """Whether the latest save is lost. `saved_at` is then that of the previous one, if any."""


class Slots(DiskJob[list[Slot]], Sequence[Slot]):
    """Await it for a list. Used as a list without `await`, it blocks until the disk answers."""

    def __getitem__(self, index: Any) -> Any:
        return self._block()[index]

    def __len__(self) -> int:
        return len(self._block())

    def __eq__(self, other: object) -> bool:
        return self is other or self._block() == other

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
        on_error: Gets the error of a call that nothing awaits. By default it is logged.
    """

    def __init__(
        self,
        directory: str | os.PathLike[str],
        *,
        version: int = 1,
        migrations: Migrations | None = None,
        on_error: Callable[[BaseException], object] = _log_error,
    ) -> None:
        if type(version) is not int or version < 0:
            raise ValueError(f"A save version is a whole number, such as 2, not {version!r}.")
        self.directory = Path(directory).absolute()
        self.version, self.migrations = version, dict(migrations or {})
        self.recovered: set[str] = set()
        """Slots whose latest save was damaged, so that `read` gave the previous one."""
        self._report = on_error

    @classmethod
    def for_game(cls, name: str, **options: Any) -> Self:
        """The store in the user's data folder for a game called `name`."""
        import platformdirs

        return cls(
            platformdirs.user_data_path(stem_for(name), appauthor=False) / "saves", **options
        )

    def write(self, slot: str, value: object, *, summary: object = None) -> DiskJob[None]:
        """Save `value` as it is at this call. Once awaited, it is on the disk.

        A value that would not come back equal is refused, and so is overwriting the save of a
        newer version. An unchanged value leaves the files alone.
        """
        files = self._files(slot)
        with _explained(files, "cannot be written"):
            captured = codec.snapshot((value, summary))

        def write() -> None:
            data, about = map(codec.encode, captured())
            files.store(self.version, about, data)
            self.recovered.discard(files.name)

        return self._start(files, "cannot be written", write)

    @overload
    def read(self, slot: str, type: type[T]) -> DiskJob[T | None]: ...
    @overload
    def read(self, slot: str, type: Any = ...) -> DiskJob[Any]: ...
    def read(self, slot: str, type: Any = Any) -> DiskJob[Any]:
        """The value in `slot` as a `type`, or `None` if the slot was never written."""
        files = self._files(slot)

        def read() -> Any:
            save, damage = files.load()
            if damage:
                with contextlib.suppress(OSError):  # A full disk must not stop a game loading.
                    files.set_aside(damage)
                if save is None:
                    raise files.error(
                        f"{files.main} is damaged ({damage.reason}), and there is no earlier "
                        "copy. Repair the file, or delete the slot."
                    )
                self.recovered.add(files.name)
                log.warning(
                    "%s is damaged (%s). Using the save before it.", files.main, damage.reason
                )
            return None if save is None else codec.decode(self._migrate(files, save), type)

        return self._start(files, "cannot be read", read)

    def _migrate(self, files: SlotFiles, save: Save) -> Any:
        files.check_version(save, self.version)
        data = codec.untag(save.data)
        for version in range(save.version, self.version):
            if version not in self.migrations:
                raise files.error(f"it is version {version}. Add migrations[{version}] to read it.")
            data = self.migrations[version](data)
            if data is None:
                raise files.error(f"migrations[{version}] returned nothing. Return the new data.")
        return data

    def slots(self) -> Slots:
        """The slots that exist, by name."""
        return Slots(self._list, self._report)

    def _list(self) -> list[Slot]:
        paths = (*self.directory.glob("*.json"), *self.directory.glob("*.json.previous"))
        described = map(self._describe, {path.name.rpartition(".json")[0] for path in paths})
        return sorted(slot for slot in described if slot is not None)

    def _describe(self, stem: str) -> Slot | None:
        save, damage = None, True
        with contextlib.suppress(SaveError, OSError, ValueError, TypeError, RecursionError):
            found, passed_over = SlotFiles(self.directory, stem, stem).load()
            summary = codec.untag(found.summary) if found else None
            save, damage = found, passed_over is not None
        # A file that was copied or renamed goes by its new name.
        name = save.slot if save and isinstance(save.slot, str) and "~" in stem else stem
        if stem_for(name) != stem:
            return None
        slot = Slot(name)
        slot.damaged = damage
        if save:
            slot.saved_at, slot.summary = save.saved_at, summary
        return slot

    def delete(self, slot: str) -> DiskJob[None]:
        """Remove a slot and its previous save, if it exists."""
        files = self._files(slot)
        return self._start(files, "cannot be deleted", files.delete)

    async def flush(self) -> None:
        """Wait for every call so far. `quit` does this for `app.saves`."""
        await DiskJob(lambda: None, self._report)
        await let_errors_surface()

    def _files(self, slot: str) -> SlotFiles:
        if not isinstance(slot, str) or not 0 < len(slot) <= MAX_NAME:
            raise SaveError(
                f"A slot's name is 1 to {MAX_NAME} characters of text, not {slot!r:.60}."
            )
        return SlotFiles(self.directory, stem_for(slot), str(slot))

    def _start(self, files: SlotFiles, failure: str, work: Callable[[], T]) -> DiskJob[T]:
        def explained() -> T:
            with _explained(files, failure):
                return work()

        return DiskJob(explained, self._report)


@contextlib.contextmanager
def _explained(files: SlotFiles, failure: str) -> Iterator[None]:
    try:
        yield
    except SaveError:
        raise
    except RecursionError:
        raise files.error(f"it {failure}: it is nested too deeply, or contains itself.") from None
    except Exception as error:
        raise files.error(f"it {failure}: {error}.") from error
