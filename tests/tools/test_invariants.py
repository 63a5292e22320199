"""Each game has a bug that needs one kind of interruption, and a twin without it."""

import asyncio
from types import SimpleNamespace

import pytest
from helpers import run_pasted
from pyglet.window import key

from scenekit import AppScene, SaveError, action
from scenekit.testing import ExploreFailure, Pilot, explore, monkey
from scenekit.transitions import Fade

QUICK = Fade(duration=0.1)


class Screen(AppScene):
    @property
    def game(self):
        return self.app.game


class ClickTwice(Screen):
    is_claimed = False

    def on_mouse_press(self, x, y, button, modifiers):
        if 100 < x < 200 and 100 < y < 140 and not self.is_claimed:
            self.is_claimed = not self.game.is_buggy
            self.clock.delay(0.1, self.pay)

    def pay(self):
        self.is_claimed = True
        self.game.paid += 1


class CheatKey(Screen):
    def on_key_press(self, symbol, modifiers):
        if symbol == key.F9 and self.game.is_buggy:
            self.game.paid += 2


class BoundOnlyToAPad(Screen):
    bindings = {"sell": "pad:lefty-"}

    @action("sell", player=1)
    def sell(self):
        self.game.paid += 2 * self.game.is_buggy


class PaysOnResize(Screen):
    def resize(self, width, height):
        self.game.paid = self.game.paid * self.game.is_buggy + 1


class PaysForAPad(Screen):
    def on_disconnect(self, pad):
        self.game.paid += 2 * self.game.is_buggy


class TrustsTheDisk(Screen):
    @action("accept")
    async def save(self):
        try:
            await self.app.saves.write("slot", 1)
        except SaveError:
            self.game.paid += 2 * self.game.is_buggy


class NeedsAFrame(Screen):
    def update(self, dt):
        self.has_run = True

    @action("back")
    def pause(self):
        self.game.paid += 2 * (self.game.is_buggy and not hasattr(self, "has_run"))


class StrayTimer(Screen):
    async def enter(self):
        game, clock = self.game, self.app.clock if self.game.is_buggy else self.clock
        timer = clock.delay(7, lambda: setattr(game, "paid", 2 * (self.app.scenes.top is not self)))
        self.clock.delay(0.1, timer.cancel)


class AppTimeInAPause(Screen):
    async def suspend(self):
        self.since = (self.app.clock if self.game.is_buggy else self.clock).time

    async def resume(self):
        now = (self.app.clock if self.game.is_buggy else self.clock).time
        self.game.paid += 2 * (now - self.since > 5)


class PaysOnTheWayOut(Screen):
    async def exit(self):
        self.game.paid += 2 * (self.game.is_buggy and self.app.state == "shutdown")


class PaysInANarrowWindow(Screen):
    @action("accept")
    def choose(self):
        self.game.paid += 2 * (self.game.is_buggy and self.size[0] < 400)


class PaysForADrag(Screen):
    def on_mouse_drag(self, *args):
        self.game.paid += 2 * self.game.is_buggy


class PaysAgainNextTime(Screen):
    async def load(self):
        self.game.paid, self.is_won = await self.app.saves.read("prize") or (0, False)
        self.has_struck = self.is_won

    @action("accept")
    def strike(self):
        if not self.has_struck:
            self.has_struck, self.is_won = True, not self.game.is_buggy
            self.game.paid += 1
            self.clock.delay(0.1, lambda: setattr(self, "is_won", True))

    async def exit(self):
        await self.app.saves.write("prize", [self.game.paid, self.is_won])


def starting(scene, is_buggy):
    async def start(pilot):
        pilot.app.game = SimpleNamespace(paid=0, is_buggy=is_buggy)
        await pilot.app.boot(scene())

    return start


def playing(scene, is_buggy):
    async def scenario(pilot):
        await starting(scene, is_buggy)(pilot)
        await pilot.click(150, 120)
        await pilot.press("enter")
        await pilot.advance(0.2)

    return scenario


def is_paid_once(pilot):
    return pilot.app.game.paid <= 1


GAMES = {
    ClickTwice: "'click 150 120' at",
    CheatKey: "'press f9' at",
    BoundOnlyToAPad: "'press pad:lefty- of player 1' at",
    PaysOnResize: "'resize to",
    PaysForAPad: "'unplug 0' at",
    TrustsTheDisk: r"'fail' at save 1 \(of 'slot'\)",
    NeedsAFrame: "'press escape' at frame 0",
    StrayTimer: "'replace' at",
    AppTimeInAPause: "'pause' at",
    PaysInANarrowWindow: "'resize to 321",
    PaysAgainNextTime: "'restart' at(.|\n)*started again with the same saves",
    PaysOnTheWayOut: "with no interruption.\n.*after quitting",
}


@pytest.mark.parametrize("scene", GAMES)
async def test_explore_finds_a_bug_replays_it_and_passes_its_twin(scene):
    with pytest.raises(ExploreFailure, match=GAMES[scene]) as first:
        await explore(playing(scene, True), invariant=is_paid_once)
    with pytest.raises(ExploreFailure) as again:
        await explore(playing(scene, True), invariant=is_paid_once, only=first.value.case)
    assert str(again.value) == str(first.value)
    assert await explore(playing(scene, False), invariant=is_paid_once) > 30


@pytest.mark.parametrize("scene", [*GAMES, PaysForADrag])
async def test_the_monkey_prints_a_short_test_that_fails_until_the_bug_is_mended(scene, tmp_path):
    with pytest.raises(ExploreFailure) as failure:
        await monkey(starting(scene, True), invariant=is_paid_once)
    code = failure.value.case
    assert code in str(failure.value)
    assert code.count("pilot.") <= 6
    names = {"Pilot": Pilot, "is_paid_once": is_paid_once, "start": starting(scene, True)}
    with pytest.raises(AssertionError):
        await run_pasted(code, names, tmp_path / "bug")
    await run_pasted(code, {**names, "start": starting(scene, False)}, tmp_path / "twin")
    await monkey(starting(scene, False), invariant=is_paid_once, runs=20)


async def test_a_kind_of_interruption_can_be_skipped():
    await explore(playing(PaysOnResize, True), invariant=is_paid_once, skip=["resize"])
    await monkey(starting(PaysOnResize, True), invariant=is_paid_once, skip="resize", runs=30)
    with pytest.raises(ValueError, match="Did you mean 'resize'"):
        await explore(playing(PaysOnResize, True), skip=["resise"])


async def test_an_invariant_waits_for_async_actions_and_may_be_async_itself():
    class Lends(Screen):
        @action("accept")
        async def lend(self):
            self.game.paid += 2
            try:
                await self.clock.sleep(3)
                await self.app.ask(Thanks())
            finally:
                self.game.paid -= 2

    class Thanks(AppScene):
        @action("back")
        def close(self):
            self.dismiss()

    states = set()

    async def invariant(pilot):
        states.add((pilot.app.state, await pilot.app.saves.read("slot")))
        assert pilot.app.game.paid == 0

    await explore(playing(Lends, False), invariant=invariant)
    assert states == {("active", None), ("shutdown", None)}


async def test_a_paused_scene_may_finish_what_it_began_but_is_no_excuse_for_the_stack():
    class Forge(Screen):
        @action("accept")
        def craft(self):
            self.game.paid = 2
            self.clock.delay(0.5, self.finish)

        def finish(self):
            self.game.paid = 0

        async def exit(self):
            self.finish()

        @action("back")
        def pause(self):
            self.app.push(Screen())

    await explore(playing(Forge, False), invariant=is_paid_once)

    async def crafting(pilot):
        await starting(Forge, False)(pilot)
        pilot.app.scenes.top.clock.delay(100, print)

    with pytest.raises(ExploreFailure, match="returned 0 at rest"):
        await explore(crafting, invariant=lambda pilot: 2 - pilot.app.scenes.count)


async def test_an_invariant_need_not_be_meant_for_a_second_start():
    class Tally(Screen):
        async def load(self):
            self.game.saved = await self.app.saves.read("count") or 0

        @action("accept")
        def add(self):
            self.game.paid, self.game.saved = self.game.paid + 1, self.game.saved + 1

        async def exit(self):
            await self.app.saves.write("count", self.game.saved)

    async def scenario(pilot):
        await playing(Tally, False)(pilot)
        assert pilot.app.game.saved == 1

    def agrees(pilot):
        return pilot.app.game.paid == getattr(pilot.app.game, "saved", 0)

    await explore(scenario, invariant=agrees)
    await monkey(starting(Tally, False), invariant=agrees, runs=40)


async def test_a_reward_that_continue_pays_again():
    class Victory(Screen):
        async def enter(self):
            progress = self.game.progress
            progress["gold"] += self.game.is_buggy or not progress["gold"]

        @action("accept")
        def go_home(self):
            self.game.progress["is_home"] = 1
            self.app.replace(Screen())

    def scenario(is_buggy):
        async def play(pilot):
            progress = await pilot.app.saves.open("slot", dict[str, int])
            progress.setdefault("gold", 0)
            pilot.app.game = SimpleNamespace(progress=progress, is_buggy=is_buggy)
            await pilot.app.boot(Screen() if progress.get("is_home") else Victory())
            await pilot.press("enter")

        return play

    def invariant(pilot):
        return pilot.app.game.progress["gold"] <= 1

    await explore(scenario(False), invariant=invariant)
    with pytest.raises(ExploreFailure, match="'restart'"):
        await explore(scenario(True), invariant=invariant)


async def test_nothing_but_its_scene_cancels_a_navigation_in_a_layer():
    class Book(Screen):
        turns = 0

        async def enter(self):
            self.pages = self.add_layer()
            await self.pages.push(Screen("0"))

        @action("accept")
        def turn(self):
            if self.pages.top.name == str(self.turns):
                self.turns += 1
                self.pages.replace(Screen(str(self.turns)), transition=QUICK)

    await explore(playing(Book, False))


async def test_each_run_starts_with_the_saves_that_were_given(tmp_path):
    async with Pilot(save_dir=tmp_path) as pilot:
        await pilot.app.saves.write("count", 5)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}

    async def scenario(pilot):
        if await pilot.app.saves.read("count") != 5:
            pytest.fail("This is ignored after a restart.")
        await pilot.app.boot(AppScene())
        for slot in ("count", "other"):
            await pilot.app.saves.write(slot, 6)

    await explore(scenario, save_dir=tmp_path, skip=["fail"])
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


async def test_the_scenarios_input_goes_on_after_an_interruption():
    class Chest(Screen):
        @action("accept")
        async def open(self):
            self.game.paid += not hasattr(self.game, "is_open")
            await self.clock.sleep(0.1)
            self.game.is_open = True

        @action("back")
        def reload(self):
            self.app.replace(Chest())

    with pytest.raises(ExploreFailure, match=r"'press escape'(.|\n)*key_down"):
        await explore(playing(Chest, True), invariant=is_paid_once)


async def test_frames_at_which_nothing_can_differ_are_skipped():
    class Idle(AppScene):
        x, frames, is_open = 0.0, 0, False

        def update(self, dt):
            self.x, self.frames = self.x + dt, self.frames + 1
            self.is_open = 4 < self.x < 4.05

        @action("accept")
        def enter_door(self):
            assert not (self.is_open and self.is_buggy)

    def waiting(seconds, is_buggy=False):
        async def scenario(pilot):
            Idle.is_buggy = is_buggy
            await pilot.app.boot(Idle())
            await pilot.advance(seconds)

        return scenario

    assert await explore(waiting(0.5)) == await explore(waiting(3))
    assert await explore(waiting(3), only="frame 77: replace") == 1
    with pytest.raises(ExploreFailure, match="'press enter' at frame 24"):
        await explore(waiting(6, is_buggy=True))


async def test_the_monkey_finds_its_way_down_menus_and_says_what_it_reached(capsys):
    class Floor(AppScene):
        bindings = {"down": "down", "unused": "u"}
        row = 0

        def __init__(self, depth):
            self.name, self.depth = f"floor {depth}", depth

        @action("down")
        def down(self):
            self.row = (self.row + 1) % 3

        @action("accept")
        def choose(self):
            is_right = self.row == 1 and self.depth < 5
            self.app.replace(Floor(self.depth + 1 if is_right else 0), transition=QUICK)

    reports = [await monkey(lambda pilot: pilot.app.boot(Floor(0)), runs=120) for _ in range(2)]
    assert reports[0] == reports[1]
    assert reports[0].scenes == tuple(f"floor {n}" for n in range(6))
    assert {"floor 4.accept", "floor 4.down"} <= set(reports[0].actions)
    assert "reached the scenes floor 0, floor 1" in capsys.readouterr().err


async def test_the_monkey_explains_a_bad_start_and_a_game_that_does_not_repeat():
    with pytest.raises(ValueError, match="left no scene"):
        await monkey(lambda pilot: asyncio.sleep(0))
    with pytest.raises(ZeroDivisionError, match="raised by start"):
        await monkey(lambda pilot: 1 / 0)
    verdicts = [False]
    with pytest.raises(ExploreFailure, match="a second run went otherwise"):
        await monkey(starting(Screen, False), invariant=lambda _: not verdicts or verdicts.pop())
