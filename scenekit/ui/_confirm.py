"""A question with two answers."""

from __future__ import annotations

from typing import Any

from scenekit.ui._menu import Menu, alike, theme_of
from scenekit.ui._rows import Button, Row


class Confirm(Menu[bool]):
    """`await app.ask(Confirm("Quit?"))` is true only if the player chooses `yes`.

    The selection starts on `no`, so that a player who mashes Enter loses nothing.
    """

    is_overlay = True
    yes: str = ""
    no: str = ""

    def __init__(self, question: str, *, yes: str = "", no: str = "", note: str = "") -> None:
        self.title, self.note, self.yes, self.no = question, note, yes, no

    async def _scenekit_prepare(self) -> None:
        await super()._scenekit_prepare()
        self.selected = 1

    def rows(self) -> list[Row]:
        say = theme_of(self).translate
        return [
            Button(self.yes or say("Yes"), lambda: self.dismiss(True)),
            Button(self.no or say("No"), self.back),
        ]

    def back(self) -> None:
        self.dismiss(False)


async def confirm(menu: Menu[Any], question: str, subject: str = "") -> bool:
    """Ask one of scenekit's own questions, in the look and the place of `menu`."""
    dialog = Confirm(theme_of(menu).translate(question).replace("{}", subject))
    return await menu.layer.ask(alike(menu, dialog), False)
