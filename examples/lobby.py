"""A lobby that talks to a loopback server while frames go on: python examples/lobby.py

Enter sends a message. Escape leaves.
"""

import asyncio
import contextlib

import pyglet

from scenekit import AppScene, SceneCoordinator, action


async def echo(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.suppress(ConnectionError):  # The player may leave before the answer.
        async for line in reader:
            writer.write(b"The server heard " + line)
    writer.close()


class Lobby(AppScene):
    def __init__(self, port: int) -> None:
        self.port, self.sent = port, 0

    async def load(self) -> None:
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        self.defer(self.writer.close)

    async def enter(self) -> None:
        self.label = pyglet.text.Label("Press Enter", 80, 172, font_size=18, batch=self.screen)
        self.spinner = pyglet.shapes.Star(40, 180, 20, 8, 5, batch=self.screen)
        self.start_task(self.listen)

    async def listen(self) -> None:
        async for line in self.reader:
            self.label.text = line.decode().strip()

    def update(self, dt: float) -> None:
        self.spinner.rotation += 180 * dt

    @action("accept")
    def send(self) -> None:
        self.sent += 1
        self.writer.write(b"hello %d\n" % self.sent)

    @action("back")
    def leave(self) -> None:
        self.app.quit()


async def main() -> None:
    window = pyglet.window.Window(640, 360, "Lobby")
    async with await asyncio.start_server(echo, "127.0.0.1", 0) as server:
        await SceneCoordinator(window=window).run(Lobby(server.sockets[0].getsockname()[1]))
    window.close()


if __name__ == "__main__":
    asyncio.run(main())
