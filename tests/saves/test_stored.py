"""What players have stored opens, whole, and the file is one that a person can work with."""

import dataclasses
import json
import math
import shutil
from pathlib import Path

import attrs
import pytest
from pyglet.math import Vec2
from same import describe
from samples import EQUALS, FORMAT_1, FORMAT_2, LOOKALIKES, Item, Sword, holder

from scenekit import SaveError, SaveStore

FIXTURES = Path(__file__).parent / "fixtures"
CASES = [(1, slot) for slot in FORMAT_1] + [(2, slot) for slot in FORMAT_2]


@pytest.fixture
def stored(tmp_path):
    def store(form, **options):
        shutil.copytree(
            FIXTURES / f"format-{form}", tmp_path, copy_function=shutil.copyfile, dirs_exist_ok=True
        )
        return SaveStore(tmp_path, **options)

    return store


@pytest.mark.parametrize(("form", "slot"), CASES)
@pytest.mark.parametrize("version", [1, 2], ids=["as it is", "through a migration"])
async def test_a_stored_save_opens_whole(stored, form, slot, version):
    store = stored(form, version=version, migrations={1: lambda old: old})
    value, kind = FORMAT_2[slot]
    assert f'"format": {form}' in (store.directory / f"{slot}.json").read_text("utf-8")
    read = await store.read(slot, kind)
    if form == 1:  # It kept no object that is referred to twice.
        assert (read, repr(describe(read, Unshared()))) == (
            value,
            repr(describe(value, Unshared())),
        )
    else:
        assert describe(read) == describe(value)
    await store.write(slot, read)
    assert describe(await store.read(slot, kind)) == describe(read)


class Unshared(dict):
    def __contains__(self, key):
        return False


@pytest.mark.parametrize("form", [1, 2])
async def test_stored_summaries_open_whole(stored, form):
    found = {slot: slot.summary for slot in await stored(form).slots() if slot in FORMAT_1}
    assert found == {slot: {"about": (slot, LOOKALIKES[-1])} for slot in FORMAT_1}


async def test_values_that_only_equal_their_annotation(stored):
    value, kind = EQUALS
    old = await stored(1).read("equals", kind)
    assert (old, type(old.hp), type(old.flag), type(old.at)) == (value, int, bool, Vec2)
    assert describe(await stored(2).read("equals", kind)) == describe(value)


async def test_format_1_with_a_name_that_is_not_its_files(stored):
    store = stored(1, version=3)
    assert await store.read("Zoë's notes") == {(1, 2): {3}, 4: frozenset("a"), "t": (-math.inf,)}
    assert (await store.read("hero"))["bag"] == [{"name": "rope", "count": 2}]


async def test_format_1_is_not_misread_either(stored):
    renamed = attrs.make_class("Item", {"name": attrs.field(), "amount": attrs.field(default=0)})
    with pytest.raises(SaveError, match=r"'count'.*'amount'"):
        await stored(1).read("list-of-classes", list[renamed])
    _, retyped = holder("Item", name=(bool, 0), count=(int, 0))
    with pytest.raises(SaveError, match=r"value\[0\]\.name is 'a'"):
        await stored(1).read("list-of-classes", list[retyped])


async def test_the_file_is_readable(store):
    value, _ = holder("Hero", name=(str, "Zoë"), at=(Vec2, Vec2(1, 2)), bag=(list[Item], []))
    value.bag += [Item("a long name for a rope", n) for n in range(4)] + [Sword("Sting")]
    await store.write("slot1", value)
    lines = (store.directory / "slot1.json").read_text("utf-8").splitlines()
    assert lines[6:11] + lines[-4:] == [
        ' "data": {',
        '  "name": "Zoë",',
        '  "at": [1,2],',
        '  "bag": [',
        '   {"name": "a long name for a rope", "count": 0},',
        '   {"$type": "Sword", "name": "Sting", "count": 1, "edge": 3}',
        *("  ]", " }", "}"),
    ]


async def test_a_grid_takes_a_line_for_each_row(store):
    grid = [[(x * y) % 10 for x in range(200)] for y in range(200)]
    await store.write("map", {"world": {"tiles": grid}})
    text = (store.directory / "map.json").read_text()
    assert len(text) < 1.05 * len(json.dumps(grid, separators=(",", ":")))
    assert 200 < text.count("\n") < 220


async def test_a_file_that_an_editor_has_sorted_and_indented(store):
    value, kind = FORMAT_2["more"]
    value = dataclasses.replace(value, bag=[], simple=[value.hand])
    await store.write("a", value)
    path = store.directory / "a.json"
    save = json.loads(path.read_text("utf-8"))
    save["data"] = dict(reversed(save["data"].items()))  # So a $ref comes before its $id.
    path.write_text(json.dumps(save, indent=4))
    assert describe(await store.read("a", kind)) == describe(value)
