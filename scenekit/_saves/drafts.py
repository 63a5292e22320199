"""What a write is to store: taken on the game's thread, and encoded on the worker."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from scenekit._saves import thumbnails
from scenekit._saves.codec import kinds
from scenekit._saves.codec.errors import Misfit, called
from scenekit._saves.codec.proof import prove
from scenekit._saves.codec.snapshot import Key, Snapshot
from scenekit._saves.codec.writer import STALE_COPY, PlaceWriter, SummaryWriter, Writer
from scenekit._stack.scene import Scene

if TYPE_CHECKING:
    from PIL.Image import Image


@attrs.define(eq=False)
class Order:
    """What the game wants stored. An open slot has a standing one."""

    value: Any
    kind: Any
    summary: Callable[[Any], object] | None = None
    place: bool = False
    thumbnail: bool = False
    game: object = None  # For a standing order: the same until the slot's progress is thrown away.

    @property
    def is_standing(self) -> bool:
        return self.game is not None

    def add(self, other: Order) -> None:
        self.summary = other.summary or self.summary
        self.place, self.thumbnail = self.place or other.place, self.thumbnail or other.thumbnail


class Keys(NamedTuple):
    """Two drafts with the same keys hold the same."""

    value: Key
    summary: Key | None = None
    place: Key | None = None

    def is_news_after(self, older: Keys | None) -> bool:
        """For an open slot, whose summary follows from its value."""
        return older is None or self.value != older.value or self.place not in (None, older.place)


class Draft:
    """An order as it was at one moment. `open_values` are those of the store's open slots."""

    picture: Image | None = None

    def __init__(
        self,
        order: Order,
        scenes: Sequence[Scene],
        open_values: Sequence[object],
        registered: kinds.Registered,
    ) -> None:
        self.scenes, self._kind, self._is_standing = scenes, order.kind, order.is_standing
        self.problems: list[Misfit] = []
        """With a standing order, the value is saved even if its summary or its place cannot be."""
        self.keep = ["place"] * order.place + ["thumbnail"] * order.thumbnail
        """The parts that stay as the file has them, if this draft has none."""
        if order.is_standing:
            self.keep = ["summary", "place", "thumbnail"]
        summary, place = None, []
        with self._part("summary"):
            summary = _summarise(order)
        with self._part("place"):
            _check_fields(scenes, open_values)
            place = list(scenes)
        self._snapshot = Snapshot([order.value, summary, place], registered)
        value_key, summary_key, place_key = self._snapshot.keys
        self.keys = Keys(value_key, summary_key, place_key if place else None)

    def encode(self, version: int) -> tuple[bytes, dict[str, Any]]:
        """The value's text, and the other parts as JSON data."""
        snapshot = self._snapshot
        value, summary, scenes = snapshot.copies()
        cls, writer = snapshot.class_of(value), Writer(snapshot, self._kind)
        is_record = kinds.style_of(cls, snapshot.registered) == "record"
        with called(cls.__name__ if is_record else "value"):
            text = writer.write(value)
            if writer.is_doubtful:
                prove(writer, value, text)
        parts: dict[str, Any] = {"type": kinds.lineage_of(cls) if is_record else None}
        with self._part("summary"):
            parts["summary"] = json.loads(SummaryWriter(snapshot).write(summary))
        with self._part("place"):
            if scenes:
                place = PlaceWriter(snapshot, writer.seen if self._is_standing else ())
                parts["place"] = {"version": version, "scenes": json.loads(place.write(scenes))}
        if self.picture is not None:
            parts["thumbnail"] = thumbnails.encode(self.picture)
        return text, parts

    @contextlib.contextmanager
    def _part(self, name: str) -> Iterator[None]:
        try:
            with called(name):
                yield
        except Misfit as misfit:
            if not self._is_standing:
                raise
            self.problems.append(misfit)


def _summarise(order: Order) -> object:
    try:
        return order.summary(order.value) if order.summary else None
    except Exception as error:
        raise Misfit(f"raised {error!r}") from error


def _check_fields(scenes: Sequence[Scene], open_values: Sequence[object]) -> None:
    """The `PlaceWriter` finds any part of this slot's value. This looks at the other slots too."""
    parts = (part for value in open_values for _, part in _fields_of(value) if _can_change(part))
    taken = set(map(id, (*open_values, *parts)))
    for index, scene in enumerate(scenes):
        for name, value in _fields_of(scene):
            if id(value) in taken:
                raise Misfit(STALE_COPY).within(f"[{index}].{name}")


def _fields_of(value: object) -> list[tuple[str, object]]:
    cls: type = type(value)
    fields = kinds.record_of(cls).fields if kinds.style_of(cls, {}) == "record" else {}
    return [(name, getattr(value, name, None)) for name, field in fields.items() if field.parameter]


def _can_change(value: object) -> bool:
    cls: type = type(value)
    is_record = kinds.style_of(cls, {}) == "record"
    return cls in kinds.MUTABLE or (is_record and not kinds.record_of(cls).is_frozen)
