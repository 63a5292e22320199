import collections
import dataclasses
import datetime
import enum
import json
import math
from pathlib import Path
from typing import Any, NamedTuple

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyglet.math import Vec2

from scenekit import SaveError, SaveStore


class Mood(enum.Enum):
    CALM = "calm"
    WILD = "wild"


@dataclasses.dataclass
class Item:
    name: str
    count: int = 1


Keys = enum.IntFlag("Keys", "RED BLUE")
Colour = enum.StrEnum("Colour", "RED BLUE")
Door = dataclasses.make_dataclass("NotImportable", [("needs", Keys), ("colour", Colour)])


class Cell(NamedTuple):
    x: int
    y: int


@attrs.define
class Hero:
    name: str = "Zoë"
    position: tuple[float, float] = (1.5, 2.0)
    speed: Vec2 = Vec2(1, 2)  # noqa: RUF009
    mood: Mood = Mood.WILD
    seen: set[str] = attrs.Factory(lambda: {"cave", "lake"})
    scores: dict[int, float] = attrs.Factory(lambda: {1: 9.5, 2: math.inf})
    bag: list[Item] = attrs.Factory(lambda: [Item("rope", 2)])
    pet: Item | None = None


@attrs.define
class World:
    tiles: dict[tuple[int, int], Mood]
    extra: dict
    anything: Any
    when: datetime.datetime
    blob: bytes


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        (Hero(), Hero),
        (World({(1, 2): Mood.CALM}, {3: (4, 5)}, {6}, datetime.datetime(2020, 1, 2), b"\0"), World),
        ([Item("a"), Item("b")], list[Item]),
        ({Mood.CALM: Cell(1, 2)}, dict[Mood, Cell]),
        ({1: (2, 3)}, dict[int, tuple[int, int]]),
        ({1: (2, 3), "$set": "\ud800"}, dict),
        (Mood.CALM, Mood),
        ([Keys.RED | Keys.BLUE], list[Keys]),
        (Door(Keys.RED, Colour.RED), Door),
        (collections.defaultdict(int, gold=1), dict),
        (0, int),
    ],
)
async def test_what_is_read_equals_what_was_written(store, value, kind):
    await store.write("slot", value)
    assert await SaveStore(store.directory).read("slot", kind) == value


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
keys = scalars | st.sampled_from(["$dict", "$tuple"]) | st.tuples(scalars) | st.frozensets(scalars)
plain = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(keys, inner) | st.sets(keys)
    ),
    max_leaves=12,
)


@given(value=plain)
async def test_plain_data_comes_back_with_no_type_given(store, value):
    await store.write("slot", [value])
    assert await store.read("slot") == [value]


async def test_a_class_from_inside_a_function_and_with_no_equality(store):
    @attrs.define(eq=False)
    class Local:
        best: float

    await store.write("slot", Local(math.nan))
    assert math.isnan((await store.read("slot", Local)).best)


def endless():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (Hero(bag=[Item("rope", 1.5)]), r"Hero\.bag\[0\]\.count is 1\.5"),
        (World({}, {}, Item("lost"), datetime.datetime.min, b""), r"World\.anything"),
        ({"key": object()}, "object cannot be stored"),
        ([lambda: 1], "cannot be written"),
    ],
)
async def test_a_value_that_cannot_come_back_is_refused(store, value, message):
    await store.write("slot", "old")
    with pytest.raises(SaveError, match=message):
        await store.write("slot", value)
    assert await store.read("slot", str) == "old"


async def test_write_captures_at_the_call_and_read_sees_it(store):
    hero = Hero()
    store.write("slot", hero)
    hero.bag[0].count = 99
    assert await store.read("slot", Hero) == Hero()
    assert await store.read("other", Hero) is None


async def test_the_file_is_readable(store):
    await store.write("slot1", Hero())
    text = (store.directory / "slot1.json").read_text("utf-8")
    assert '"name": "Zoë"' in text
    assert json.loads(text)["data"]["position"] == [1.5, 2.0]


async def test_reading_the_wrong_type_names_the_field(store):
    await store.write("slot", {"count": 3})
    with pytest.raises(SaveError, match=r"Item\.name"):
        await store.read("slot", Item)


async def test_a_save_of_format_1_opens():
    store = SaveStore(Path(__file__).parent / "format-1", version=3)
    assert await store.read("hero", Hero) == Hero()
    assert await store.read("Zoë's notes") == {(1, 2): {3}, 4: frozenset("a"), "t": (-math.inf,)}
    assert [(slot, slot.summary) for slot in await store.slots()] == [
        ("Zoë's notes", None),
        ("hero", {"level": 2}),
    ]
