"""The files of one slot: the save, the previous save, and any damaged ones. All of this blocks."""

from __future__ import annotations

import hashlib
import json
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import attrs

from scenekit._base.text import decode
from scenekit._saves import disk

FORMAT = 1
MAX_BYTES = 64 << 20

# Names that mean the same on every file system. Windows reserves the names of some devices.
_PLAIN_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9_][a-z0-9_-]{0,63}")


class SaveError(Exception):
    """A save could not be read or written. What was on the disk is still there."""

    def __init__(self, message: str, slot: str | None = None) -> None:
        super().__init__(message)
        self.slot = slot


@attrs.frozen
class Save:
    """A file that is whole. Its `summary` and `data` are JSON data."""

    raw: bytes
    slot: object
    version: int
    saved_at: datetime
    summary: Any
    data: Any


@attrs.frozen
class Damage:
    raw: bytes
    reason: str


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _render(fields: dict[str, Any]) -> bytes:
    text = json.dumps(fields, indent=1, ensure_ascii=False) + "\n"
    return text.encode("utf-8", "backslashreplace")  # Which is JSON's escape for a surrogate.


def stem_for(name: str) -> str:
    if _PLAIN_NAME.fullmatch(name):
        return name
    readable = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:32]
    return f"{readable}~{_digest(name.encode('utf-8', 'surrogatepass'))}"


class SlotFiles:
    def __init__(self, folder: Path, stem: str, name: str) -> None:
        self.folder, self.stem, self.name = folder, stem, name
        self.main, self.previous = folder / f"{stem}.json", folder / f"{stem}.json.previous"

    def open(self, path: Path) -> Save | Damage | None:
        try:
            with path.open("rb") as file:
                if path.stat().st_size > MAX_BYTES:
                    raise self.error(f"{path} is over the limit of {MAX_BYTES >> 20} MB.")
                raw = file.read()
        except FileNotFoundError:
            return None
        try:
            fields = json.loads(decode(raw))
            if not isinstance(fields, dict) or type(fields["format"]) is not int:
                raise TypeError("it is not a save file")
            if fields["format"] > FORMAT:
                raise self.error(f"{path} was written by a newer scenekit. Update the game.")
            if type(fields["version"]) is not int:
                raise TypeError("its version is not a whole number")
            saved_at = datetime.fromisoformat(fields["saved_at"]).astimezone(UTC)
            return Save(
                raw,
                fields.get("slot"),
                fields["version"],
                saved_at,
                fields.get("summary"),
                fields["data"],
            )
        except KeyError as error:
            return Damage(raw, f"it has no {error}")
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            return Damage(raw, str(error))

    def error(self, problem: str) -> SaveError:
        return SaveError(f"Save slot {self.name!r}: {problem}", self.name)

    def load(self) -> tuple[Save | None, Damage | None]:
        """The newest good copy, and the damage that was passed over to reach it."""
        main = self.open(self.main)
        if isinstance(main, Save):
            return main, None
        previous = self.open(self.previous)
        if isinstance(previous, Save):
            return previous, main or Damage(b"", "it is missing")
        return None, main or previous

    def set_aside(self, damage: Damage) -> None:
        # A copy. A move could take away a good file that another process has just written.
        path = self.folder / f"{self.stem}.json.damaged-{_digest(damage.raw)}"
        if damage.raw and not path.exists():
            disk.replace(path, damage.raw)

    def check_version(self, save: Save, version: int) -> None:
        if save.version > version:
            raise self.error(
                f"it was saved by a newer game (version {save.version}; this is {version}). "
                "Update the game, use another slot, or delete this one."
            )

    def store(self, version: int, summary: Any, data: Any) -> None:
        disk.make_folder(self.folder)
        old, damage = self.load()
        if old:
            self.check_version(old, version)
        body = _render({"version": version, "summary": summary, "data": data}).removeprefix(b"{")
        if damage:
            self.set_aside(damage)
        elif old and old.raw.endswith(body):
            disk.sync_folder(self.folder)  # The write that put it there may have failed at this.
            return
        if len(body) > MAX_BYTES - 65536:
            raise self.error(f"the value takes over {MAX_BYTES >> 20} MB. Split it between slots.")
        if old and not damage:
            disk.replace(self.previous, old.raw)
        now = datetime.now(UTC).isoformat()
        head = _render({"format": FORMAT, "slot": self.name, "saved_at": now})
        disk.replace(self.main, head.removesuffix(b"\n}\n") + b"," + body)
        disk.sweep(self.folder)

    def delete(self) -> None:
        # The previous save goes first, or a crash in between would bring it back.
        for path in (self.previous, self.main):
            path.unlink(missing_ok=True)
        if self.folder.is_dir():
            disk.sync_folder(self.folder)
