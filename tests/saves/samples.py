"""A value of every type that each format can store. Run it to write a folder of fixtures."""

import asyncio
import collections
import dataclasses
import datetime as dt
import decimal
import enum
import math
import sys
import uuid
from collections.abc import Mapping, MutableSequence, Sequence
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Final, Generic, Literal, NamedTuple, NewType, TypedDict, TypeVar

import attrs
from pyglet.math import Mat4, Vec2, Vec3

from scenekit import SaveStore

T = TypeVar("T")
Coins = NewType("Coins", int)
Rank = enum.Enum("Rank", "BRONZE SILVER")
Level = enum.IntEnum("Level", "EASY HARD")
Colour = enum.StrEnum("Colour", "RED BLUE")
Keys = enum.IntFlag("Keys", "RED BLUE")
Step = enum.Enum("Step", {"LEFT": (-1, 0), "RIGHT": (1, 0)})
Swapped = enum.Enum("Swapped", {"A": "B", "B": "A"})  # Each value is the other's name.


class Cell(NamedTuple):
    x: int
    y: int


class Door(TypedDict):
    at: tuple[int, int]
    keys: list[str]
    rank: Rank


@dataclasses.dataclass
class Item:
    name: str
    count: int = 1


@dataclasses.dataclass
class Sword(Item):
    edge: int = 3


@attrs.frozen
class Spell:
    mana: int


@attrs.define
class Cat:
    kind: Literal["cat"]
    lives: int


@attrs.define
class Dog:
    kind: Literal["dog"]
    lives: int


@attrs.define
class Box(Generic[T]):
    content: T


@attrs.define
class Quest:
    title: str
    steps: "list[Quest]" = attrs.Factory(list)
    _secret: int = 0
    tags: tuple[str, ...] = attrs.field(default=(), converter=tuple)


def holder(name, /, **fields):
    """A dataclass instance with these `(annotation, value)` fields, and its class."""
    cls = dataclasses.make_dataclass(name, [(key, kind) for key, (kind, _) in fields.items()])
    return cls(*(value for _, value in fields.values())), cls


NOON = dt.datetime(2027, 1, 4, 12, 0, 0, 5)
# Each is the game's own data, and looks like a tag of one format or the other.
LOOKALIKES = [
    *({tag: [1]} for tag in ("$tuple", "$set", "$dict", "$float", "$deque", "$Vec2", "$Counter")),
    *({tag: "AAE="} for tag in ("$bytes", "$date", "$path", "$uuid", "$as", "$value", "$money")),
    {"$type": "samples.Item", "name": "x", "$attributes": {"a": 1}},
    {"$id": 1, "$value": []},
    {"$ref": 1},
]

FORMAT_1 = {
    "plain": (
        [None, True, 0, -(2**70), 1.5, math.inf, "Zoë\n\ud800", [], {}, (1, (2,)), {1, "a"},
         frozenset({(1, 2)}), {1: "a", (1, 2): "b", None: "c", 1.5: "d", "1": "e"}],
        Any,
    ),
    "lookalikes": (LOOKALIKES, Any),
    "lookalike-fields": holder("Notes", notes=(list[dict], LOOKALIKES), any=(Any, LOOKALIKES[-3])),
    "simple": holder(
        "Simple",
        data=(bytes, b"\0\xff"),
        empty=(bytes, b""),
        when=(dt.datetime, NOON),
        aware=(dt.datetime, NOON.replace(tzinfo=dt.timezone(dt.timedelta(hours=2)))),
        day=(dt.date | None, NOON.date()),
        path=(Path, Path("maps/cave.txt")),
        coins=(Coins, 5),
        final=(Final[int], 6),
        noted=(Annotated[tuple[int, int], "x"], (1, 2)),
        either=(list[int | str | None], [1, "1", None]),
        mode=(Literal["a", 1], "a"),
        best=(float, -math.inf),
    ),
    "enums": holder(
        "Enums",
        rank=(Rank, Rank.SILVER),
        level=(Level, Level.HARD),
        colour=(Colour | None, Colour.BLUE),
        keys=(list[Keys], [Keys.RED | Keys.BLUE, Keys(0)]),
        swapped=(Swapped, Swapped.A),
        literal=(Literal[Rank.BRONZE], Rank.BRONZE),
        by_colour=(dict[Colour, int], {Colour.RED: 1}),
    ),
    "enum-keys": holder(
        "EnumKeys",
        step=(Step, Step.LEFT),
        by_rank=(dict[Rank, int], {Rank.SILVER: 1}),
        by_level=(dict[Level, tuple[int, ...]], {Level.EASY: (1, 2)}),
        seen=(set[Rank], {Rank.BRONZE}),
    ),
    "containers": holder(
        "Containers",
        pair=(tuple[int, str], (1, "a")),
        many=(tuple[float, ...], (1.5, 2.5)),
        seen=(set[tuple[int, int]], {(1, 2)}),
        frozen=(frozenset[str], frozenset("ab")),
        by_number=(dict[int, str], {-1: "a"}),
        by_day=(dict[dt.date, int], {NOON.date(): 1}),
        by_pair=(dict[tuple[int, int], Item], {(1, 2): Item("rope")}),
        queue=(collections.deque[int], collections.deque([1, 2])),
        counts=(collections.Counter[str], collections.Counter("aab")),
        groups=(collections.defaultdict[str, list[int]], collections.defaultdict(list, a=[1])),
        ordered=(collections.OrderedDict[str, int], collections.OrderedDict(b=1, a=2)),
        sequence=(Sequence[int], (1, 2)),
        mutable=(MutableSequence[int], [1, 2]),
        mapping=(Mapping[str, int], {"a": 1}),
        door=(Door, {"at": (1, 2), "keys": ["a"], "rank": Rank.SILVER}),
        cell=(Cell, Cell(1, 2)),
        at=(Vec2, Vec2(1.0, 2.5)),
        trail=(list[Vec3], [Vec3(1.0, 2.0, 3.0)]),
        view=(Mat4, Mat4()),
    ),
    "classes": holder(
        "Classes",
        bag=(list[Item], [Item("rope", 2)]),
        pet=(Item | None, None),
        either=(list[Item | Spell], [Spell(3), Item("key")]),
        pets=(list[Cat | Dog], [Dog("dog", 1), Cat("cat", 9)]),
        box=(Box[Item], Box(Item("gem"))),
        quest=(Quest, Quest("a", [Quest("b", secret=4, tags=["x"])])),
        anything=(Any, {3: (4, 5), "set": {6}}),
    ),
    "list-of-classes": ([Item("a"), Item("b")], list[Item]),
    "dict-of-classes": ({Rank.SILVER: Cell(1, 2)}, dict[Rank, Cell]),
    "an-enum": (Rank.SILVER, Rank),
    "a-date": (NOON, dt.datetime),
    "a-vector": (Vec2(1.0, 2.0), Vec2),
}  # fmt: skip

# Format 1 took these, and gave back an equal value of the annotated class.
EQUALS = holder(
    "Equals",
    hp=(int, 8.0),
    kills=(int, True),
    flag=(bool, 1),
    at=(Vec2, (1, 2)),
    seen=(set[int], frozenset({1})),
    counts=(collections.Counter[str], {"a": 1}),
)

_SWORD = Sword("Sting")
_SWORD.owner = "me"

FORMAT_2 = FORMAT_1 | {
    "more": holder(
        "More",
        bag=(list[Item], [_SWORD]),
        hand=(Item, _SWORD),
        simple=(
            Any,
            [bytearray(b"a"), 1j, dt.time(1, 2), dt.timedelta(-1, 2, 3), uuid.UUID(int=1),
             decimal.Decimal("1.10"), PureWindowsPath("c:/a"), NOON.replace(fold=1), Vec2(1, 2)],
        ),
        by_spell=(dict[Spell, set[Cell]], {Spell(1): {Cell(1, 2)}}),
        recent=(collections.deque[str], collections.deque("ab", maxlen=2)),
        kills=(dict[str, int], collections.defaultdict(lambda: 7, bat=1)),
        either=(list[Rank | Cell | str], [Rank.SILVER, Cell(1, 2), "SILVER"]),
    ),
}  # fmt: skip


async def write(folder):
    store = SaveStore(folder)
    for slot, (value, _) in (FORMAT_1 if folder.endswith("1") else FORMAT_2).items():
        await store.write(slot, value, summary={"about": (slot, LOOKALIKES[-1])})
    await store.write("equals", EQUALS[0])


if __name__ == "__main__":
    asyncio.run(write(sys.argv[1]))
