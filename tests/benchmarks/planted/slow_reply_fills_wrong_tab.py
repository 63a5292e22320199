"""A slow leaderboard reply lands after the player has changed tab, and shows under that tab."""

import asyncio

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}
SCORES = {"today": [310, 280], "all time": [9900, 9750]}
LATENCY = {"today": 0.2, "all time": 0.9}


async def fetch(tab):
    await asyncio.sleep(LATENCY[tab])  # It stands for a server.
    return SCORES[tab]


class Leaderboard(AppScene):
    bindings = {"switch": ["tab", "pad:rightshoulder"]}
    tab, rows = "today", None

    async def enter(self):
        self.show(self.tab)

    @action("switch")
    def switch(self):
        self.show("all time" if self.tab == "today" else "today")

    def show(self, tab):
        self.tab, self.rows = tab, None  # A spinner stands in for the rows.
        self.start_task(self.fill, tab)

    async def fill(self, tab):
        rows = await fetch(tab)
        if not FIXED or tab == self.tab:
            self.rows = rows


async def start(pilot):
    pilot.board = Leaderboard()
    await pilot.app.boot(pilot.board)


async def scenario(pilot):
    await start(pilot)
    await pilot.until(lambda: pilot.board.rows)
    await pilot.press("tab")
    await pilot.until(lambda: pilot.board.rows)
    assert pilot.board.rows == SCORES["all time"]


def invariant(pilot):
    return pilot.board.rows in (None, SCORES[pilot.board.tab])


async def repro(pilot):
    await start(pilot)
    await pilot.press("tab")
    await pilot.press("tab")
    await pilot.advance(2)
    assert pilot.board.rows == SCORES["today"]
