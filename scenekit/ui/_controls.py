"""The screen on which players choose their keys and buttons."""

from __future__ import annotations

import asyncio
import functools
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from scenekit._app.coordinator import core_of
from scenekit._input.bindings import DEFAULTS, parse_binding
from scenekit._input.router import dispatcher_of
from scenekit._input.swapping import Clash, Rules, assign
from scenekit.ui._confirm import confirm
from scenekit.ui._menu import OWN_ACTIONS, Menu, alike, theme_of
from scenekit.ui._pointer import DOUBLE_CLICK
from scenekit.ui._rows import Button, Choice, Row, in_words

if TYPE_CHECKING:
    from scenekit._app.coordinator import SceneCoordinator

_WAYS = {1: ("{}",), 2: ("{} -", "{} +"), 4: ("{}: left", "{}: right", "{}: down", "{}: up")}
_PATIENCE = 6  # Seconds. Any button of a gamepad may be the one that is wanted, so none cancels.


def check_actions(actions: Iterable[str] | Mapping[str, str]) -> dict[str, str]:
    """With the label of each."""
    if isinstance(actions, str):
        raise TypeError(f"Pass a list of actions. For one, that is [{actions!r}].")
    if isinstance(actions, Mapping):
        return dict(actions)
    return {name: in_words(name) for name in actions}


def usual_actions(
    app: SceneCoordinator, given: Iterable[str] | Mapping[str, str] | None
) -> dict[str, str]:
    keymap = dispatcher_of(app.input).shared.keymap
    actions = check_actions(
        [n for n in keymap.shared if n not in DEFAULTS] if given is None else given
    )
    for name in actions:
        if name not in keymap.all_actions().table:
            raise ValueError(
                f"The player cannot rebind {name!r}, since the app does not know it yet. Declare "
                f"it for the whole app, as in scenekit.run(..., bindings={{{name!r}: 'space'}})."
            )
    return actions


class Controls(Menu[None]):
    """Rebinding, which is saved. A key that another of the actions has is swapped with that one.

    Args:
        actions: Their names, or a dict from each name to its label. The default is all the app's
            own bindings.
        players: How many there are. The default follows the app's `player_bindings`.
    """

    is_overlay = True
    __given: dict[str, str] | None = None
    __players: int | None = None
    player = 0
    """Whose controls are shown."""

    def __init__(
        self,
        actions: Iterable[str] | Mapping[str, str] | None = None,
        *,
        players: int | None = None,
    ) -> None:
        self.__given = None if actions is None else check_actions(actions)
        self.__players = players

    async def _scenekit_prepare(self) -> None:
        await super()._scenekit_prepare()
        self.title = self.title or theme_of(self).translate("Controls")
        self.__actions = usual_actions(self.app, self.__given)
        self.__keymap = dispatcher_of(self.app.input).shared.keymap
        others = [change.player or 0 for change in self.__keymap.defaults]
        self.__count = self.__players or max(others, default=0) + 1
        if (seated := self.layer.player) is not None:  # It is in one player's part of the screen.
            self.player, self.__count = seated, max(self.__count, seated + 1, 2)
        self.__listed: tuple[object, list[Row]] = None, []

    @property
    def __whose(self) -> int | None:
        """A lone player's changes are for every gamepad."""
        return self.player if self.__count > 1 else None

    def rows(self) -> list[Row]:
        key = self.__keymap.changes, self.player
        if self.__listed[0] != key:  # Naming every input is too slow for each frame.
            self.__listed = key, self.__make_rows()
        return self.__listed[1]

    def __make_rows(self) -> list[Row]:
        say, input = theme_of(self).translate, self.app.input
        inputs = input if self.__whose is None else input.player(self.__whose)
        count = self.__count if self.layer.player is None else 1
        players = {number: str(number + 1) for number in range(count)}
        return [
            *([Choice(say("Player"), self, "player", players)] if len(players) > 1 else []),
            *(
                Button(
                    label,
                    functools.partial(self.__rebind, name),
                    value=", ".join(map(say, inputs.describe(name))),
                )
                for name, label in self.__actions.items()
            ),
            Button(say("Reset to defaults"), self.__reset),
            Button(say("Back"), self.back),
        ]

    async def __rebind(self, name: str) -> None:
        say, self.note = theme_of(self).translate, ""
        usual = self.__keymap.all_actions().usual[name]
        ways = _WAYS[len(usual[0].chords) if usual else 1]
        prompt = _Prompt(
            [say(way).replace("{}", self.__actions[name]) for way in ways], self.__whose
        )
        if not (chosen := await self.layer.ask(alike(self, prompt))):
            return
        sharing = () if name in OWN_ACTIONS else OWN_ACTIONS
        rules = Rules(self.__actions, sharing, self.__count)
        outcome = assign(self.app.input, name, chosen, self.__whose, rules)
        if isinstance(outcome, Clash):
            self.note = say("That is in use for {}.").replace("{}", self.__label(outcome.action))
            return
        core_of(self.app).settings.save()
        if outcome:
            self.note = say("Swapped with {}.").replace("{}", ", ".join(map(self.__label, outcome)))

    def __label(self, action: str) -> str:
        return self.__actions.get(action) or theme_of(self).translate(in_words(action))

    async def __reset(self) -> None:
        self.note = ""
        if await confirm(self, "Reset all the controls?"):
            seated, changes = self.layer.player, self.__keymap.changes
            self.__keymap.change(
                {
                    change: inputs
                    for change, inputs in changes.items()
                    if change.action not in self.__actions or seated not in (None, change.player)
                }
            )
            core_of(self.app).settings.save()


class _Prompt(Menu[str]):
    """It waits for one input for each of `titles`, and gives them as one binding."""

    name = "Rebinding"
    is_overlay = True
    _listening: asyncio.Task[None] | None = None

    def __init__(self, titles: list[str], player: int | None) -> None:
        self._titles, self._player, self.title = titles, player, titles[0]

    async def enter(self) -> None:
        self.note = theme_of(self).translate("Press a key or a button.\nEscape or waiting cancels.")
        self._listening = self.start_task(self._listen)

    async def suspend(self) -> None:
        """It must not take the input of a dialog above it."""
        if self._listening:
            self._listening.cancel()
        self.dismiss()

    async def _listen(self) -> None:
        input = self.app.input if self._player is None else self.app.input.player(self._player)
        chosen: list[str] = []
        for title in self._titles:
            self.title = title
            timeout = self.clock.delay(_PATIENCE, self.dismiss)
            while (pressed := await input.capture(cancel="escape")) and not self._suits(
                pressed, chosen
            ):
                pass
            timeout.cancel()
            if pressed is None:
                break
            chosen.append(pressed)
        self.dismiss("/".join(chosen) if len(chosen) == len(self._titles) else None)

    def _suits(self, pressed: str, chosen: list[str]) -> bool:
        if pressed in chosen or (pressed == "mouse:left" and self.clock.time < DOUBLE_CLICK):
            return False
        return len({parse_binding(each).is_on_pad for each in (*chosen, pressed)}) == 1
