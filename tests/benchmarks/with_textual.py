"""Textual draws in a terminal, so only navigation compares. The screen is installed and reused."""

import measure  # isort: skip

import asyncio

from textual.app import App
from textual.screen import Screen


class Listening(Screen):
    BINDINGS = [("space", "jump")]

    def on_screen_resume(self):
        self.app.resumed.set()


async def pairs():
    app, samples = App(), []
    app.resumed = asyncio.Event()

    async def change(operation):
        await operation
        await app.resumed.wait()
        app.resumed.clear()

    async with app.run_test():
        app.install_screen(Listening(), "kept")
        await change(app.push_screen(Listening()))
        for _ in range(500):
            began = measure.perf_counter()
            await change(app.push_screen("kept"))
            await change(app.pop_screen())
            samples.append(measure.perf_counter() - began)
        measure.report(pair_us=measure.percentile(samples) * 1e6)


measure.main({"nav": lambda: asyncio.run(pairs())})
