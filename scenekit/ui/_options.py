"""The options that most games have."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from scenekit._app.coordinator import core_of
from scenekit._time.clock import Timer
from scenekit.ui._controls import Controls, check_actions, usual_actions
from scenekit.ui._menu import Menu, alike, theme_of
from scenekit.ui._rows import Button, Row, Slider, Toggle

_SETTLE = 0.5  # Seconds. A slider that is being dragged is not saved at each step.


class Options(Menu[None]):
    """Volumes, fullscreen and controls. They are saved, and the app restores them as it boots.

    Args:
        actions: Those that `Controls` offers.
        players: For how many players it offers them.
    """

    is_overlay = True
    __actions: Iterable[str] | Mapping[str, str] | None = None
    __players: int | None = None
    __saving: Timer | None = None

    def __init__(
        self,
        actions: Iterable[str] | Mapping[str, str] | None = None,
        *,
        players: int | None = None,
    ) -> None:
        self.__actions = None if actions is None else check_actions(actions)
        self.__players = players

    async def _scenekit_prepare(self) -> None:
        await super()._scenekit_prepare()
        self.title = self.title or theme_of(self).translate("Options")
        self.__offered = usual_actions(self.app, self.__actions)
        self.defer(lambda: self.__saving.finish() if self.__saving else None)

    def rows(self) -> list[Row]:
        say, app = theme_of(self).translate, self.app
        volumes = {"master": "Volume", "music": "Music", "effects": "Effects"}
        return [
            *(
                Slider(say(label), app.audio.volumes, name, on_change=self.__changed)
                for name, label in volumes.items()
            ),
            Toggle(say("Fullscreen"), app, "fullscreen", on_change=self.__changed),
            *self.own_rows(),
            *([Button(say("Controls"), self.__open_controls, value=">")] if self.__offered else []),
            Button(say("Back"), self.back),
        ]

    def own_rows(self) -> Iterable[Row]:
        """The game's own options, which go beneath the usual ones. The game saves these."""
        return []

    def __changed(self, _: object) -> None:
        if self.__saving:
            self.__saving.cancel()
        self.__saving = self.app.clock.delay(_SETTLE, core_of(self.app).settings.save)

    def __open_controls(self) -> None:
        self.layer.push(alike(self, Controls(self.__offered, players=self.__players)))
