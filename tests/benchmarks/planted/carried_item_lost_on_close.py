"""An item that is being moved is in no slot, so it vanishes if the bag closes meanwhile."""

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}


class Field(AppScene):
    bindings = {"bag": "i"}

    def __init__(self, slots):
        self.slots = slots

    @action("bag")
    def open_bag(self):
        self.app.push(Bag(self.slots))


class Bag(AppScene):
    is_overlay = True
    bindings = {"next": "right"}

    def __init__(self, slots):
        self.slots, self.cursor, self.hand = slots, 0, None

    @action("next")
    def next_slot(self):
        self.cursor = (self.cursor + 1) % len(self.slots)

    @action("accept")
    def swap(self):
        self.hand, self.slots[self.cursor] = self.slots[self.cursor], self.hand

    @action("back")
    def close(self):
        self.dismiss()

    async def exit(self):
        if FIXED and self.hand:
            self.slots[self.slots.index(None)], self.hand = self.hand, None


async def start(pilot):
    pilot.slots = ["rope", None, "lamp"]
    await pilot.app.boot(Field(pilot.slots))


async def scenario(pilot):
    await start(pilot)
    for key in ("i", "enter", "right", "enter", "escape"):
        await pilot.press(key, hold=0.1)
    assert pilot.slots == [None, "rope", "lamp"]


def invariant(pilot):
    hands = [scene.hand for scene in pilot.app.scenes.scenes() if isinstance(scene, Bag)]
    return sorted(filter(None, pilot.slots + hands)) == ["lamp", "rope"]


async def repro(pilot):
    await start(pilot)
    for key in ("i", "enter", "escape"):
        await pilot.press(key, hold=0.1)
    assert invariant(pilot)
