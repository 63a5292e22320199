"""What a save holds, on its way to a file's parts and back: a value, a summary and a place."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import attrs

from scenekit._saves import thumbnails
from scenekit._saves.codec import kinds
from scenekit._saves.codec.errors import Misfit
from scenekit._saves.codec.plain import Plain
from scenekit._saves.codec.proof import prove
from scenekit._saves.codec.reader import Reader
from scenekit._saves.codec.shapes import Schema
from scenekit._saves.codec.snapshot import Key, Snapshot
from scenekit._saves.codec.untagged import Origin
from scenekit._saves.codec.writer import PlaceWriter, SummaryWriter, Writer
from scenekit._saves.files import Save
from scenekit._stack.scene import Scene

if TYPE_CHECKING:
    from PIL.Image import Image

Migrations: TypeAlias = Mapping[int, Callable[[Any], Any]]
PLACE = list[Scene]


class Keys(NamedTuple):
    """Two drafts with the same keys hold the same."""

    value: Key
    summary: Key | None = None
    place: Key | None = None


@attrs.define(eq=False)
class Draft:
    """What one write is to store, as it was at the call."""

    snapshot: Snapshot  # Of the value, the summary and the scenes.
    keys: Keys
    kind: Any
    is_live: bool  # Then the value is saved even if its summary or its place cannot be.
    keep: Sequence[str] = ()  # The parts that stay as the file has them, if this has none.
    picture: Image | None = None
    problems: list[Exception] = attrs.Factory(list)

    def encode(self, version: int) -> tuple[bytes, dict[str, Any]]:
        """The value's text, and the other parts as JSON data."""
        snapshot = self.snapshot
        value, summary, scenes = snapshot.copies()
        cls, writer = snapshot.class_of(value), Writer(snapshot, self.kind)
        is_record = kinds.style_of(cls, snapshot.registered) == "record"
        with _called(cls.__name__ if is_record else "value"):
            text = writer.write(value)
            if writer.is_doubtful:
                prove(text, writer.root, writer.schema, snapshot, value)
        parts: dict[str, Any] = {}
        if is_record:
            parts["type"] = kinds.lineage_of(cls)
        with self._part("summary"):
            parts["summary"] = json.loads(SummaryWriter(snapshot).write(summary))
        with self._part("place"):
            if scenes:
                place = PlaceWriter(snapshot, PLACE, writer.seen if self.is_live else ())
                parts["place"] = {"version": version, "scenes": json.loads(place.write(scenes))}
        if self.picture is not None:
            parts["thumbnail"] = thumbnails.encode(self.picture)
        return text, parts

    @contextlib.contextmanager
    def _part(self, name: str) -> Iterator[None]:
        try:
            with _called(name):
                yield
        except Misfit as misfit:
            if not self.is_live:
                raise
            self.problems.append(misfit)


@contextlib.contextmanager
def _called(name: str) -> Iterator[None]:
    try:
        yield
    except Misfit as misfit:
        misfit.within(name)
        raise


def read_value(
    save: Save, kind: Any, registered: kinds.Registered, version: int, migrations: Migrations
) -> Any:
    versions = range(save.version, version)
    for old in versions:
        if old not in migrations:
            raise LookupError(f"it is version {old}. Add migrations[{old}] to read it")
    name = kind.__name__ if isinstance(kind, type) and kind is not Any else "value"
    with _called(name):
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
    with _called("place"):
        plain = Plain(place.get("scenes"), is_final=not versions)
    data = _migrate(plain, "place_migrations", migrations, versions)

    def make() -> list[Any]:
        origin = Origin.MIGRATION if versions else Origin.FILE
        with _called("place"):
            return list(Reader(Schema(PLACE, registered), plain.shared, origin).read(data))

    return make


def _migrate(plain: Plain, called: str, migrations: Migrations, versions: Sequence[int]) -> Any:
    data = plain.data
    for old in versions:
        try:
            data = migrations[old](data)
        except Exception as error:
            name = getattr(migrations[old], "__name__", "function")
            raise RuntimeError(f"{called}[{old}], {name}, raised {error!r}") from error
        if data is None:
            raise ValueError(f"{called}[{old}] returned nothing. Return the new data")
    if data is not plain.data and isinstance(data, dict) and id(plain.data) in plain.shared:
        # Its parts refer back to the old dict.
        plain.data.clear()
        plain.data.update(data)
        return plain.data
    return data
