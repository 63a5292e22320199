"""A file's parts as a value, a summary and a place, through the game's migrations."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from scenekit._saves.codec import kinds
from scenekit._saves.codec.errors import called
from scenekit._saves.codec.plain import Plain
from scenekit._saves.codec.reader import Reader
from scenekit._saves.codec.shapes import Schema
from scenekit._saves.codec.untagged import Origin
from scenekit._saves.files import Save

Migrations: TypeAlias = Mapping[int, Callable[[Any], Any]]


def read_value(
    save: Save, kind: Any, registered: kinds.Registered, version: int, migrations: Migrations
) -> Any:
    versions = range(save.version, version)
    for old in versions:
        if old not in migrations:
            raise LookupError(f"it is version {old}. Add migrations[{old}] to read it")
    name = kind.__name__ if isinstance(kind, type) and kind is not Any else "value"
    with called(name):
        plain = Plain(save.parts["data"], is_final=not versions)
        data = _migrate(plain, "migrations", migrations, versions)
        origin = Origin.MIGRATION if versions else Origin.FILE
        reader = Reader(
            Schema(kind, registered), plain.shared, Origin.FORMAT_1 if save.format < 2 else origin
        )
        lineage = save.parts.get("type")
        return reader.read(data, list(map(str, lineage)) if isinstance(lineage, list) else ())


def read_summary(save: Save, registered: kinds.Registered) -> Any:
    plain = Plain(save.parts.get("summary"), is_final=True)
    return Reader(Schema(Any, registered), plain.shared, Origin.FILE).read(plain.data)


def read_place(
    save: Save | None, registered: kinds.Registered, version: int, migrations: Migrations
) -> Callable[[], list[Any]]:
    """A function that makes the scenes, for the game's thread. A constructor may need OpenGL."""
    if save is None or (place := save.parts.get("place")) is None:
        return list
    if not isinstance(place, dict) or type(place.get("version")) is not int:
        raise ValueError("its version is not a whole number. Correct the file")
    # A place that was kept, from the title screen, may be older than the value beside it.
    versions = sorted(old for old in migrations if place["version"] <= old < version)
    with called("place"):
        plain = Plain(place.get("scenes"), is_final=not versions)
    data = _migrate(plain, "place_migrations", migrations, versions)

    def make() -> list[Any]:
        origin = Origin.MIGRATION if versions else Origin.FILE
        with called("place"):
            return list(Reader(Schema(kinds.PLACE, registered), plain.shared, origin).read(data))

    return make


def _migrate(plain: Plain, option: str, migrations: Migrations, versions: Sequence[int]) -> Any:
    data = plain.data
    for old in versions:
        try:
            data = migrations[old](data)
        except Exception as error:
            name = getattr(migrations[old], "__name__", "function")
            raise RuntimeError(f"{option}[{old}], {name}, raised {error!r}") from error
        if data is None:
            raise ValueError(f"{option}[{old}] returned nothing. Return the new data")
    if data is not plain.data and isinstance(data, dict) and id(plain.data) in plain.shared:
        # Its parts refer back to the old dict.
        plain.data.clear()
        plain.data.update(data)
        return plain.data
    return data
