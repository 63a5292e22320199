"""The slots in a folder, for a menu. All of this blocks."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scenekit._saves import disk, thumbnails
from scenekit._saves.codec import kinds
from scenekit._saves.errors import SaveError, explained
from scenekit._saves.files import Damage, Save, SlotFiles
from scenekit._saves.names import stem_for
from scenekit._saves.reading import read_summary

if TYPE_CHECKING:
    from PIL.Image import Image

_FILE = re.compile(r"([a-z0-9_-]+|[a-z0-9-]*~[0-9a-f]{16})\.json(?:\.previous)?")


class Slot(str):
    """A slot's name, with what a menu shows about it."""

    saved_at: datetime | None = None
    """When it was written, in UTC. `None` if it cannot be read."""
    summary: Any = None
    """What the game gave as its summary, with the game's own classes as plain data."""
    thumbnail: Image | None = None
    """A picture of the game, at most 320 pixels each way, if one was asked for."""
    damaged: bool = False
    """Whether the latest save is lost. `saved_at` is then that of the previous one, if any."""


class NamelessSlot(Slot):
    """Its name was lost with its file's content, so it goes by the name of that file."""


def list_slots(folder: Path, registered: kinds.Registered) -> list[Slot]:
    try:
        stems = {match[1] for name in disk.names_in(folder) if (match := _FILE.fullmatch(name))}
    except OSError as error:
        raise SaveError(f"The saves in {folder} cannot be listed: {error}.") from error
    slots = (_describe(SlotFiles(folder, stem, stem), registered) for stem in stems)
    return sorted(slot for slot in slots if slot is not None)


def _describe(files: SlotFiles, registered: kinds.Registered) -> Slot | None:
    try:
        save, damage = files.load(with_data=False)
        is_lost = damage is not None
    except (SaveError, OSError) as error:
        # A file that another program is holding may well be good.
        save, damage, is_lost = None, None, not isinstance(error, PermissionError)
    name = next((name for name in _names(files, save, damage) if stem_for(name) == files.stem), "")
    if not name and ((not is_lost and save) or "~" not in files.stem):
        return None  # A copy under a name that no slot has.
    slot = Slot(name) if name else NamelessSlot(files.stem)
    slot.damaged = is_lost
    if save:
        slot.saved_at = save.saved_at
        slot.thumbnail = thumbnails.decode(save.parts.get("thumbnail"))
        with contextlib.suppress(SaveError), explained(slot, "its summary"):  # The value may open.
            slot.summary = read_summary(save, registered)
    return slot


def _names(files: SlotFiles, save: Save | None, damage: Damage | None) -> Iterator[str]:
    """Guesses at the slot's name, which the digest in its file's name can confirm."""
    yield files.stem  # A file that was copied or renamed goes by its new name.
    if save and isinstance(save.slot, str):
        yield save.slot
    if damage and (found := re.search(rb'"slot": *("(?:[^"\\]|\\.)*")', damage.raw[:8192])):
        with contextlib.suppress(ValueError):
            yield json.loads(found[1])
    words = files.stem.partition("~")[0].replace("-", " ")
    yield from (words, words.title(), words.capitalize(), words.upper())
