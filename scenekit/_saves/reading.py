"""A file's parts as a value, a summary and a place, through the game's migrations."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from scenekit._saves.codec import kinds
from scenekit._saves.codec.errors import Misfit, called
from scenekit._saves.codec.plain import Plain
from scenekit._saves.codec.reader import Reader
from scenekit._saves.codec.shapes import Schema
from scenekit._saves.codec.untagged import Origin
from scenekit._saves.files import Save

Migrations: TypeAlias = Mapping[int, Callable[..., Any]]


class Steps(NamedTuple):
    """The migrations of one slot's value, or of its place."""

    option: str  # What the game passed them as.
    migrations: Migrations
    slot: str
    version: int  # The one that they lead to.

    def run(self, plain: Plain, versions: Sequence[int]) -> Any:
        data = plain.data
        for old in versions:
            migrate = self.migrations[old]
            try:
                data = migrate(data, self.slot) if _needs_two(migrate) else migrate(data)
            except Exception as error:
                name = getattr(migrate, "__name__", "function")
                raise RuntimeError(f"{self.option}[{old}], {name}, raised {error!r}") from error
            if data is None:
                raise ValueError(f"{self.option}[{old}] returned nothing. Return the new data")
        if data is not plain.data and isinstance(data, dict) and id(plain.data) in plain.shared:
            # Its parts refer back to the old dict.
            plain.data.clear()
            plain.data.update(data)
            return plain.data
        return data


def _needs_two(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return True
    except ValueError:  # A built-in that does not say.
        pass
    return False


def read_value(save: Save, kind: Any, registered: kinds.Registered, steps: Steps) -> Any:
    versions = range(save.version, steps.version)
    for old in versions:
        if old not in steps.migrations:
            raise LookupError(f"it is version {old}. Add migrations[{old}] to read it")
    origin = Origin.FORMAT_1 if save.format < 2 else Origin.MIGRATION if versions else Origin.FILE
    lineage = save.parts.get("type")
    with called(kind.__name__ if isinstance(kind, type) and kind is not Any else "value"):
        plain = Plain(save.parts["data"], is_final=not versions)
        data = steps.run(plain, versions)
        reader = Reader(Schema(kind, registered), plain.shared, origin)
        return reader.read(data, list(map(str, lineage)) if isinstance(lineage, list) else ())


def read_summary(save: Save, registered: kinds.Registered) -> Any:
    plain = Plain(save.parts.get("summary"), is_final=True)
    return Reader(Schema(Any, registered), plain.shared, Origin.FILE).read(plain.data)


def read_place(
    save: Save | None, registered: kinds.Registered, steps: Steps
) -> Callable[[], list[Any]]:
    """A function that makes the scenes, for the game's thread. A constructor may need OpenGL."""
    if save is None or (place := save.parts.get("place")) is None:
        return list
    if not isinstance(place, dict) or type(place.get("version")) is not int:
        raise ValueError("its version is not a whole number. Correct the file")
    # A place that was kept, at the title screen, may be older than the value beside it.
    versions = sorted(old for old in steps.migrations if place["version"] <= old < steps.version)
    with called("place"):
        plain = Plain(place.get("scenes"), is_final=not versions)
    data = steps.run(plain, versions)

    def make() -> list[Any]:
        origin = Origin.MIGRATION if versions else Origin.FILE
        try:
            return list(Reader(Schema(kinds.PLACE, registered), plain.shared, origin).read(data))
        except Misfit as misfit:
            advice = "A scene must be restorable, and its migrations go in place_migrations"
            raise ValueError(f"place{misfit}. {advice}") from misfit

    return make
