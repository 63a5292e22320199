"""An item that is on the cursor when the backpack closes is never put back."""

from scenekit import AppScene, action

FIXED = False
OPTIONS = {"size": (640, 360)}
CELL = 80


class Camp(AppScene):
    bindings = {"backpack": ["i", "pad:y"]}

    def __init__(self, slots):
        self.slots = slots

    @action("backpack")
    def open_backpack(self):
        self.app.push(Backpack(self.slots))


class Backpack(AppScene):
    is_overlay = True

    def __init__(self, slots):
        self.slots, self.carried = slots, None

    def on_mouse_press(self, x, y, button, modifiers):
        index = int(x // CELL)
        if 0 <= y < CELL and 0 <= index < len(self.slots):
            self.carried, self.slots[index] = self.slots[index], self.carried

    async def exit(self):
        if FIXED and self.carried:
            self.slots[self.slots.index(None)], self.carried = self.carried, None

    @action("back")
    def close(self):
        self.dismiss()


async def start(pilot):
    pilot.slots = ["axe", "flint", "rope", None, None, None]
    await pilot.app.boot(Camp(pilot.slots))


async def scenario(pilot):
    await start(pilot)
    await pilot.press("i")
    await pilot.click(40, 40)
    await pilot.click(360, 40)
    await pilot.press("escape")
    assert pilot.slots[4] == "axe"


def invariant(pilot):
    carried = [s.carried for s in pilot.app.scenes.scenes() if isinstance(s, Backpack)]
    return sorted(filter(None, pilot.slots + carried)) == ["axe", "flint", "rope"]


async def repro(pilot):
    await start(pilot)
    await pilot.press("i")
    await pilot.click(40, 40)
    await pilot.press("escape")
    assert invariant(pilot)
