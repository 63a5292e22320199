"""Generated classes, values and damage."""

import collections
import contextlib
import dataclasses
import datetime as dt
import decimal
import enum
import functools
import itertools
import json
import operator
import uuid
from pathlib import Path
from typing import Any, Literal

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyglet.math import Vec2
from same import describe
from samples import FORMAT_2, Box, Cell, Item, Keys, Rank, Spell, Sword

from scenekit import SaveError, SaveStore

TEXT = st.text(max_size=4) | st.sampled_from(["$type", "$ref", "$set", "SILVER", "1", "\ud800"])
HASHABLE = {
    int: st.integers(),
    bool: st.booleans(),
    str: TEXT,
    float: st.floats(allow_nan=False) | st.integers(-3, 3),
    type(None): st.none(),
    bytes: st.binary(max_size=3),
    dt.datetime: st.datetimes(timezones=st.none() | st.just(dt.UTC)),
    dt.date: st.dates(),
    dt.time: st.times(),
    dt.timedelta: st.timedeltas(),
    uuid.UUID: st.uuids(),
    decimal.Decimal: st.decimals(allow_nan=False),
    Path: st.sampled_from([Path(), Path("a/b c")]),
    Vec2: st.builds(Vec2, st.integers(), st.floats(allow_nan=False)),
    Rank: st.sampled_from(Rank),
    Keys: st.integers(0, 15).map(Keys),
    Cell: st.builds(Cell),
    Spell: st.builds(Spell),
    Literal["a", 2]: st.sampled_from(["a", 2]),
}
_numbers = itertools.count()

# Each of these draws an annotation, together with a strategy for its values.
hashables = st.recursive(
    st.sampled_from(list(HASHABLE.items())),
    lambda inner: st.one_of(
        st.builds(lambda a, b: (tuple[a[0], b[0]], st.tuples(a[1], b[1])), inner, inner),
        st.builds(lambda a, b: (a[0] | b[0], a[1] | b[1]), inner, inner),
        inner.map(lambda a: (frozenset[a[0]], st.frozensets(a[1], max_size=2))),
    ),
    max_leaves=2,
)


def collection(cls, item):
    annotation = tuple[item[0], ...] if cls is tuple else cls[item[0]]
    return annotation, st.lists(item[1], max_size=3).map(cls)


def mapping(cls, key, item):
    make = functools.partial(cls, list) if cls is collections.defaultdict else cls
    return dict[key[0], item[0]], st.dictionaries(key[1], item[1], max_size=3).map(make)


def make_class(style, fields, bases=()):
    name, kinds = f"Class{next(_numbers)}", {f"f{next(_numbers)}": kind for kind, _ in fields}
    if style == "dataclass":
        return dataclasses.make_dataclass(name, kinds.items(), bases=bases)
    made = {key: attrs.field(type=kind) for key, kind in kinds.items()}
    return attrs.make_class(name, made, bases=bases or (object,), slots=style == "slots")


def family(style, own, added):
    """A class, whose values may be of a subclass."""
    base = make_class(style, own)
    derived = make_class(style, added, (base,))
    values = [value for _, value in own + added]
    return base, st.builds(base, *values[: len(own)]) | st.builds(derived, *values)


def extend(inner):
    fields = st.lists(inner, min_size=1, max_size=3)
    mappings = st.sampled_from([dict, collections.OrderedDict, collections.defaultdict])
    return st.one_of(
        st.builds(collection, st.sampled_from([list, tuple, collections.deque]), inner),
        st.builds(collection, st.just(set), hashables),
        st.builds(mapping, mappings, hashables, inner),
        st.builds(family, st.sampled_from(["dataclass", "attrs", "slots"]), fields, fields),
        st.builds(lambda a, b: (a[0] | b[0], a[1] | b[1]), inner, inner),
        inner.map(lambda a: (Box[a[0]], st.builds(Box, a[1]))),
        inner.map(lambda a: (list[a[0]], a[1].map(lambda shared: [shared, shared]))),
    )


typed = st.recursive(hashables, extend, max_leaves=5)


@settings(max_examples=250)
@given(data=st.data(), pair=typed, is_field=st.booleans())
async def test_a_value_that_suits_its_type_comes_back_the_same(store, data, pair, is_field):
    kind, value = pair[0], data.draw(pair[1])
    if is_field:
        kind = make_class("dataclass", [pair])
        value = kind(value)
    await store.write("a", value)
    assert describe(await store.read("a", kind)) == describe(value)


class Sprite:
    pass


strays = st.sampled_from([Sprite(), len, range(3), enum.Enum("Lost", "A").A, Item("x"), 8.0, True])


@settings(max_examples=250)
@given(data=st.data(), pair=typed, other=typed, is_any=st.booleans())
async def test_any_other_value_comes_back_the_same_or_is_refused_by_its_path(
    store, data, pair, other, is_any
):
    kind = dataclasses.make_dataclass("Save", [("things", list[Any if is_any else pair[0]])])
    value = kind([data.draw(pair[1] if not is_any else st.none()), data.draw(other[1] | strays)])
    await store.write("a", "old")
    try:
        await store.write("a", value)
    except SaveError as error:
        assert "Save.things[1]" in str(error)  # noqa: PT017  Either outcome may be right.
        assert await store.read("a") == "old"
    else:
        assert describe(await store.read("a", kind)) == describe(value)


@dataclasses.dataclass
class Trap:
    """No annotation leads here."""

    made = []

    def __new__(cls):
        Trap.made.append(cls)

    def __post_init__(self):
        Trap.made.append(self)


def places(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from places(data[key], (*path, key))


TAGS = ["$type", "$id", "$ref", "$value", "$as", "$attributes", "$dict", "$set", "$tuple", "$deque"]
TAGS += ["$defaultdict", "$factory", "$default", "$Vec2", "$datetime", "$timedelta", "$bytes", "x"]
NAMES = ["test_properties.Trap", "Trap", "os.system", "Sword", "Rank", "Cell", "SILVER", "list"]
junk = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | st.floats() | st.sampled_from(NAMES),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(TAGS), inner),
    max_leaves=5,
)


@settings(max_examples=400)
@given(data=st.data(), slot=st.sampled_from(sorted(FORMAT_2)), form=st.sampled_from([1, 2]))
async def test_a_mutated_file_gives_an_error_or_a_valid_value(store, data, slot, form):
    source = Path(__file__).parent / "fixtures" / f"format-{form}" / f"{slot}.json"
    if not source.exists():
        return
    save, kind = json.loads(source.read_text("utf-8")), FORMAT_2[slot][1]
    for _ in range(data.draw(st.integers(1, 2))):
        *path, last = data.draw(st.sampled_from(list(places(save))[1:]))
        parent, change = functools.reduce(operator.getitem, path, save), data.draw(junk)
        if isinstance(change, dict) and isinstance(parent[last], dict):
            parent[last].update(change)
        elif change is None:
            del parent[last]
        else:
            parent[last] = change
    await store.delete("a")
    store.directory.mkdir(exist_ok=True)
    (store.directory / "a.json").write_text(json.dumps(save))
    assert "a" in await store.slots()
    with contextlib.suppress(SaveError):
        await store.place("a")
    try:
        value = await store.read("a", kind)
    except SaveError:
        return
    finally:
        assert Trap.made == []
    # `write` checks every field against its annotation, so it accepts only what is valid.
    checked = dataclasses.make_dataclass("Checked", [("value", kind)])
    await SaveStore(store.directory).write("b", checked(value))


@pytest.mark.parametrize("kind", [Any, Item, list[Item], dict[str, Any], object])
@pytest.mark.parametrize(
    "data",
    [
        {"$type": "test_properties.Trap"},
        [{"$type": "Trap"}],
        {"name": "a", "$attributes": {"pet": {"$type": "Trap"}}},
        {"a": {"$defaultdict": {}, "$factory": "Trap"}},
    ],
)
async def test_a_file_cannot_make_a_class_that_the_type_does_not_lead_to(store, kind, data):
    await store.write("a", Sword("Sting"))
    path = store.directory / "a.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"data": data, "type": ["Trap"]}))
    with pytest.raises(SaveError):
        await store.read("a", kind)
    assert Trap.made == []
