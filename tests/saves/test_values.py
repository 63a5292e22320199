"""What comes back, what is refused, and what is never misread."""

import abc
import collections
import dataclasses
import datetime as dt
import enum
import functools
import itertools
import math
import random
import threading
import tracemalloc
import zoneinfo
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

import attrs
import pytest
from pyglet.math import Vec2, Vec3
from same import describe
from samples import Box, Cell, Item, Keys, Level, Rank, Spell, Sword, holder

from scenekit import SaveError, SaveStore

if TYPE_CHECKING:
    pass

T = TypeVar("T")


def saved(kind, value):
    return holder("Save", field=(kind, value))


async def round_trip(store, value, kind=None):
    await store.write("slot", value)
    return await store.read("slot", kind or type(value))


class Effect(abc.ABC):  # noqa: B024
    pass


@dataclasses.dataclass
class Burn(Effect):
    turns: int


@attrs.define
class Chest(Box[list[T]], Generic[T]):
    is_open: bool = False


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (list[Effect], [Burn(2)]),
        (Chest[Item], Chest([Sword("Sting")])),
        (Sequence[Item], (Item("a"),)),
        (Iterable[int], {1}),
        (dict[str, object], {"a": (1, Vec2(1, 2))}),
        (tuple[float, float], Vec2(1, 2)),
        (tuple[int, int] | tuple[int, int, int], (1, 2, 3)),
        (tuple[()], ()),
        (float, 3),
        (float, math.nan),
        (Rank | str, "SILVER"),
        (Keys, Keys(9)),
        (dict[Rank, Cell], {Rank.SILVER: Cell(1, 2)}),
        (dict[int | str, int], {1: 1, "1": 2}),
        (dict[str, Any], collections.defaultdict(lambda: collections.defaultdict(int))),
        (dict[str, Any], collections.defaultdict(functools.partial(collections.deque, maxlen=2))),
        (dict[str, Spell], collections.defaultdict(Spell)),
        ("list[Sprite] | None", None),
        (dt.datetime, dt.datetime(2027, 1, 1, tzinfo=dt.timezone(dt.timedelta(hours=1), "CET"))),
    ],
)
async def test_a_field_comes_back_the_same(store, kind, value):
    value, cls = saved(kind, value)
    assert describe(await round_trip(store, value, cls)) == describe(value)


async def test_a_time_zone_keeps_its_rules(store):
    if "Europe/Paris" not in zoneinfo.available_timezones():
        pytest.skip("This machine has no time zones.")
    moment = dt.datetime(2026, 10, 25, 2, 30, tzinfo=zoneinfo.ZoneInfo("Europe/Paris"), fold=1)
    assert repr(await round_trip(store, moment)) == repr(moment)


@pytest.mark.parametrize(
    ("value", "kind"),
    [(Sword("Sting"), Item), (Box(Sword("a")), Box[Item]), (Item("a"), Item | Spell | None)],
)
async def test_the_value_itself_may_be_of_a_subclass_or_a_union(store, value, kind):
    assert await round_trip(store, value, kind) == value


async def test_two_classes_with_one_name(store):
    other = attrs.make_class("Item", ["weight"])
    for value in ([Item("a"), other(2)], [other(2), Item("a")]):
        assert await round_trip(store, value, list[Item | other]) == value
    assert await round_trip(store, (Item("a"), None), tuple[Item, other | None]) == (
        Item("a"),
        None,
    )


async def test_a_subclass_that_is_gone_is_not_read_as_its_base(store):
    await store.write("slot", Sword("Sting"))
    path = store.directory / "slot.json"
    path.write_text(path.read_text().replace("Sword", "Axe"))
    with pytest.raises(SaveError, match="Axe"):
        await store.read("slot", Item)


@attrs.define(eq=False)
class Room:
    exits: "set[Room]" = attrs.Factory(set)
    all: "list[Room] | None" = None


async def test_objects_may_refer_to_each_other(store):
    hall, cave = rooms = [Room(), Room()]
    hall.exits, cave.exits, cave.all = {cave}, {hall}, rooms
    hall, cave = rooms = await round_trip(store, rooms, list[Room])
    assert (hall.exits, cave.exits, cave.all is rooms) == ({cave}, {hall}, True)


async def test_a_shared_object_survives_a_migration_and_the_removal_of_its_first_field(store):
    sword = Sword("Sting")
    await store.write("slot", holder("A", old=(Item, sword), a=(Item, sword), b=(Any, sword))[0])
    _, newer = holder("A", a=(Item, None), b=(Item, None))
    for options in ({}, {"version": 2, "migrations": {1: lambda old: {**old}}}):
        read = await SaveStore(store.directory, **options).read("slot", newer)
        assert (read.a, read.a is read.b) == (sword, True)


@dataclasses.dataclass
class Hero:
    hp: int = 10
    items: list[Item] = dataclasses.field(default_factory=list)
    kills: int = dataclasses.field(default=0, init=False)
    later: int = dataclasses.field(init=False)
    coins = 0

    def __post_init__(self):
        self.hp, self.bag = 10, []
        self._lock, self._by_name = threading.Lock(), {item.name: item for item in self.items}

    @functools.cached_property
    def weight(self):
        return len(self.items)


async def test_a_constructor_runs_but_resets_nothing(store, caplog):
    hero = Hero(items=[Item("rope")])
    hero.hp, hero.kills, hero.coins, hero.bag, hero.sprite = 3, 4, 50, [Sword("a")], object()
    assert hero.weight == 1
    read = await round_trip(store, hero)
    assert (read.hp, read.kills, read.coins, read.bag) == (3, 4, 50, [Sword("a")])
    assert read._by_name["rope"] is read.items[0]
    assert {"later", "sprite", "weight"}.isdisjoint(vars(read))
    assert "Hero.sprite is left out" in caplog.text


@attrs.define(eq=False)
class Member:
    name: str
    friends: "set[Member]" = attrs.Factory(set)
    cents: int = attrs.field(default=0, converter=lambda whole: whole * 100)
    _on_hurt: list = attrs.field(init=False, factory=list)

    def __hash__(self):
        return hash(self.name)


class Boss(Member):
    __slots__ = ("phase",)


@dataclasses.dataclass
class Party:
    members: list[Member]

    def __post_init__(self):
        self.callbacks = {"hurt": print, "count": 0}
        self.members[0].name = "leader"


@pytest.mark.parametrize("version", [1, 2], ids=["as it is", "through a migration"])
async def test_what_constructors_and_converters_do_is_not_done_twice(store, version):
    party = Party([Member("a", cents=2), one := Member("b"), two := Boss("c")])
    party.members[0].name, party.callbacks["count"], two.phase = "renamed", 1, 2
    one.friends.add(two), two.friends.add(one), one._on_hurt.append(print)
    await store.write("slot", party)
    newer = SaveStore(store.directory, version=version, migrations={1: dict})
    first, one, two = (await newer.read("slot", Party)).members
    assert (first.name, first.cents, two.phase, one._on_hurt) == ("renamed", 200, 2, [])
    assert (two in one.friends, one in two.friends) == (True, True)


async def test_a_migration_can_rename_the_values_own_class(store):
    await store.write("slot", type("Axe", (Box,), {})(1))
    rename = {1: lambda old: {"$type": "Chest", "content": [old["content"]]}}
    assert await SaveStore(store.directory, version=2, migrations=rename).read(
        "slot", Box
    ) == Chest([1])


async def test_an_attribute_that_has_become_a_field_keeps_its_value(store):
    item = Item("a")
    item.worth = 5
    _, newer = holder("Item", name=(str, ""), count=(int, 0), worth=(int, 0))
    assert (await round_trip(store, item, newer)).worth == 5


def load_dice(state):
    dice = random.Random()
    dice.setstate(state)
    return dice


async def test_a_registered_type(store):
    store.register(random.Random, random.Random.getstate, load_dice)
    dice = random.Random(1)
    await store.write("slot", [dice, dice], summary=dice)
    one, two = await store.read("slot", list[random.Random])
    assert (one is two, one.random()) == (True, dice.random())
    assert isinstance((await store.slots())[0].summary, random.Random)
    store.register(random.Random, random.Random.getstate, lambda state: random.Random())
    with pytest.raises(SaveError, match=r"value\[0\].* would come back changed"):
        await store.write("slot", [dice])


async def test_a_summary_keeps_simple_values_and_flattens_the_games_classes(store):
    simple = {"at": Vec2(1, 2), "when": dt.date.min, "icon": b"\x89", 1: {(2,)}}
    await store.write("slot", 1, summary=[simple, Sword("a"), Rank.SILVER, Cell(1, 2)])
    expected = [simple, {"name": "a", "count": 1, "edge": 3}, 2, (1, 2)]
    assert describe((await store.slots())[0].summary) == describe(expected)


async def test_an_untyped_read_gives_plain_data_or_asks_for_the_type(store):
    assert await round_trip(store, Item("a"), Any) == {"name": "a", "count": 1}
    for value in ({"hand": Item("a")}, [Rank.SILVER]):
        with pytest.raises(SaveError, match="Pass the value's type"):
            await round_trip(store, value, Any)


@dataclasses.dataclass
class Greedy:
    log: list[str]

    def __post_init__(self):
        self.log.append("made")


@dataclasses.dataclass
class Seeded:
    seed: dataclasses.InitVar[int]


@attrs.define
class Checked:
    hp: int = attrs.field(validator=attrs.validators.gt(0), on_setattr=attrs.setters.NO_OP)


def dead():
    checked = Checked(1)
    checked.hp = 0
    return checked


def chain(length):
    return functools.reduce(lambda inner, _: [inner], range(length), [])


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        (list[Item], [Item("a", 1.5)], r"\[0\]\.count is 1\.5, but is annotated int"),
        (str, None, " is None, but is annotated str"),
        (list[int], (1,), r" is \(1,\), but is annotated list\[int\]"),
        (tuple[int, int], (1, 2, 3), " has 3 items"),
        (Literal["a"], "b", " is 'b', but its annotation allows only 'a'"),
        (Any, {"a": Item("b")}, r"\['a'\] is a Item, which no annotation leads to"),
        (int, Level.EASY, " is a Level, which no annotation leads to"),
        (object, object(), " is refused, as the type object cannot be stored"),
        (Any, [lambda: 1], r"\[0\] is refused, as the type function"),
        (Any, random.Random(), r" is refused.*saves\.register\(Random, dump, load\)"),
        (dict, collections.defaultdict(itertools.count().__next__), " .* default_factory"),
        (dict, collections.defaultdict(lambda: random.randint(0, 0)), " .* default_factory"),
        (Greedy, Greedy([]), r"\.log would come back changed"),
        (Seeded, Seeded(1), " is a Seeded, whose constructor takes 'seed'"),
        (Checked, dead(), r" cannot be made: Checked\(\) raised"),
        (Any, chain(150), r"\[0\].* is nested more than 100 deep"),
    ],
)
async def test_what_could_not_come_back_is_refused_by_its_path(store, kind, value, message):
    await store.write("slot", "old")
    with pytest.raises(SaveError, match=r"Save\.field" + message):
        await store.write("slot", saved(kind, value)[0])
    assert await store.read("slot", str) == "old"


@pytest.mark.parametrize(
    "make",
    [
        lambda: {"notes": ["x" * 1_000_000] * 1000},
        lambda: [[0.5] * 1000 for _ in range(8000)],
        lambda: saved(bytes, bytes(70 << 20))[0],
    ],
    ids=["one text many times", "numbers", "bytes"],
)
async def test_a_value_over_the_limit_is_refused_in_little_memory(store, make):
    value = make()
    tracemalloc.start()
    try:
        with pytest.raises(SaveError, match="over 64 MB"):
            await store.write("slot", value)
        assert tracemalloc.get_traced_memory()[1] < 80 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("stored", "kind"),
    [
        *(("false", bool), (1, bool), (True, int), (3.0, int), ("3", int), (None, str)),
        *(("sword", list[str]), ({"a": 1}, list[str]), ([1, 1], set[int]), ("2027-01-04", dt.date)),
        *((Vec3(1, 2, 3), Vec2), (Vec2(1, 2), Vec3), (2, Rank), ("GOLD", Rank), ("a", bytes)),
    ],
)
async def test_read_never_coerces(store, stored, kind):
    with pytest.raises(SaveError, match=r"Save\.field"):
        await round_trip(store, saved(type(stored), stored)[0], saved(kind, None)[1])


async def test_an_enum_member_keeps_its_meaning_when_one_is_added(store):
    old, new = enum.Enum("Loot", "SWORD SHIELD"), enum.Enum("Loot", "BOW SWORD SHIELD")
    read = await round_trip(store, saved(old, old.SWORD)[0], saved(new, None)[1])
    assert read.field is new.SWORD


async def test_fields_that_come_and_go(store):
    def version(*names):
        return attrs.make_class("Progress", {name: attrs.field(default=0) for name in names})

    old = version("level", "coins")(2, 950)
    assert attrs.astuple(await round_trip(store, old, version("coins", "gems", "level"))) == (
        950,
        0,
        2,
    )
    assert attrs.astuple(await round_trip(store, old, version("level"))) == (2,)
    with pytest.raises(SaveError, match=r"'coins'.*'gold'.*migration"):
        await round_trip(store, old, version("level", "gold"))
    with pytest.raises(SaveError, match=r"Item\.name is missing"):
        await round_trip(store, {"count": 3}, Item)


async def test_a_migration_may_return_real_objects_values_and_equal_numbers(store):
    await store.write("slot", {"half": 8})
    value, kind = holder(
        "New",
        item=(Item, Sword("a")),
        rank=(Rank, Rank.SILVER),
        hp=(int, 4),
        a=(list, []),
        b=(list, []),
    )
    lists = dict.fromkeys("ab", value.a[:])
    change = {1: lambda old: {"item": Sword("a"), "rank": 2, "hp": old["half"] / 2} | lists}
    read = await SaveStore(store.directory, version=2, migrations=change).read("slot", kind)
    assert describe(read) == describe(value)


async def test_write_captures_at_the_call_and_read_sees_it(store):
    value = [Item("a"), bytearray(200_000)]
    store.write("slot", value)
    value[0].count = value[1][0] = 99
    assert await store.read("slot", list[Item | bytearray]) == [Item("a"), bytearray(200_000)]
    assert await store.read("other", Item) is None
