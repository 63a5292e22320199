"""Choosing a save slot."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal, get_args

from scenekit._app.coordinator import core_of
from scenekit._saves.errors import SaveError
from scenekit._saves.names import stem_for
from scenekit.ui._confirm import confirm
from scenekit.ui._menu import Menu, theme_of
from scenekit.ui._rows import Button, Row

if TYPE_CHECKING:
    from scenekit._saves.listing import Slot

Purpose = Literal["play", "load", "save"]
_TITLES = {"play": "Choose a game", "load": "Load a game", "save": "Save the game"}


class SlotPicker(Menu[str]):
    """`await app.ask(SlotPicker(names))` gives the name of the slot that the player chooses.

    It shows each slot's thumbnail, summary and date. It neither opens nor writes the slot.

    Args:
        slots: The names to offer, or a dict from each name to its label. By default, all on disk.
        purpose: `"play"` offers every slot, and lets the player erase one. `"load"` offers those
            that hold a game. `"save"` asks before it gives one of those.
        title: In place of the usual one.
    """

    is_overlay = True
    __labels: Mapping[str, str] | None = None
    __purpose: Purpose = "play"
    __title = ""
    __is_erasing = False

    def __init__(
        self,
        slots: Iterable[str] | Mapping[str, str] | None = None,
        purpose: Purpose = "play",
        *,
        title: str = "",
    ) -> None:
        if isinstance(slots, str):
            raise TypeError(f"SlotPicker needs a list of names. For one, pass [{slots!r}].")
        if purpose not in get_args(Purpose):
            raise ValueError(f"purpose must be 'play', 'load' or 'save', not {purpose!r}.")
        if slots is not None and not isinstance(slots, Mapping):
            slots = {name: name for name in slots}
        for name in slots or ():
            if not (isinstance(name, str) and name):
                raise TypeError(f"A slot's name is text, such as 'Slot 1', not {name!r}.")
        self.__labels, self.__purpose, self.__title = slots, purpose, title

    async def _scenekit_prepare(self) -> None:
        await super()._scenekit_prepare()
        self.__set_erasing(False)
        await self.__list()

    async def __list(self) -> None:
        core_of(self.app).saving.save_open_slots()  # So that the game in progress is up to date.
        try:
            saved = {str(slot): slot for slot in await self.app.saves.slots()}
            labels = {name: name for name in saved} if self.__labels is None else self.__labels
        except SaveError as error:
            saved, labels, self.note = {}, {}, str(error)
        # A slot that has lost its name is listed under that of its file.
        found = {name: saved.get(name) or saved.get(stem_for(name)) for name in labels}
        self.__saved = {name: slot for name, slot in found.items() if slot}
        self.__rows = [self.__row(name, label) for name, label in labels.items()]

    def __row(self, name: str, label: str) -> Button:
        say, slot = theme_of(self).translate, self.__saved.get(name)
        row = Button(label, functools.partial(self.__choose, name), detail=say("Empty"))
        if slot is None:
            row.enabled = self.__purpose != "load"
        elif slot.saved_at is None:
            row.detail, row.enabled = say("Damaged"), self.__purpose != "load"
        else:
            row.image, row.detail = slot.thumbnail, self.describe(slot) or say("Saved")
            row.value = f"{slot.saved_at.astimezone():%Y-%m-%d %H:%M}"
            if slot.damaged:
                row.hint = say("The latest save is damaged. This is the one before it.")
        return row

    def describe(self, slot: Slot) -> str:
        """The line beneath the name of a slot that holds a game. The default is its summary."""
        if isinstance(summary := slot.summary, Mapping):
            return ", ".join(f"{key}: {value}" for key, value in summary.items())
        return "" if summary is None else str(summary)

    def rows(self) -> list[Row]:
        say = theme_of(self).translate
        erase = Button(say("Erase a game"), lambda: self.__set_erasing(True))
        can_erase = self.__purpose == "play" and self.__saved and not self.__is_erasing
        leave = Button(say("Cancel" if self.__is_erasing else "Back"), self.back)
        return [*self.__rows, *([erase] if can_erase else []), leave]

    def back(self) -> object:
        if not self.__is_erasing:
            return super().back()
        self.__set_erasing(False)
        return None

    def __set_erasing(self, is_erasing: bool) -> None:
        say, self.__is_erasing = theme_of(self).translate, is_erasing
        usual = self.__title or type(self).title or say(_TITLES[self.__purpose])
        self.title, self.note = say("Erase which game?") if is_erasing else usual, ""
        if is_erasing:
            self.selected = 0

    async def __choose(self, name: str) -> None:
        slot = self.__saved.get(name)
        is_lost = slot is not None and slot.saved_at is None
        if self.__is_erasing or (is_lost and self.__purpose == "play"):
            if slot is not None and await self.__confirm("Erase {}?", name):
                await self.__erase(slot)
        elif (
            slot is None or self.__purpose != "save" or await self.__confirm("Overwrite {}?", name)
        ):
            self.dismiss(name)

    async def __confirm(self, question: str, name: str) -> bool:
        label = name if self.__labels is None else self.__labels[name]
        return await confirm(self, question, label)

    async def __erase(self, slot: Slot) -> None:
        self.__set_erasing(False)
        try:
            await self.app.saves.delete(slot)
        except SaveError as error:
            self.note = str(error)
        await self.__list()
