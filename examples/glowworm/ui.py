"""A menu that works with the keyboard and a gamepad."""

from collections.abc import Callable
from typing import TypeVar

from pyglet.graphics import Group
from pyglet.text import Label

from scenekit import AppScene, action

Result = TypeVar("Result")
Choice = tuple[str, Callable[[], object]]

NIGHT, SHADE = (18, 22, 43), (8, 10, 24, 225)
BRIGHT, PALE, DIM = (216, 255, 106, 255), (226, 230, 245, 255), (140, 148, 180, 255)


def caption(
    scene: AppScene, text: str, y: int, size: int = 15, color: tuple[int, int, int, int] = PALE
) -> Label:
    """A centred line of text, above any letterbox bars."""
    batch, top = scene.screen, Group(2000)
    return Label(
        text, 320, y, font_size=size, color=color, anchor_x="center", batch=batch, group=top
    )


class Menu(AppScene[Result]):
    title = ""
    clear_color: tuple[int, ...] = NIGHT

    def choices(self) -> list[Choice]:
        raise NotImplementedError

    async def enter(self) -> None:
        self.index = 0
        self.heading = caption(self, self.title, 282, 30, BRIGHT)
        self.note = caption(self, "", 22, 11, DIM)
        self.rows = [caption(self, "", 232 - 28 * n) for n in range(7)]

    def draw(self) -> None:
        super().draw()
        texts = [text for text, _ in self.choices()]
        for n, row in enumerate(self.rows):
            text = "" if n >= len(texts) else f"> {texts[n]} <" if n == self.index else texts[n]
            if row.text != text:
                row.text, row.color = text, BRIGHT if n == self.index else PALE

    @action("up", repeat=True)
    def previous(self) -> None:
        self.index = (self.index - 1) % len(self.choices())

    @action("down", repeat=True)
    def next(self) -> None:
        self.index = (self.index + 1) % len(self.choices())

    @action("accept")
    def choose(self) -> object:
        return self.choices()[self.index][1]()  # If that is async, it runs as a scene task.

    @action("back")
    def go_back(self) -> object:
        self.dismiss()
        return None


class Confirm(Menu[bool]):
    def __init__(self, question: str) -> None:
        self.title = question

    def choices(self) -> list[Choice]:
        return [("No", lambda: self.dismiss(False)), ("Yes", lambda: self.dismiss(True))]
