"""The files of one slot: the save, the previous save, and any damaged ones. All of this blocks."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import attrs

from scenekit._base.text import decode
from scenekit._saves import disk
from scenekit._saves.codec.errors import MAX_BYTES, TooLarge
from scenekit._saves.codec.layout import parse, parse_without, text_of
from scenekit._saves.codec.plain import upgrade
from scenekit._saves.errors import slot_error
from scenekit._saves.names import digest

FORMAT = 2
PARTS = ("summary", "type", "place", "data", "thumbnail")  # In the file's order.


@attrs.frozen
class Save:
    """A file that is whole. Its `parts` are JSON data of today's format."""

    raw: bytes
    format: int
    slot: object
    version: int
    saved_at: datetime
    parts: dict[str, Any]


@attrs.frozen
class Damage:
    raw: bytes
    reason: str


def _render(fields: Mapping[str, bytes]) -> bytes:
    lines = (b' "%b": %b' % (k.encode(), text.replace(b"\n", b"\n ")) for k, text in fields.items())
    return b",\n".join(lines)


class SlotFiles:
    def __init__(self, folder: Path, stem: str, name: str) -> None:
        self.folder, self.stem, self.name = folder, stem, name
        self.main, self.previous = folder / f"{stem}.json", folder / f"{stem}.json.previous"

    def stamp(self) -> object:
        """It differs once anything has changed the save."""
        try:
            stat = self.main.stat()
        except OSError:
            return object()
        return stat.st_ino, stat.st_size, stat.st_mtime_ns

    def load(self, *, with_data: bool = True) -> tuple[Save | None, Damage | None]:
        """The newest good copy, and the damage that was passed over to reach it."""
        main = self._open(self.main, with_data)
        if isinstance(main, Save):
            return main, None
        previous = self._open(self.previous, with_data)
        if isinstance(previous, Save):
            return previous, main or Damage(b"", "it is missing")
        return None, main or previous

    def _open(self, path: Path, with_data: bool) -> Save | Damage | None:
        if (raw := disk.read(path, MAX_BYTES)) is None:
            return None
        try:
            return self._parse(path, raw, with_data)
        except KeyError as error:
            return Damage(raw, f"it has no {error}")
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            return Damage(raw, str(error))

    def _parse(self, path: Path, raw: bytes, with_data: bool) -> Save:
        fields = parse(decode(raw)) if with_data else parse_without(decode(raw), "data")
        if not isinstance(fields, dict) or type(form := fields["format"]) is not int:
            raise TypeError("it is not a save file")
        if form > FORMAT:
            raise slot_error(self.name, f"{path} was written by a newer scenekit. Update the game.")
        if type(fields["version"]) is not int:
            raise TypeError("its version is not a whole number")
        saved_at = datetime.fromisoformat(fields["saved_at"]).astimezone(UTC)
        parts = {name: fields.get(name) for name in PARTS} | {"data": fields["data"]}
        if form < 2:
            parts = {name: upgrade(parts[name]) for name in ("summary", "data")}
        return Save(raw, form, fields.get("slot"), fields["version"], saved_at, parts)

    def set_aside(self, raw: bytes) -> None:
        # A copy. A move could take away a good file that another process has just written.
        path = self.folder / f"{self.stem}.json.damaged-{digest(raw)}"
        if raw and not path.exists():
            disk.replace(path, raw)

    def check_version(self, save: Save, version: int) -> None:
        if save.version > version:
            raise slot_error(
                self.name,
                f"it was saved by a newer game (version {save.version}; this is {version}). "
                "Update the game, use another slot, or delete this one.",
            )

    def store(
        self, version: int, text: bytes, parts: dict[str, Any], keep: Collection[str]
    ) -> str | None:
        """`text` is the data. Returns the new file's digest, or `None` if it would be the same."""
        disk.make_folder(self.folder)
        old, damage = self.load(with_data=False)
        if old:
            self.check_version(old, version)
            parts = parts | {name: old.parts.get(name) for name in keep if parts.get(name) is None}
        texts = {name: text_of(part) for name, part in parts.items() if part is not None}
        texts |= {"version": b"%d" % version, "data": text}
        body = _render({name: texts[name] for name in ("version", *PARTS) if name in texts})
        if len(body) > MAX_BYTES - 65536:
            raise TooLarge
        if damage:
            self.set_aside(damage.raw)
        elif old and old.format == FORMAT and old.raw.endswith(body + b"\n}\n"):
            disk.sync_folder(self.folder)  # The write that put it there may have failed at this.
            return None
        elif old:
            disk.replace(self.previous, old.raw)
        head = {"format": FORMAT, "slot": self.name, "saved_at": datetime.now(UTC).isoformat()}
        raw = b"{\n%b,\n%b\n}\n" % (_render({k: text_of(v) for k, v in head.items()}), body)
        disk.replace(self.main, raw)
        disk.sweep(self.folder)
        return digest(raw)

    def delete(self) -> None:
        disk.remove(self.main, self.previous)
