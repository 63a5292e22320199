"""The monkey plays each example that has frames. `nox -s hunt` gives it much longer."""

import asyncio
import os
import runpy
from pathlib import Path

import pytest

from scenekit.testing import monkey

EXAMPLES = Path(__file__).parents[2] / "examples"
RUNS = int(os.environ.get("MONKEY_RUNS", "6"))
WIDE = {"virtual_size": (640, 360)}
GAMES = {
    "adopting": ("Wrapped", WIDE),
    "carry_on": ("Title", WIDE),
    "controls": ("Playground", {**WIDE, "suspend_unfocused": True}),
    "custom_transition": ("Sky", WIDE),
    "lasting_hud": ("Game", {"virtual_size": (320, 180), "pixelated": True}),
    "registering": ("Level", {}),
    "scene_fade": ("Room", WIDE),
    "split_screen": ("Game", WIDE),
    "timers": ("Bounce", WIDE),
    "console_trace": ("Talker", {}),
}


@pytest.mark.parametrize("name", GAMES)
async def test_a_monkey_cannot_break_an_example(name):
    names, (first, options) = runpy.run_path(EXAMPLES / f"{name}.py"), GAMES[name]
    report = await monkey(
        lambda pilot: pilot.app.boot(names[first]()),
        runs=RUNS,
        gl=True,
        size=(64, 36),
        bindings=names.get("BINDINGS"),
        **options,
    )
    assert report.scenes[0] == first


async def test_a_monkey_cannot_break_the_lobby():
    names = runpy.run_path(EXAMPLES / "lobby.py")
    async with await asyncio.start_server(names["echo"], "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        report = await monkey(
            lambda pilot: pilot.app.boot(names["Lobby"](port)), runs=RUNS, gl=True, size=(64, 36)
        )
    assert "Lobby.accept" in report.actions
